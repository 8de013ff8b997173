"""Reads and checks the settings, from the environment and a `.env` file."""

import difflib
import io
import os
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from dotenv.parser import Binding, parse_stream
from platformdirs import user_data_path

from bot.encoding import BOM, encoding_of
from bot.proxy import Proxy, read_proxy
from data.errors import Unusable
from data.records import Shards

ALIASES = {"TOKEN": "DISCORD_TOKEN", "BOT_TOKEN": "DISCORD_TOKEN", "DB_URL": "DATABASE_URL"}
QUOTES = ('""', "''", "“”", "‘’")
YES, NO = ("true", "t", "yes", "y", "on", "1"), ("false", "f", "no", "n", "off", "0")


class BadSettings(Exception):
    pass


def default_database() -> str:
    try:
        folder = user_data_path("ship-captain-crew", appauthor=False).expanduser()
    except RuntimeError:
        raise BadSettings(
            "This user has no home folder to keep the database in. "
            "Set DATABASE_URL, such as sqlite:///shipbot.db for a file in this folder."
        ) from None
    return f"sqlite:///{folder / 'shipbot.db'}"


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    """What a host has chosen. `READERS` says how each is written."""

    discord_token: str | None = None
    database_url: str = msgspec.field(default_factory=default_database)
    discord_api_url: str | None = None
    discord_gateway_url: str | None = None
    dev_guild_id: int | None = None
    shard_count: int | None = None
    shard_ids: tuple[int, ...] | None = None
    health_port: int | None = None
    health_host: str = "127.0.0.1"
    log_level: str = "INFO"
    privacy_policy_url: str | None = None
    discord_proxy_url: str | None = None
    replace_commands: bool = False
    start_afresh: str | None = None

    def __repr__(self) -> str:
        return "Settings(...)"  # the token is a secret, and any address may hold one

    def __rich_repr__(self) -> list[tuple[str, Any]]:
        return []  # a `Struct` offers every value to pretty-printers

    @property
    def proxy(self) -> Proxy | None:
        return read_proxy(self.discord_proxy_url) if self.discord_proxy_url else None

    @property
    def shards(self) -> Shards:
        return Shards(self.shard_count, self.shard_ids)


def _token(text: str) -> str:
    token = re.sub(r"^bot\s+", "", text.strip("\"'“”‘’ "), flags=re.IGNORECASE)
    if not re.fullmatch(r"[!-~]+", token):
        raise ValueError("a token has no spaces or special characters, so copy it again")
    return token


def _database(url: str) -> str:
    from data.engine.database import backend_for  # slow to load, and not every command needs it

    if url.startswith(tuple(pair[0] for pair in QUOTES)):
        raise ValueError("it starts with a quote and does not end with one")
    if url.endswith(tuple(pair[1] for pair in QUOTES)) and url[-1] not in url[:-1]:
        raise ValueError("it ends with a quote and does not start with one")
    try:
        backend_for(url)
    except Unusable as error:
        raise ValueError(str(error).rstrip(".")) from None
    return url


def _address(url: str, schemes: tuple[str, ...] = ("https", "http")) -> str:
    if not re.fullmatch(rf"({'|'.join(schemes)})://[^\s/]+\S*", url):
        raise ValueError(f"it must be an address that starts with {schemes[0]}://")
    return url


def _proxy(url: str) -> str:
    read_proxy(url)
    return url


def _number(text: str, most: int) -> int:
    with suppress(ValueError):  # whose message would quote the text
        if 1 <= (number := int(re.sub(r"\.0+$", "", text))) <= most:
            return number
    raise ValueError(f"it must be a whole number from 1 to {most}")


def _shard_list(listed: str) -> tuple[int, ...]:
    ids: set[int] = set()
    for part in re.split(r"[,\s]+", listed.strip("[], ")):
        found = re.fullmatch(r"(\d{1,5})(?:-(\d{1,5}))?", part)
        if not found or int(found[1]) > int(found[2] or found[1]):
            raise ValueError("list the shards like 0,1,2 or 0-2")
        ids.update(range(int(found[1]), int(found[2] or found[1]) + 1))
    return tuple(sorted(ids))


def _log_level(text: str) -> str:
    if text.upper() not in ("DEBUG", "INFO", "WARNING", "ERROR"):
        raise ValueError("it must be DEBUG, INFO, WARNING or ERROR")
    return text.upper()


def _switch(text: str) -> bool:
    if text.lower() not in YES + NO:
        raise ValueError("it must be true or false")
    return text.lower() in YES


# msgspec's own conversion refuses `yes` and `08080`, and its messages can quote the value.
# A reader raises a `ValueError` that never does.
READERS: dict[str, Callable[[str], Any]] = {
    "DISCORD_TOKEN": _token,
    "DATABASE_URL": _database,
    "DISCORD_API_URL": _address,
    "DISCORD_GATEWAY_URL": partial(_address, schemes=("wss", "ws")),
    "DEV_GUILD_ID": partial(_number, most=2**63 - 1),
    "SHARD_COUNT": partial(_number, most=2**16 - 1),
    "SHARD_IDS": _shard_list,
    "HEALTH_PORT": partial(_number, most=2**16 - 1),
    "HEALTH_HOST": str,
    "LOG_LEVEL": _log_level,
    "PRIVACY_POLICY_URL": _address,
    "DISCORD_PROXY_URL": _proxy,
    "REPLACE_COMMANDS": _switch,
    "START_AFRESH": str.lower,
}
NAMES = [name.upper() for name in Settings.__struct_fields__]
ASSIGNMENT = re.compile(rf"({'|'.join(NAMES)})\s*=")


def load_settings(
    environment: Mapping[str, str] = os.environ, file: Path = Path(".env")
) -> tuple[Settings, list[str]]:
    """The settings, with warnings about what looks like a slip. The environment wins."""
    from_file, warnings = _read_file(file)
    given = {
        name: bare
        for source in (from_file, environment)
        for name, value in source.items()
        if name in NAMES and (bare := _bare(value))
    }
    for meant, slip in _misspelt(from_file, file.name, ALIASES, 0.8):
        if meant == "DATABASE_URL" and meant not in given:  # the default would take its place
            raise BadSettings(f"{slip} Rename it, or take it out to use the default database.")
        warnings.append(slip)
    warnings += [slip for _, slip in _misspelt(environment, "the environment", {}, 0.88)]
    return _read_settings(given), warnings


def _read_settings(given: Mapping[str, str]) -> Settings:
    """Raise `BadSettings` with every fault at once."""
    values, faults = {}, []
    for name in filter(given.get, NAMES):
        try:
            values[name.lower()] = READERS[name](given[name])
        except ValueError as error:
            faults.append(f"{name} is not usable: {error}.")
    count, ids = values.get("shard_count"), values.get("shard_ids")
    if "SHARD_IDS" in given and "SHARD_COUNT" not in given:
        faults.append("SHARD_IDS needs SHARD_COUNT too.")
    if ids and count and ids[-1] >= count:
        faults.append("SHARD_IDS must be below SHARD_COUNT.")
    if faults:
        raise BadSettings(" ".join(faults))
    return Settings(**values)


def _bare(value: str) -> str:
    """A value without the spaces and quotes around it, which `docker run --env-file` leaves."""
    value = value.strip()
    while len(value) > 1 and value[0] + value[-1] in QUOTES:
        value = value[1:-1].strip()
    return value


def _read_file(file: Path) -> tuple[dict[str, str], list[str]]:
    try:
        content = file.read_bytes()
    except OSError as error:
        there = os.path.lexists(file)  # as is a link to a file that has gone
        if there and not file.is_dir():  # a folder of this name is a virtual environment
            raise BadSettings(f"Cannot read {file.absolute()}: {error.strerror}.") from None
        notepad = file.with_name(f"{file.name}.txt")
        return {}, [f"Found {notepad.name}. Rename it to {file.name}."] * os.path.lexists(notepad)
    if not (encoding := encoding_of(content)):
        raise BadSettings(f"{file.name} has an old or mixed encoding. Save it as UTF-8.")
    values = {}
    # `dotenv_values` would skip the lines that it cannot read.
    for entry in parse_stream(io.StringIO(content.decode(encoding).removeprefix(BOM), None)):
        if fault := _fault_in(entry):
            text, number = entry.original  # with the blank lines before it
            number += text.removesuffix(text.lstrip()).count("\n")
            raise BadSettings(f"Line {number} of {file.name} cannot be read: {fault}")
        if entry.key and entry.value and _bare(entry.value):  # a blank undoes no earlier line
            values[entry.key.upper()] = entry.value
    return values, []


def _fault_in(entry: Binding) -> str | None:
    """Why a line may not mean what its writer saw. It may hold a secret, so it is not quoted."""
    name, value, text = entry.key or "", entry.value, entry.original.string
    if "\0" in text or re.match(r"[^=#]*[^\s!-~]", text):
        return (
            "its name has a special or invisible character, or the file has an old or mixed "
            "encoding, as after PowerShell's >>. Type the line again, and save the file as UTF-8."
        )
    if entry.error or (name and (value is None or not re.fullmatch(r"[\w.-]+", name))):
        return "write NAME=value on one line, and close any quote. A comment starts with #."
    if value and ASSIGNMENT.search(value):
        return "it runs into another setting. Close any quote, and give each its own line."
    if not value or name.upper() not in NAMES:
        return None
    if value not in text:
        return "in quotes, a backslash is an escape. Leave the quotes out."
    if any(unicodedata.category(each) in ("Cc", "Cf") for each in value.strip()):
        return "its value has a line break or an invisible character. Type it again."
    return None


def _misspelt(
    given: Mapping[str, str], where: str, aliases: Mapping[str, str], likeness: float
) -> Iterator[tuple[str, str]]:
    """Each setting that seems to have been meant, with words that say so."""
    for name in sorted(given.keys() - NAMES):
        close = difflib.get_close_matches(name.upper(), NAMES, 1, likeness)
        if meant := aliases.get(name) or next(iter(close), None):
            yield meant, f"{name} in {where} is not a setting. Did you mean {meant}?"
