"""Decides what happens at a table. Every other feature builds on it."""
