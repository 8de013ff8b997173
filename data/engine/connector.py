"""Connects to the PostgreSQL that a URL names, and finds out whether it can serve the bot."""

import re
import ssl
from typing import Any
from urllib.parse import unquote, urlencode

import asyncpg
from sqlalchemy import URL

from data.engine.defaults import from_environment, from_service
from data.engine.hosts import Pinned, PinningLoop, bracketed, may_be_socket
from data.engine.tls import is_about_tls, system_context, tls_options
from data.engine.url import ESCAPES, parse_url
from data.errors import Unusable, reason
from data.schema import notes

OUTAGES = (OSError, asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError)
# Providers often add these for other drivers. Any other costs one refused connection.
FOREIGN_OPTIONS = {
    *("connect_timeout", "connection_limit", "pool_timeout", "pgbouncer", "schema", "supa"),
}
# Without these, the bot might use the tables of another schema or server.
ESSENTIAL_OPTIONS = {"options", "search_path", "role", "host", "port"}
RIGHTS = """
SELECT current_setting('transaction_read_only')::bool AS read_only,
    has_schema_privilege(current_schema(), 'CREATE') AS may_create,
    (SELECT bool_and(has_table_privilege(to_regclass(name), action))
     FROM unnest($1::text[]) name, unnest('{SELECT,INSERT,UPDATE,DELETE}'::text[]) action
    ) AS may_change
"""


class Connector:
    def __init__(self, text: str) -> None:
        url = parse_url(text)
        query = url.normalized_query
        given = {name: values[-1] for name, values in query.items()}
        defaults = from_environment() | from_service(given.pop("service", None))
        parts = {
            "host": unquote(url.host or ""),
            "port": str(url.port or ""),
            "user": url.username,
            "password": url.password,
        }
        # libpq lets an option replace a part of the address. The driver would ignore the option,
        # so it is given options alone.
        options = defaults | {name: part for name, part in parts.items() if part} | given
        # Kept out of the address, which a parser's error may quote.
        self._user, self._password = options.pop("user", None), options.pop("password", None)
        database = given.get("dbname") or url.database
        self._address = URL.create("postgresql", database=database)
        hosts, addresses = options.pop("host", ""), options.pop("hostaddr", "")
        self._pinned = Pinned.each(hosts, addresses) if addresses else None
        self._options = {
            name: value
            for name, value in options.items()
            if name not in FOREIGN_OPTIONS and not is_about_tls(name)
        }
        if hosts and not addresses:
            self._options["host"] = bracketed(hosts)
        self._tls = tls_options(query, defaults)
        binding = self._tls.pop("channel_binding", None)
        if binding and may_be_socket(",".join(self._pinned or [hosts])):
            raise Unusable(
                "channel_binding=require needs TLS, which a socket does not have. "
                "Name a host in the database URL, or leave the option out."
            )
        host = hosts or addresses
        plain = host == url.host or re.fullmatch(r"[\w.-]+", host)
        name = URL.create("postgresql", host=host if plain else None)
        # With `@host` left out, `user:123/abc` reads as a host, a port and a database.
        if self._user or not url.port:
            port = options.get("port", "")
            name = name.set(
                port=int(port) if plain and port.isdecimal() else None, database=database
            )
        self.name = str(name)

    async def connect(self, **options: object) -> Any:
        """Leave out each of the URL's options that the server does not know."""
        if self._pinned:
            options |= {"host": self._pinned, "loop": PinningLoop()}
        if self._tls.get("sslrootcert") == "system":
            options["ssl"] = system_context(self._tls)
        while True:
            sent = self._options
            try:
                return await asyncpg.connect(
                    f"{self._address}?{urlencode(sent | self._tls)}",
                    user=self._user,
                    password=self._password,
                    timeout=5,
                    **options,
                )
            except (asyncpg.UndefinedObjectError, asyncpg.ProtocolViolationError) as error:
                unknown = {
                    name
                    for name in sent.keys() - ESSENTIAL_OPTIONS
                    if re.search(
                        rf'(parameter: |["»«] ?){re.escape(name)}( ?["»«]|=|$)', str(error)
                    )
                }
                if not unknown:
                    raise
                self._options = {name: sent[name] for name in sent if name not in unknown}

    async def inspect(self, *, rights: bool) -> None:
        """Raise `Unusable` unless the server gives us sessions and, if asked, every right."""
        connections = []
        try:
            for _ in range(2):
                # A named statement would stay behind in a pooler's session.
                connections.append(await self.connect(statement_cache_size=0, command_timeout=10))
            if not await _have_own_sessions(*connections):
                raise Unusable(
                    f"{self.name} is a pooler in transaction mode, and the bot needs session mode "
                    "for its locks. Use the provider's direct or session URL, or set "
                    "pool_mode = session in PgBouncer."
                )
            if rights:
                await self._check_rights(connections[0])
            for connection in connections:
                await connection.close()
        except (*OUTAGES, ValueError, OverflowError, LookupError) as error:
            raise Unusable(f"Cannot connect to {self.name}: {self._explain(error)}") from None
        finally:
            for connection in connections:
                connection.terminate()

    async def _check_rights(self, connection: Any) -> None:
        rights = await connection.fetchrow(RIGHTS, list(notes.metadata.tables))
        if rights["read_only"]:
            raise Unusable(f"{self.name} is read-only. Use the primary, and a user who may write.")
        if not rights["may_create"]:
            raise Unusable(
                f"This user may not create tables in {self.name}, as the first start and upgrades "
                "do. Have the owner run: GRANT USAGE, CREATE ON SCHEMA public TO <user>."
            )
        if rights["may_change"] is False:
            raise Unusable(
                f"This user may not change the tables in {self.name}. "
                "Connect as the user who created them."
            )

    def _explain(self, error: Exception) -> str:
        why, mend = reason(error).rstrip("."), "Check DATABASE_URL."
        if isinstance(error, ssl.SSLCertVerificationError) or "root certificate" in why:
            mend = (
                "Use the name that is on the certificate, and add sslrootcert=<the provider's CA "
                "file> to the URL. To encrypt without checking the server, use sslmode=require "
                "and no channel_binding."
            )
        elif isinstance(error, FileNotFoundError):
            mend = "Check the files and folders that the URL names."
        elif not isinstance(error, OUTAGES):  # a parser's words, which quote what it was given
            why = "a host, a port or a character in the URL is not valid"
        elif "authentication failed" in why:
            mend = f"{mend} {ESCAPES}"
        if self._user and not self._password:  # the colon between the two may be what is missing
            why = re.sub(r'(user|role) ".*"', r"\1", why, flags=re.DOTALL)
        return f"{why}. {mend}"


async def _have_own_sessions(first: Any, second: Any) -> bool:
    """A pooler lends both the same session, or lends one of them several in turn."""
    sessions: dict[Any, set[int]] = {first: set(), second: set()}
    try:
        for connection in (first, first, second, second) * 2:
            sessions[connection].add(await connection.fetchval("SELECT pg_backend_pid()"))
    except asyncpg.InvalidSQLStatementNameError:  # it changed sessions within one statement
        return False
    return len(sessions[first]) == len(sessions[second]) == 1 and (
        sessions[first] != sessions[second]
    )
