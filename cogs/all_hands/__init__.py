"""/allhands, and the messages of a contest."""
