"""Decides what happens at tables and in tournaments. It knows no Discord and no markup."""
