"""Turns what a URL says about TLS, in any driver's words, into options for asyncpg."""

import os
import re
import ssl
from collections.abc import Mapping, Sequence
from pathlib import Path

from data.errors import Unusable

MODES = ("disable", "allow", "prefer", "require", "verify-ca", "verify-full")  # weakest first
SPELLINGS = {mode.replace("-", ""): mode for mode in MODES} | {
    "disabled": "disable",
    "preferred": "prefer",
    "required": "require",
    "noverify": "require",
    "verifyidentity": "verify-full",
}
YES, NO = ("true", "1", "yes", "on"), ("false", "0", "no", "off")
# For each option, the mode that each of its values asks for. None asks for nothing.
ASKS: dict[str, Mapping[str, str | None]] = {
    "sslmode": SPELLINGS,
    "ssl": SPELLINGS | dict.fromkeys(YES, "require") | dict.fromkeys(NO, "disable"),
    "requiressl": dict.fromkeys(YES, "require") | dict.fromkeys(NO),
    "sslaccept": {"strict": "verify-full", "acceptinvalidcerts": None},
    "sslfactory": {
        "orgpostgresqlsslnonvalidatingfactory": None,
        "orgpostgresqlssllibpqfactory": None,
        "orgpostgresqlssldefaultjavasslfactory": "verify-full",
    },
    "channelbinding": dict.fromkeys(("disable", "prefer", "require")),
    "gssencmode": dict.fromkeys(("disable", "allow", "prefer")),
    "sslsni": dict.fromkeys(YES + NO),
    "sslcompression": dict.fromkeys(YES + NO),
}
PASSED_ON = (
    *("sslrootcert", "sslcert", "sslkey", "sslpassword", "sslcrl", "sslnegotiation"),
    *("ssl_min_protocol_version", "ssl_max_protocol_version"),
)


def is_about_tls(name: str) -> bool:
    """Generous, so that a misspelt `sslmode` is refused and not ignored."""
    signs = r"ssl|tls|cert|crypt|secure|unauthorized|require|^s+l*mode"
    return _plain(name) in ASKS or bool(re.search(signs, _plain(name)))


def tls_options(given: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """Where options disagree, the strictest counts. One that cannot be honoured is refused."""
    options, said = {}, set()
    for name, values in given.items():
        if name.lower() in PASSED_ON:
            options[name.lower()] = values[-1]
        else:
            said |= {(_plain(name), _plain(value)) for value in values}
    if any(value not in ASKS.get(name, ()) for name, value in said):
        raise Unusable(
            "The database URL has an option about TLS that the bot cannot honour. Use sslmode "
            f"({', '.join(MODES)}), with sslrootcert, sslcert and sslkey if you need them."
        )
    asked = [mode for name, value in said if (mode := ASKS[name][value])]
    if not any(name == "sslmode" for name, _ in said):
        asked += _implied(said)
    if _names_the_authority(options):
        options["sslrootcert"] = options.pop("sslcert")
        asked.append("require")
    if options.get("sslrootcert") == "system":
        asked.append("verify-full")
    if asked:
        options["sslmode"] = max(asked, key=MODES.index)
    if options.get("sslmode") == "verify-full" and not _configured("sslrootcert", "root.crt"):
        options.setdefault("sslrootcert", "system")
    if options.get("sslrootcert") == "system":
        options["sslrootcert"] = ssl.get_default_verify_paths().cafile or ""
    return options


def _implied(said: set[tuple[str, str]]) -> list[str]:
    """The modes that other drivers take for granted when there is no `sslmode`."""
    modes = [mode for mode in MODES if mode == os.environ.get("PGSSLMODE")]
    if ("channelbinding", "require") in said:
        modes.append("require")
    trusting = any(re.search("nonvalidating|acceptinvalid", value) for _, value in said)
    if any(("ssl", yes) in said for yes in YES) and not trusting:
        modes.append("verify-full")
    return modes


def _names_the_authority(options: Mapping[str, str]) -> bool:
    """Prisma's `sslcert` is the server's certificate. A client's would come with a key."""
    if options.keys() & {"sslcert", "sslkey", "sslrootcert"} != {"sslcert"}:
        return False
    try:
        has_key = b"PRIVATE KEY" in Path(options["sslcert"]).read_bytes()
    except (OSError, ValueError):
        raise Unusable("Cannot read the file that sslcert names in the database URL.") from None
    return not (has_key or _configured("sslkey", "postgresql.key"))


def _configured(option: str, file: str) -> bool:
    """Whether asyncpg finds this option's file by itself."""
    default = os.path.expanduser(f"~/.postgresql/{file}")  # noqa: PTH111 (there may be no home)
    return bool(os.environ.get(f"PG{option.upper()}")) or os.access(default, os.F_OK)


def _plain(word: str) -> str:
    return re.sub(r"[\W_]", "", word.lower())
