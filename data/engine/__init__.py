"""Connections, the writer, and what differs between SQLite and PostgreSQL."""
