"""Parses a database URL, with messages that never repeat any of it."""

import re
from urllib.parse import quote

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from data.errors import Unusable

EXPECTED = (
    "A database URL must look like sqlite:///path/to/file.db or "
    "postgresql://user:password@host/database."
)
ESCAPES = "In a password or an option, write @ as %40, ? as %3F, & as %26, # as %23 and % as %25."
PASSWORD_OPTIONS = ("password", "sslpassword")
MAY_HOLD_AT = ("user", "host", "application_name", "options", "passfile", "password", r"ssl\w+")
POSTGRES_SCHEME = r"(?i)^(jdbc:)?(postgres(ql)?|postgis|pgsql|psql|pg)(\+\w+)?:"
PASSWORD_OPTION = r"(password|passwd|pwd)\s*="
TOKEN = r"[\w-]{20,}\.[\w-]{5,7}\.[\w-]{20,}"


def parse_url(text: str) -> URL:
    """Every spelling of PostgreSQL's scheme becomes `postgresql`."""
    text = re.sub(POSTGRES_SCHEME, "postgresql:", text)
    try:
        url = make_url(text)
        if url.port is not None and not 0 < url.port < 2**16:
            raise ValueError
    except ArgumentError:
        raise Unusable(EXPECTED) from None
    except ValueError:
        raise Unusable(
            "The port in a database URL must be one number. For several hosts, write "
            f"postgresql://user:password@/database?host=a:5432,b:5433. {ESCAPES}"
        ) from None
    if url.drivername == "postgresql":
        _refuse_doubt(url, text)
    return url


def _refuse_doubt(url: URL, text: str) -> None:
    """Refuse a URL that can be split in two ways, as the wrong one shows a password as a name."""
    if url.username is None:
        stray_at = "@" in re.sub(rf"[?&]({'|'.join(MAY_HOLD_AT)})=[^&]*", "", text)
    else:
        stray_at = bool(re.search(r"\?.*@|://[^:]*:[^@]*@.*@|@.*/.*@", text, re.DOTALL))
    if stray_at:
        raise Unusable(f"It is unclear where the password in the database URL ends. {ESCAPES}")
    parts = [url.username or "", url.host or "", url.database or ""]
    for name, values in url.normalized_query.items():
        parts += () if name.lower() in PASSWORD_OPTIONS else values
    if any(re.search(rf"(?i){PASSWORD_OPTION}|ssl\w*=|://", part) for part in parts):
        raise Unusable("In a database URL, put ? before the first option and & between options.")


def may_hold_secret(text: str) -> bool:
    """Whether what was given as a file or an argument is more like a database URL or a token."""
    without_drive = re.sub(r"^[A-Za-z]:[\\/]", "", text)
    signs = rf"{POSTGRES_SCHEME}|:.*@|\w\w://|{PASSWORD_OPTION}|{TOKEN}"
    return bool(re.search(signs, without_drive, re.DOTALL))


def secrets_in(text: str) -> list[str]:
    """The URL's passwords, plain and escaped, and first the URL itself if it has any."""
    url = parse_url(text)
    options = [
        value
        for name, values in url.normalized_query.items()
        if name.lower() in PASSWORD_OPTIONS
        for value in values
    ]
    passwords = filter(None, (url.password, *options))
    forms = [
        form
        for password in passwords
        for form in (quote(password, safe="", errors="replace"), password)
    ]
    return [text, *forms] if forms else []
