"""Measurements and the soak. `make bench` runs them, and docs/performance.md has the method."""
