"""Turns what a URL says about TLS, in any driver's words, into options for asyncpg."""

import os
import re
import ssl
from collections.abc import Mapping, Sequence
from pathlib import Path

from data.engine.defaults import VARIABLES, in_home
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
    # The driver has no channel binding. A checked certificate and name prove the server as well.
    "channelbinding": {"disable": None, "prefer": None, "require": "verify-full"},
    "gssencmode": dict.fromkeys(("disable", "allow", "prefer")),
    "sslcertmode": {"allow": None},
    "sslsni": dict.fromkeys(YES),
    "sslcompression": dict.fromkeys(YES + NO),
}
PASSED_ON = (
    *("sslrootcert", "sslcert", "sslkey", "sslpassword", "sslcrl", "sslnegotiation"),
    *("ssl_min_protocol_version", "ssl_max_protocol_version"),
)
DEFAULT_FILES = {
    "sslrootcert": "root.crt",
    "sslcrl": "root.crl",
    "sslcert": "postgresql.crt",
    "sslkey": "postgresql.key",
}


def is_about_tls(name: str) -> bool:
    """Generous, so that a misspelt `sslmode` is refused and not ignored."""
    signs = r"ssl|tls|cert|crypt|secure|unauthorized|require|verif|bind|gssenc|^s+l*mode"
    return _plain(name) in ASKS or bool(re.search(signs, _plain(name)))


def tls_options(given: Mapping[str, Sequence[str]], defaults: Mapping[str, str]) -> dict[str, str]:
    """Where options disagree, the strictest counts. One that cannot be honoured is refused.

    A default counts unless the same option is given.
    """
    named = set(map(_plain, given))
    unsaid = {name: [value] for name, value in defaults.items() if _plain(name) not in named}
    options, said = {}, set()
    for name, values in {**unsaid, **given}.items():
        if name.lower() in PASSED_ON:
            options[name.lower()] = values[-1]
        elif is_about_tls(name):
            if any(_plain(value) not in ASKS.get(_plain(name), ()) for value in values):
                raise _cannot_honour(name, in_url=name in given)
            said |= {(_plain(name), _plain(value)) for value in values}
    asked = [mode for name, value in said if (mode := ASKS[name][value])]
    trusting = any(re.search("nonvalidating|acceptinvalid", value) for _, value in said)
    if any(("ssl", yes) in said for yes in YES) and not trusting and "sslmode" not in named:
        asked.append("verify-full")  # as other drivers take for granted
    if "sslcert" in named and "sslrootcert" not in named and _names_the_authority(options):
        options["sslrootcert"] = options.pop("sslcert")
        asked.append("require")
    if options.get("sslrootcert") == "system":
        asked.append("verify-full")
    if asked:
        options["sslmode"] = max(asked, key=MODES.index)
    if options.get("sslmode") == "verify-full" and not _file(options, "sslrootcert"):
        options["sslrootcert"] = "system"
    if ("channelbinding", "require") in said:
        options["channel_binding"] = "require"
    return options


def system_context(options: Mapping[str, str]) -> ssl.SSLContext:
    """For `sslrootcert=system`, as the driver can only trust one file, and no folder or store."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # which checks the certificate and the name
    context.load_default_certs()
    context.set_alpn_protocols(["postgresql"])
    if revoked := _file(options, "sslcrl"):
        context.load_verify_locations(revoked)
        context.verify_flags |= ssl.VERIFY_CRL_CHECK_CHAIN
    if certificate := _file(options, "sslcert"):
        password = options.get("sslpassword", "")
        context.load_cert_chain(certificate, _file(options, "sslkey"), lambda: password)
    for limit in ("min", "max"):
        if version := options.get(f"ssl_{limit}_protocol_version"):
            setattr(context, f"{limit}imum_version", ssl.TLSVersion[version.replace(".", "_")])
    return context


def _cannot_honour(name: str, *, in_url: bool) -> Unusable:
    """Only an option of libpq's is named, as any other may be part of a password."""
    variable = next((each for each, option in VARIABLES.items() if option == name), None)
    where = "the database URL" if in_url else f"{variable or 'a variable'} or the service file"
    return Unusable(
        f"The bot cannot honour {name if variable else 'an option about TLS'} as {where} has it. "
        f"For TLS, use sslmode ({', '.join(MODES)}), with sslrootcert, sslcert and sslkey if you "
        "need them."
    )


def _names_the_authority(options: Mapping[str, str]) -> bool:
    """Prisma's `sslcert` is the server's certificate. A client's would come with a key."""
    if "sslcert" not in options or _file(options, "sslkey"):
        return False
    try:
        return b"PRIVATE KEY" not in Path(options["sslcert"]).read_bytes()
    except (OSError, ValueError):
        raise Unusable("Cannot read the file that sslcert names in the database URL.") from None


def _file(options: Mapping[str, str], name: str) -> str | None:
    """The file that an option names, or else the one that libpq finds by itself."""
    default = in_home(f".postgresql/{DEFAULT_FILES[name]}")
    return options.get(name) or (default if os.access(default, os.F_OK) else None)


def _plain(word: str) -> str:
    return re.sub(r"[\W_]", "", word.lower())
