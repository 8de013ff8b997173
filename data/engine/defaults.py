"""What libpq takes from a service file and the environment, where a URL says nothing."""

import configparser
import os

from data.errors import Unusable

# Those that bear on where a connection goes or how safe it is. The driver reads the others.
VARIABLES = {
    "PG" + option.replace("_", "").upper(): option
    for option in (
        *("host", "hostaddr", "channel_binding", "require_auth", "requirepeer", "gssencmode"),
        *("sslmode", "requiressl", "sslrootcert", "sslcert", "sslkey", "sslcertmode", "sslsni"),
        *("sslcrl", "sslcrldir", "ssl_min_protocol_version", "ssl_max_protocol_version"),
    )
}


def from_environment() -> dict[str, str]:
    return {option: value for name, option in VARIABLES.items() if (value := os.environ.get(name))}


def from_service(name: str | None) -> dict[str, str]:
    """The driver's own reader leaves out, in silence, each option that it does not know."""
    if not (name := name or os.environ.get("PGSERVICE")):
        return {}
    file = os.environ.get("PGSERVICEFILE") or in_home(".pg_service.conf")
    services = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        services.read(file, "utf-8")
        return dict(services[name])
    except (configparser.Error, KeyError, ValueError):
        raise Unusable(
            f"Cannot read the service that the database URL or PGSERVICE names from {file}."
        ) from None


def in_home(file: str) -> str:
    return os.path.expanduser(f"~/{file}")  # noqa: PTH111 (there may be no home)
