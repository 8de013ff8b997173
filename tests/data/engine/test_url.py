"""Database URLs: what each one opens, and what is said about a malformed one."""

import pytest
from sqlalchemy import make_url, text

from data.engine.database import backend_for
from data.errors import Unusable
from data.records import Shards
from data.store import Store


@pytest.mark.parametrize(
    "name", ["what?.db", "a.db?timeout=5", "a%20b.db", "100%.db", "#1.db", "my bot.db", "a@b@c.db"]
)
async def test_a_sqlite_path_counts_as_typed(tmp_path, name):
    async with Store(f"sqlite:///{tmp_path / name}") as store:
        await store.database.open(Shards())
    assert (tmp_path / name).stat().st_size > 0


@pytest.mark.parametrize(
    ("url", "name"),
    [
        ("postgres://me:Tide%40Rope@host/db?sslmode=require", "host/db"),
        ("postgresql+asyncpg://me:Tide/Rope#$@host:5433/db", "host:5433/db"),
        ("postgresql://me@server:Tide@[::1]:5433/db", "[::1]:5433/db"),
        ("postgresql://host/db?user=me@server&password=Tide", "host/db"),
        ("postgresql://me:1234/Rope", "me"),
        ("postgresql://me:1234", "me"),
        ("postgresql:///db?host=/run/postgresql", "/db"),
    ],
)
def test_a_postgres_is_named_without_its_password(url, name):
    assert backend_for(url).name == f"postgresql://{name}"


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("postgresql://me:Tide@Rope@host/db", "%40"),
        ("postgresql://me:Tide@Rope/Knot@host/db", "%40"),
        ("postgresql://me:Tide@Rope:Knot@host/db", "%40"),
        ("postgresql://host:5432/db?password=Tide@Rope", "%40"),
        ("postgresql://me:Tide/db", "port"),
        ("postgresql://me:Tide@a:5432,b:5433/db", "several hosts"),
        ("postgresql:/me:Tide@host/db", "must look like"),
    ],
)
def test_a_malformed_url_is_explained_without_its_password(url, cause):
    with pytest.raises(Unusable, match=cause) as error:
        backend_for(url)
    assert not [part for part in ("Tide", "Rope", "Knot") if part in str(error.value)]


@pytest.mark.parametrize(
    "form",
    [
        "postgres://{0.username}:{0.password}@{0.host}:{0.port}/{0.database}?pgbouncer=true&",
        "postgresql://{0.username}:{0.password}@/{0.database}?host={0.host}:{0.port},{0.host}:1&",
    ],
)
async def test_options_reach_postgres(postgres_url, form):
    server = make_url(postgres_url)
    url = form.format(server.set(port=server.port or 5432)) + "application_name=ship%40sea%2B1"
    async with Store(url) as store:
        assert await store.database.scalar(text("SHOW application_name")) == "ship@sea+1"
