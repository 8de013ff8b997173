"""A PostgreSQL of the test's own, to crash, and a line to it that can be cut."""

import asyncio
import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import asyncpg

OWNER = "postgres" if os.name == "posix" and os.geteuid() == 0 else None  # it refuses root
HELD = "SELECT pid FROM pg_stat_activity WHERE wait_event = 'SyncRep'"


def find_programs():
    """The folder of the newest server that Debian installed, or of the one on the PATH."""
    installed = Path("/usr/lib/postgresql").glob("*/bin/initdb")
    found = max(installed, key=lambda path: float(path.parts[-3]), default=shutil.which("initdb"))
    return found and Path(found).parent


class Cluster:
    def __init__(self, programs, *settings):
        self._programs = programs
        self._settings = settings
        self._folder = tempfile.mkdtemp(prefix="shipbot-cluster-")
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self._address = f"postgresql://shipbot@127.0.0.1:{self.port}"

    def __enter__(self):
        if OWNER:
            shutil.chown(self._folder, OWNER)
        self._run("initdb", "-U", "shipbot", "-A", "trust", "-E", "UTF8", "--no-locale", "-N")
        with Path(self._folder, "postgresql.conf").open("a") as settings:
            # Only the server crashes, so what it has handed to the system is safe without fsync.
            settings.write(f"port={self.port}\nlisten_addresses='127.0.0.1'\nfsync=off\n")
            settings.write("unix_socket_directories=''\nshared_buffers=8MB\n")
            settings.write("\n".join([*self._settings, ""]))
        self._start()
        return self

    def __exit__(self, *_):
        with suppress(subprocess.CalledProcessError):
            self._run("pg_ctl", "stop", "-m", "immediate")
        shutil.rmtree(self._folder)

    async def new_database(self):
        name = f"test_{uuid.uuid4().hex}"
        await self.ask(f"CREATE DATABASE {name}")
        return f"{self._address}/{name}"

    async def ask(self, statement):
        connection = await asyncpg.connect(f"{self._address}/postgres")
        try:
            return await connection.fetch(statement)
        finally:
            connection.terminate()

    async def until(self, query):
        async with asyncio.timeout(30):
            while not await self.ask(query):
                await asyncio.sleep(0.01)

    @asynccontextmanager
    async def crashed(self):
        await asyncio.to_thread(self._run, "pg_ctl", "stop", "-m", "immediate")
        try:
            yield
        finally:
            await asyncio.to_thread(self._start)

    @asynccontextmanager
    async def holding_answers(self):
        """Make each commit durable, and then wait for a standby that does not exist."""
        await self._wait_for_standby("nobody")
        try:
            # The setting takes a moment to reach everyone, so try it until it holds.
            async with asyncio.timeout(30):
                while not await self._holds_a_commit():
                    pass
            yield
        finally:
            await self._wait_for_standby("")

    async def crash_at_each_commit_until(self, done):
        """Return the number of crashes."""
        crashes = 0
        async with asyncio.timeout(60):
            while not done():
                if await self.ask(HELD):
                    async with self.crashed():
                        crashes += 1
                await asyncio.sleep(0.01)
        return crashes

    async def _holds_a_commit(self):
        trial, held = asyncio.create_task(self.ask("SELECT lo_create(0)")), False
        while not (held or trial.done()):
            held = await self.ask(HELD.replace("pid", "pg_cancel_backend(pid)"))
        await trial
        return held

    async def _wait_for_standby(self, name):
        await self.ask(f"ALTER SYSTEM SET synchronous_standby_names = '{name}'")
        await self.ask("SELECT pg_reload_conf()")

    def _start(self):
        self._run("pg_ctl", "start", "-l", f"{self._folder}/log")

    def _run(self, program, *arguments):
        command = [self._programs / program, "-D", self._folder, *arguments]
        subprocess.run(command, user=OWNER, cwd=self._folder, check=True, stdout=subprocess.DEVNULL)


class Line:
    """Relays connections to a cluster, as a router between two machines does."""

    def __init__(self, cluster):
        self.up = True
        self.cut_at = None  # bytes from a client that cut the line, and do not arrive
        self._port = cluster.port
        self._clients, self._sessions, self._stalled = [], [], set()

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._relay, "127.0.0.1", 0)
        return self

    async def __aexit__(self, *_):
        self._server.close()
        self.cut()
        self.end_sessions()

    def to(self, url):
        return url.replace(f":{self._port}/", f":{self._server.sockets[0].getsockname()[1]}/")

    def cut(self):
        """Drop the clients. The server is not told, so their sessions linger."""
        while self._clients:
            self._clients.pop().transport.abort()

    def stall(self):
        """End the sessions. A client is not told until it next says something."""
        self._stalled.update(self._clients)
        self.end_sessions()

    def end_sessions(self):
        while self._sessions:
            self._sessions.pop().transport.abort()

    async def _relay(self, from_client, client):
        if not self.up:
            client.transport.abort()
            return
        from_server, session = await asyncio.open_connection("127.0.0.1", self._port)
        self._clients.append(client)
        self._sessions.append(session)
        asking = asyncio.create_task(self._copy(from_client, session))
        await self._copy(from_server, client)
        if client in self._stalled:
            asking.cancel()
            await asyncio.wait([asking])
            await from_client.read(1)
            client.close()
        else:
            client.close()
            await asking

    async def _copy(self, source, target):
        with suppress(OSError):
            while data := await source.read(1 << 16):
                if self.cut_at and self.cut_at in data:
                    self.cut_at = None
                    self.cut()
                    return
                target.write(data)
