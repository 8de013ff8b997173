"""Reads and checks the settings, from the environment and a `.env` file."""

import difflib
import io
import logging
import os
import re
import unicodedata
from collections.abc import Mapping
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import Annotated, Literal, Self

from dotenv import dotenv_values
from platformdirs import user_data_path
from pydantic import BaseModel, Field, SecretStr, ValidationError, field_validator, model_validator

from bot.encoding import BOM, encoding_of
from bot.proxy import Proxy, read_proxy
from data.errors import Unusable
from data.records import Shards

ALIASES = {"TOKEN": "DISCORD_TOKEN", "BOT_TOKEN": "DISCORD_TOKEN", "DB_URL": "DATABASE_URL"}
QUOTES = ('""', "''", "“”", "‘’")


class BadSettings(Exception):
    pass


def default_database() -> SecretStr:
    folder = user_data_path("ship-captain-crew", appauthor=False)
    return SecretStr(f"sqlite:///{folder / 'shipbot.db'}")


class Settings(BaseModel, frozen=True):
    discord_token: SecretStr | None = None
    database_url: SecretStr = Field(default_factory=default_database)
    discord_api_url: str | None = None
    discord_gateway_url: str | None = None
    dev_guild_id: Annotated[int, Field(gt=0, lt=2**63)] | None = None
    shard_count: Annotated[int, Field(gt=0, lt=2**16)] | None = None
    shard_ids: tuple[int, ...] | None = None
    health_port: Annotated[int, Field(gt=0, lt=2**16)] | None = None
    health_host: str = "127.0.0.1"
    log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR"] = "INFO"
    privacy_policy_url: str | None = None
    discord_proxy_url: SecretStr | None = None
    replace_commands: bool = False

    @property
    def proxy(self) -> Proxy | None:
        url = self.discord_proxy_url
        return read_proxy(url.get_secret_value()) if url else None

    @property
    def shards(self) -> Shards:
        return Shards(self.shard_count, self.shard_ids)

    @field_validator("discord_token", mode="before")
    @classmethod
    def _bare_token(cls, token: str) -> str:
        token = re.sub(r"^bot\s+", "", token.strip("\"'“”‘’ "), flags=re.IGNORECASE)
        if not re.fullmatch(r"[!-~]+", token):
            raise ValueError("a token has no spaces or special characters, so copy it again")
        return token

    @field_validator("database_url")
    @classmethod
    def _known_database(cls, url: SecretStr) -> SecretStr:
        from data.engine.database import backend_for  # slow to load, and not every command needs it

        if url.get_secret_value().startswith(tuple(pair[0] for pair in QUOTES)):
            raise ValueError("it starts with a quote and does not end with one")
        try:
            backend_for(url.get_secret_value())
        except Unusable as error:
            raise ValueError(str(error).rstrip(".")) from None
        return url

    @field_validator("discord_api_url", "privacy_policy_url")
    @classmethod
    def _web_address(cls, url: str) -> str:
        return _address(url, "https", "http")

    @field_validator("discord_gateway_url")
    @classmethod
    def _socket_address(cls, url: str) -> str:
        return _address(url, "wss", "ws")

    @field_validator("discord_proxy_url")
    @classmethod
    def _proxy_address(cls, url: SecretStr) -> SecretStr:
        read_proxy(url.get_secret_value())
        return url

    @field_validator("log_level", mode="before")
    @classmethod
    def _upper_case(cls, level: str) -> str:
        return level.upper()

    @field_validator("shard_ids", mode="before")
    @classmethod
    def _shard_list(cls, listed: str) -> list[int]:
        ids: set[int] = set()
        for part in re.split(r"[,\s]+", listed.strip("[], ")):
            found = re.fullmatch(r"(\d{1,5})(?:-(\d{1,5}))?", part)
            if not found or int(found[1]) > int(found[2] or found[1]):
                raise ValueError("list the shards like 0,1,2 or 0-2")
            ids.update(range(int(found[1]), int(found[2] or found[1]) + 1))
        return sorted(ids)

    @model_validator(mode="after")
    def _shards_fit(self) -> Self:
        if self.shard_ids and not self.shard_count:
            raise ValueError("SHARD_IDS needs SHARD_COUNT too")
        if self.shard_ids and self.shard_count and self.shard_ids[-1] >= self.shard_count:
            raise ValueError(f"SHARD_IDS must be below SHARD_COUNT, which is {self.shard_count}")
        return self


NAMES = [name.upper() for name in Settings.model_fields]


def load_settings(
    environment: Mapping[str, str] = os.environ, file: Path = Path(".env")
) -> tuple[Settings, list[str]]:
    """The settings, with warnings about what looks like a slip. The environment wins."""
    from_file, warnings = _read_file(file)
    warnings += _misspelt(from_file, file.name, ALIASES, 0.8)
    warnings += _misspelt(environment, "the environment", {}, 0.88)
    given = {
        name.lower(): bare
        for source in (from_file, environment)
        for name, value in source.items()
        if name in NAMES and (bare := _bare(value))
    }
    try:
        return Settings.model_validate(given), warnings
    except ValidationError as error:
        faults = []
        for fault in error.errors():  # without the value, which may be a secret
            why = fault["msg"].removeprefix("Value error, ")
            name = f"{str(fault['loc'][0]).upper()} is not usable: " if fault["loc"] else ""
            faults.append(f"{name}{why}.")
        raise BadSettings(" ".join(faults)) from None


def _bare(value: str) -> str:
    """A value without the spaces and quotes around it, which `docker run --env-file` leaves."""
    value = value.strip()
    while len(value) > 1 and value[0] + value[-1] in QUOTES:
        value = value[1:-1].strip()
    return value


def _read_file(file: Path) -> tuple[dict[str, str], list[str]]:
    if not file.is_file():
        notepad = file.with_name(f"{file.name}.txt")
        return {}, [f"Found {notepad.name}. Rename it to {file.name}."] * notepad.is_file()
    try:
        content = file.read_bytes()
    except OSError as error:
        raise BadSettings(f"Cannot read {file.resolve()}: {error.strerror}.") from None
    if not (encoding := encoding_of(content)):
        raise BadSettings(f"{file.name} has an old or mixed encoding. Save it as UTF-8.")
    text = content.decode(encoding).removeprefix(BOM)
    values, warnings = _parse(text, file.name)
    _refuse_misreadings(values, text, file.name)
    return {name.upper(): value for name, value in values.items() if value is not None}, warnings


def _parse(text: str, where: str) -> tuple[dict[str, str | None], list[str]]:
    """The names with their values, and a warning for each line that sets nothing."""
    log, skipped = logging.getLogger("dotenv"), BufferingHandler(capacity=len(text) + 1)
    log.addHandler(skipped)  # the library tells of a line that it skips only in its log
    try:
        values = dotenv_values(stream=io.StringIO(text, newline=None), interpolate=False)
    finally:
        log.removeHandler(skipped)
    warnings = [f"In {where}, {record.getMessage()}." for record in skipped.buffer]
    # A name alone may be a token, so it is pointed out by its line.
    alone = {name for name, value in values.items() if value is None}
    for number, line in enumerate(text.splitlines(), 1):
        if alone.intersection(line.partition("#")[0].split()):
            warnings.append(f"Line {number} of {where} is not NAME=value.")
    return values, warnings


def _refuse_misreadings(values: Mapping[str, str | None], text: str, where: str) -> None:
    """Raise `BadSettings` where a setting may not be what its writer saw on the screen."""
    for number, line in enumerate(text.splitlines(), 1):
        if "\0" in line or re.match(r"[^=#]*[^\s!-~]", line):
            raise BadSettings(
                f"Line {number} of {where} has a special or invisible character in its name, or "
                "the file has an old or mixed encoding, as after PowerShell's >>. "
                "Type the line again, and save the file as UTF-8."
            )
    for name, value in values.items():
        if not value or name.upper() not in NAMES:
            continue
        unusable = f"{name} in {where} is not usable"
        if value not in text:
            raise BadSettings(f"{unusable}: in quotes, a backslash is an escape. Leave them out.")
        if any(unicodedata.category(each) in ("Cc", "Cf") for each in value.strip()):
            raise BadSettings(f"{unusable}: it has an invisible character. Type it again.")


def _misspelt(
    given: Mapping[str, str], where: str, aliases: Mapping[str, str], likeness: float
) -> list[str]:
    warnings = []
    for name in sorted(given.keys() - NAMES):
        close = difflib.get_close_matches(name.upper(), NAMES, 1, likeness)
        if meant := aliases.get(name) or (close and close[0]):
            warnings.append(f"{name} in {where} is not a setting. Did you mean {meant}?")
    return warnings


def _address(url: str, *schemes: str) -> str:
    if not re.fullmatch(rf"({'|'.join(schemes)})://[^\s/]+\S*", url):
        raise ValueError(f"it must be an address that starts with {schemes[0]}://")
    return url
