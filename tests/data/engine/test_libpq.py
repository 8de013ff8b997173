"""A URL reaches the server that psql reaches with it, or is refused as psql refuses it."""

import asyncio
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import quote

import pytest

from data.engine.database import backend_for
from data.errors import Unusable

pytest.importorskip("asyncpg")
from data.engine.connector import OUTAGES, Connector
from tests.support.cluster import OWNER, Cluster

WHERE = (
    "SELECT concat_ws(' ', current_user, current_database(), host(inet_server_addr()), ssl::text, "
    "client_dn) FROM pg_stat_ssl WHERE pid = pg_backend_pid()"
)
SOCKET, TLS = "me postgres false", "me postgres 127.0.0.1 true"
NEON = "me:Rope@localhost:{port}/postgres?sslmode=require&channel_binding=require"


@pytest.fixture(scope="module")
def places(programs):
    """A server with a socket, passwords and a certificate for localhost and db.invalid."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        make = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key -out ca -subj /CN=me -addext"
        names = "subjectAltName=DNS:localhost,DNS:db.invalid"
        subprocess.run([*make.split(), names], cwd=folder, check=True, capture_output=True)
        (folder / "authorities").mkdir()
        shutil.copy(folder / "ca", folder / "authorities/ca.pem")
        shutil.copy(folder / "key", folder / "client.key")
        subprocess.run(["openssl", "rehash", "authorities"], cwd=folder, check=True)
        (folder / "hba").write_text(
            "host all shipbot all trust\nhost all all all scram-sha-256\nlocal all all trust\n"
        )
        for path in (folder, folder / "key") if OWNER else ():
            shutil.chown(path, OWNER)
        files = {"hba": "hba", "ssl_cert": "ca", "ssl_ca": "ca", "ssl_key": "key"}
        settings = [f"{setting}_file='{folder / file}'" for setting, file in files.items()]
        with Cluster(programs, "ssl=on", f"unix_socket_directories='{name}'", *settings) as cluster:
            admin = f"postgresql://shipbot@127.0.0.1:{cluster.port}/postgres"
            create = "CREATE USER me PASSWORD 'Rope'"
            subprocess.run([programs / "psql", "-Xqc", create, admin], check=True)
            (folder / "services").write_text(
                f"[ship]\nhost=db.invalid\nhostaddr=127.0.0.1\nport={cluster.port}\nuser=me\n"
                "password=Rope\ndbname=postgres\n[bound]\nchannel_binding=require\n"
            )
            yield {"port": cluster.port, "folder": name, "quoted": quote(name, safe="")}


@pytest.fixture(autouse=True)
def environment(monkeypatch, places, tmp_path):
    for name in [name for name in os.environ if name.startswith("PG")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PGSERVICEFILE", f"{places['folder']}/services")
    # A system with a CA folder and no CA file.
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "missing"))
    monkeypatch.setenv("SSL_CERT_DIR", f"{places['folder']}/authorities")


async def reach(url):
    try:
        connection = await Connector(url).connect()
    except (Unusable, *OUTAGES):
        return None
    try:
        return await connection.fetchval(WHERE)
    finally:
        await connection.close()


def prepare(case, places, monkeypatch):
    *variables, url = case.format(**places).split()
    for variable in variables:
        monkeypatch.setenv(*variable.split("="))
    return f"postgresql://{url}"


CHECKED = "sslmode=verify-full&sslrootcert={folder}/ca"


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        ("me:Rope@127.0.0.1/postgres?port={port}", TLS),
        ("me:Rope@127.0.0.1:5/postgres?port={port}", TLS),
        ("me:Rope@db.invalid:{port}/postgres?host=127.0.0.1", TLS),
        ("you:Knot@127.0.0.1:{port}/other?user=me&password=Rope&dbname=postgres", TLS),
        ("PGPORT={port} me:Rope@127.0.0.1/postgres", TLS),
        ("PGHOST=127.0.0.1 me:Rope@:{port}/postgres", TLS),
        ("me@/postgres?host={folder}&port={port}", SOCKET),
        ("me@:{port}/postgres?host={folder}", SOCKET),
        ("me@localhost:{port}/postgres?host={folder}", SOCKET),
        ("me@{quoted}:{port}/postgres", SOCKET),
        ("me@/postgres?host={folder}&port={port}&sslmode=require", SOCKET),
        ("me:Rope@/postgres?host={folder}/none,127.0.0.1&port={port}", TLS),
        ("me:Rope@/postgres?hostaddr=127.0.0.1&port={port}", TLS),
        ("me:Rope@/postgres?host={folder}&hostaddr=127.0.0.1&port={port}", TLS),
        ("me:Rope@db.invalid:{port}/postgres?hostaddr=127.0.0.1&" + CHECKED, TLS),
        ("PGHOSTADDR=127.0.0.1 me:Rope@db.invalid:{port}/postgres?" + CHECKED, TLS),
        ("me:Rope@other.invalid:{port}/postgres?hostaddr=127.0.0.1&" + CHECKED, None),
        ("me:Rope@/postgres?host={folder}/none,db.invalid&hostaddr=,127.0.0.1&port={port}", TLS),
        ("me:Rope@/postgres?host=a,b&hostaddr=127.0.0.1&port={port}", None),
        ("me:Rope@localhost:{port}/postgres?hostaddr=localhost", None),
        ("?service=ship", TLS),
        ("PGSERVICE=ship /postgres", TLS),
        ("me:Rope@127.0.0.1:{port}/postgres?service=missing", None),
        (NEON, TLS),
        (NEON + "&sslcert={folder}/ca&sslkey={folder}/client.key", f"{TLS} /CN=me"),
        ("me@/postgres?host={folder}&port={port}&channel_binding=require", None),
        ("PGCHANNELBINDING=require me@{quoted}:{port}/postgres", None),
        ("PGCHANNELBINDING=require me@{quoted}:{port}/postgres?channel_binding=disable", SOCKET),
        ("PGGSSENCMODE=require me:Rope@127.0.0.1:{port}/postgres", None),
        ("PGREQUIREPEER=nobody me@{quoted}:{port}/postgres", None),
    ],
)
async def test_as_psql(places, programs, monkeypatch, case, expected):
    url = prepare(case, places, monkeypatch)
    psql = await asyncio.create_subprocess_exec(programs / "psql", "-XwAtc", WHERE, url, stdout=-1)
    said, _ = await psql.communicate()
    assert (await reach(url), said.decode().strip() or None) == (expected, expected)


@pytest.mark.parametrize(
    "asking",
    [
        "{}?sslmode=require&channel_binding=require",
        "{}?sslmode=disable&channelBinding=require",
        "{}?sslmode=verify-full",
        "{}?sslrootcert=system",
        "{}?service=bound",
        "PGSERVICE=bound {}",
        "PGCHANNELBINDING=require {}?sslmode=require",
        "PGSSLMODE=verify-full {}",
        "PGSSLROOTCERT=system {}",
    ],
)
async def test_the_server_must_prove_its_name(places, monkeypatch, tmp_path, asking):
    def url(host, port="{port}"):
        return prepare(asking.format(f"me:Rope@{host}:{port}/postgres"), places, monkeypatch)

    assert await reach(url("localhost")) == TLS
    with pytest.raises(Unusable, match="mismatch"):
        await Connector(url("127.0.0.1")).inspect(rights=False)

    heard = asyncio.Queue()

    async def without_tls(reader, writer):
        request = await reader.readexactly(8)
        writer.write(b"N")
        heard.put_nowait(request + await reader.read())
        writer.close()

    async with await asyncio.start_server(without_tls, "127.0.0.1", 0) as server:
        assert await reach(url("127.0.0.1", server.sockets[0].getsockname()[1])) is None
        assert await heard.get() == bytes.fromhex("0000000804d2162f")  # only the request for TLS

    monkeypatch.setenv("SSL_CERT_DIR", str(tmp_path))
    with pytest.raises(Unusable, match="verify failed"):
        await Connector(url("localhost")).inspect(rights=False)


@pytest.mark.parametrize(
    "option",
    [
        *("require_auth=scram-sha-256", "requirepeer=postgres", "gssencmode=require"),
        *("sslcertmode=require", "sslcrldir=/revoked", "sslsni=0", "channel_binding=required"),
    ],
)
def test_a_safeguard_that_cannot_be_honoured_is_refused_by_name(monkeypatch, option):
    name, value = option.split("=")
    with pytest.raises(Unusable, match=f"honour {name} as the database URL"):
        backend_for(f"postgresql://host/db?{option}")
    monkeypatch.setenv(variable := "PG" + name.replace("_", "").upper(), value)
    with pytest.raises(Unusable, match=variable):
        backend_for("postgresql://host/db")
