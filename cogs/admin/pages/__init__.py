"""The pages of /shipadmin, one for each subject. `cog.py` lists them."""
