"""PostgreSQL as providers offer it: passwords, foreign options, TLS, poolers and few rights."""

import asyncio
import os
import shutil
import socket
import string
import subprocess
from contextlib import asynccontextmanager
from urllib.parse import quote

import asyncpg
import pytest
from sqlalchemy import make_url

from data.engine.database import backend_for
from data.errors import Unusable
from data.records import Shards
from data.store import Store

PGBOUNCER = shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")
PASSWORD = f"Tide{string.punctuation} é Rope"
TYPED = "".join(quote(each) if each in "@?%" else each for each in PASSWORD)


@pytest.fixture
def pooler(postgres_url, tmp_path):
    """Starts a PgBouncer that asks for a password, and gives its URL."""
    if not PGBOUNCER:
        assert not os.environ.get("CI"), "CI must provide PgBouncer"
        pytest.skip("install PgBouncer to test behind a pooler")
    server = make_url(postgres_url)

    @asynccontextmanager
    async def start(*settings):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        (tmp_path / "users").write_text('"me" "{}"\n'.format(PASSWORD.replace('"', '""')), "utf-8")
        lines = [
            "[databases]",
            f"db = host={server.host} port={server.port or 5432} dbname={server.database} "
            f"user={server.username} password={server.password or 'none'}",
            "[pgbouncer]\nlisten_addr=127.0.0.1\nunix_socket_dir=\nauth_type=md5\nauth_file=users",
            f"listen_port={port}",
            *settings,
        ]
        (tmp_path / "ini").write_text("\n".join(lines))
        as_root = os.geteuid() == 0  # which it refuses to be
        if as_root:
            shutil.chown(tmp_path, "postgres")
        process = await asyncio.create_subprocess_exec(
            PGBOUNCER, "ini", cwd=tmp_path, user="postgres" if as_root else None, stderr=-1
        )
        try:
            await process.stderr.readuntil(b"process up")
            yield f"postgresql://me:{TYPED}@127.0.0.1:{port}/db"
        finally:
            process.kill()
            await process.wait()

    return start


async def inspect(url):
    return await backend_for(url).inspect(to_write=True, thorough=True)


@pytest.mark.parametrize(
    "scheme", ["jdbc:postgresql", "postgresql+psycopg2", "Postgres", "postgres+asyncpg"]
)
async def test_other_drivers_urls_connect(postgres_url, scheme):
    options = "connection_limit=1&prepareThreshold=0&ApplicationName=a&keepalives=1&ssl=false"
    assert await inspect(f"{scheme}://{postgres_url.partition('://')[2]}?{options}")


async def test_a_pooler_in_session_mode_serves_every_start(pooler):
    async with pooler("pool_mode=session") as url:
        for _ in range(2):
            async with Store(f"{url}?pgbouncer=true&socket_timeout=5&tcpKeepAlive=true") as store:
                await store.database.open(Shards())
        with pytest.raises(Unusable, match=r"authentication failed.*%25") as error:
            await inspect(url.replace("Rope", "Knot"))
        assert "Tide" not in str(error.value)


@pytest.mark.parametrize(
    "setting", ["server_round_robin=0", "server_round_robin=1", "default_pool_size=1"]
)
async def test_a_pooler_in_transaction_mode_is_refused_at_every_start(pooler, setting):
    async with pooler("pool_mode=transaction", setting) as url:
        for _ in range(3):
            with pytest.raises(Unusable, match="session mode"):
                async with Store(url) as store:
                    await store.database.open(Shards())
            other = [await backend_for(url)._connect() for _ in range(3)]
            await asyncio.gather(*(each.execute("SELECT pg_sleep(0.02)") for each in other))
            await asyncio.gather(*(each.close() for each in other))


async def test_what_a_url_says_about_tls_is_honoured(pooler, tmp_path):
    ca = tmp_path / "ca"
    make = "openssl req -x509 -newkey ed25519 -nodes -keyout key -out ca -subj /CN=test -addext"
    subprocess.run([*make.split(), "subjectAltName=IP:127.0.0.1"], cwd=tmp_path, check=True)
    (tmp_path / "key").chmod(0o644)
    encrypted = [
        *("sslmode=require&channel_binding=prefer", "requiressl=1"),
        f"sslmode=require&channel_binding=require&sslrootcert={ca}",
        *("ssl=require", "sslMode=no-verify", "sslmode=require&sslmode=disable"),
        "ssl=true&sslfactory=org.postgresql.ssl.NonValidatingFactory",
        f"sslmode=verify-full&sslrootcert={ca}",
        f"sslaccept=strict&sslcert={ca}",
    ]
    checked = ["ssl=true", "sslmode=verify-full", "sslrootcert=system", "sslaccept=strict"]
    checked += ["sslmode=require&channel_binding=require", "channelBinding=require"]
    async with pooler() as url:
        for options in encrypted + checked:
            with pytest.raises(Unusable, match="rejected SSL"):
                await inspect(f"{url}?{options}")
    tls = "client_tls_sslmode=require", "client_tls_key_file=key", "client_tls_cert_file=ca"
    async with pooler(*tls) as url:
        for options in encrypted:
            assert await inspect(f"{url}?{options}")
        for options in checked:
            with pytest.raises(Unusable, match=r"verify failed.*sslrootcert"):
                await inspect(f"{url}?{options}")


@pytest.mark.parametrize(
    "options",
    ["sslmod=require", "sslmode=yes", "sslidentity=a.p12", "gssencmode=require", "a=1?ssl=true"],
)
def test_tls_that_cannot_be_honoured_is_refused(options):
    with pytest.raises(Unusable, match=r"TLS|& between"):
        backend_for(f"postgresql://host/db?{options}")


async def test_a_user_with_too_few_rights_fails_the_thorough_check(postgres_url):
    admin, user = await asyncpg.connect(postgres_url), make_url(postgres_url).database
    url = f"{postgres_url}?role={user}"
    await admin.execute(f"CREATE ROLE {user}; REVOKE CREATE ON SCHEMA public FROM PUBLIC")
    try:
        with pytest.raises(Unusable, match="may not create tables"):
            await inspect(url)
        await admin.execute(f"GRANT CREATE ON SCHEMA public TO {user}")
        assert await inspect(url)
        with pytest.raises(Unusable, match="read-only"):
            await inspect(f"{url}&default_transaction_read_only=on")
        await admin.execute("CREATE TABLE notes ()")
        with pytest.raises(Unusable, match="may not change"):
            await inspect(url)
    finally:
        await admin.execute(f"DROP OWNED BY {user}; DROP ROLE {user}")
        await admin.close()
