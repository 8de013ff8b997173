"""The store: schema, migrations and queries. It takes and returns plain records."""
