"""The screens of /shipadmin."""
