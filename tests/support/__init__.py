"""Stand-ins for Discord and its members, which the tests and the benchmarks share."""
