"""Sets up logging, with the token and database passwords kept out of it."""

import logging
import sys

from bot.settings import Settings


class Redacting(logging.Formatter):
    """The last line of defence: no message or traceback can carry a secret into the log."""

    def __init__(self, secrets: list[str]) -> None:
        super().__init__("%(asctime)s %(levelname)-7s %(name)s: %(message)s", "%Y-%m-%d %H:%M:%S")
        self._secrets = secrets

    def format(self, record: logging.LogRecord) -> str:
        line = super().format(record)
        for secret in self._secrets:
            line = line.replace(secret, "[secret]")
        return line


def hide_secrets(*urls: str, token: str | None = None, password: str = "") -> None:
    """Log warnings and any crash's traceback, without these secrets or the URLs' passwords."""
    from data.engine.url import secrets_in  # slow to load, and not every command logs

    secrets = [token] if token else []
    secrets += [password] if password else []
    secrets += [secret for url in urls for secret in secrets_in(url)]
    handler = logging.StreamHandler()
    handler.setFormatter(Redacting(secrets))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    sys.excepthook = lambda *crash: logging.critical("Stopped by a fault", exc_info=crash)


def hide_secrets_in(settings: Settings) -> None:
    url, proxy = settings.database_url, settings.proxy
    hide_secrets(url, token=settings.discord_token, password=proxy.password if proxy else "")


def start_logging(settings: Settings) -> None:
    hide_secrets_in(settings)
    for ours in ("bot", "cogs", "data"):
        logging.getLogger(ours).setLevel(settings.log_level)
    if settings.log_level == "DEBUG":  # the library's own DEBUG would log interaction tokens
        logging.getLogger("discord").setLevel(logging.INFO)
