"""The crowning of a season's champion."""
