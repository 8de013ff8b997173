"""The one message with which the bot greets a server that has added it."""
