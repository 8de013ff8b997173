"""Photographs the real bot on SimCord at phone width."""
