"""What every cog builds on: the base class, the button router and shared command options."""
