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
PASSWORD_OPTIONS = ("password", "sslpassword")


def parse_url(text: str) -> URL:
    try:
        url = make_url(text)
    except ArgumentError:
        raise Unusable(EXPECTED) from None
    except ValueError:
        raise Unusable(
            "The port in a database URL must be one number. In a password, write @ as %40. "
            "For several hosts, write postgresql://user:password@/database?host=a:5432,b:5433."
        ) from None
    # Such a URL can be split in two ways, and the wrong one shows a password as the host.
    if url.username is not None and re.search(r"\?.*@|://[^:]*:[^@]*@.*@", text):
        raise Unusable(
            "It is unclear where the password in the database URL ends. "
            "In a password or an option, write @ as %40 and ? as %3F."
        )
    return url


def secrets_in(text: str) -> list[str]:
    """The URL's passwords, plain and escaped, and first the URL itself if it has any."""
    url = parse_url(text)
    options = [value for name in PASSWORD_OPTIONS for value in url.normalized_query.get(name, ())]
    passwords = filter(None, (url.password, *options))
    forms = [form for password in passwords for form in (quote(password, safe=""), password)]
    return [text, *forms] if forms else []
