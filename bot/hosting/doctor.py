"""`shipbot doctor`: finds what would stop the bot, and changes nothing."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from typing import NamedTuple

import discord

from bot.client import ShipBot
from bot.hosting.connection import (
    NO_TOKEN,
    PORTAL,
    WRONG_TOKEN,
    CannotConnect,
    check_gateway,
    choose_api,
    explaining_failures,
)
from bot.platform import fresh_start, internals
from bot.platform.emoji import STANDARD, uploaded_dice
from bot.platform.permissions import PERMISSIONS
from bot.platform.registration import KEEP_OR_REPLACE, invite_link, lacks_user_install
from bot.settings import BadSettings, load_settings
from data import migrations
from data.engine.sqlite import SQLite
from data.errors import Unusable
from data.store import Store

OK, NOTE, FAILED = "ok", "note", "FAILED"


class Finding(NamedTuple):
    verdict: str
    subject: str
    words: str


class ReadOnlyBot(ShipBot):
    """Logs in without taking the database, uploading or registering anything."""

    async def setup_hook(self) -> None:
        await self.load_commands()


async def examine() -> AsyncIterator[Finding]:
    """Check each thing that a start needs, in order."""
    try:
        settings, warnings = load_settings()
    except BadSettings as error:
        yield Finding(FAILED, "settings", f"{error} Mend it in .env or the environment.")
        return
    yield Finding(NOTE if warnings else OK, "settings", " ".join(warnings) or "all usable")

    if settings.health_port:
        yield await _health_port(settings.health_host, settings.health_port)

    current = no_file = False
    try:
        async with Store(settings.database_url) as store:
            revision = await store.database.check(to_write=True, thorough=True)
            current, name = revision == migrations.head(), store.database.backend.name
            no_file = not revision and isinstance(store.database.backend, SQLite)
        todo = "" if current else " (`shipbot run` will upgrade it)" if revision else " (none yet)"
        yield Finding(OK, "database", name + todo)
    except Unusable as error:
        yield Finding(FAILED, "database", str(error))

    if settings.discord_token is None:
        yield Finding(FAILED, "token", NO_TOKEN)
        return
    choose_api(settings)
    async with ReadOnlyBot(settings) as bot:
        try:
            with explaining_failures(settings):
                await bot.login(settings.discord_token)
                if no_file:
                    yield await _new_file(bot)
                async for finding in _application(bot, has_notes=current):
                    yield finding
        except CannotConnect as error:
            yield Finding(FAILED, "token" if str(error) == WRONG_TOKEN else "discord", str(error))


async def _new_file(bot: ShipBot) -> Finding:
    settings, path = bot.settings, bot.services.store.database.backend.name
    try:
        code = await fresh_start.code_needed(
            bot, settings.dev_guild_id, path, settings.start_afresh
        )
    except Unusable as error:
        return Finding(FAILED, "data", str(error))
    if code:
        return Finding(NOTE, "data", "With START_AFRESH, the next start makes an empty database.")
    return Finding(OK, "data", "none is missing, and `shipbot run` will make the database")


async def _health_port(host: str, port: int) -> Finding:
    try:
        (await asyncio.get_running_loop().create_server(asyncio.Protocol, host, port)).close()
    except OSError as error:
        mend = "Unless the bot is running, change HEALTH_PORT or HEALTH_HOST."
        return Finding(NOTE, "health port", f"{error.strerror}. {mend}")
    return Finding(OK, "health port", f"{host}:{port} is free")


async def _application(bot: ShipBot, *, has_notes: bool) -> AsyncIterator[Finding]:
    application = bot.application
    assert application is not None
    yield Finding(OK, "token", f"logs in as {bot.user}")
    if application.interactions_endpoint_url:
        mend = f"At {PORTAL}, clear General Information > Interactions Endpoint URL."
        yield Finding(FAILED, "application", f"Discord sends presses elsewhere. {mend}")
    if application.bot_require_code_grant:
        mend = f"At {PORTAL}, turn off Bot > Requires OAuth2 Code Grant."
        yield Finding(FAILED, "application", f"The invite link cannot work. {mend}")
    for finding in _installation(application):
        yield finding

    async for finding in _commands(bot, has_notes=has_notes):
        yield finding
    missing = STANDARD.keys() - (await uploaded_dice(bot)).keys()
    if missing:
        yield Finding(NOTE, "emoji", f"{len(missing)} missing. `shipbot run` uploads them.")
    else:
        yield Finding(OK, "emoji", f"all {len(STANDARD)} uploaded")
    gateway = bot.settings.discord_gateway_url or (await internals.gateway_advice(bot))[1]
    await check_gateway(bot.settings, gateway)
    proxy = bot.settings.proxy
    yield Finding(OK, "gateway", f"answers through {proxy.address}" if proxy else "answers")
    yield Finding(OK, "invite link", invite_link(application.id))


async def _commands(bot: ShipBot, *, has_notes: bool) -> AsyncIterator[Finding]:
    registration = bot.registration()
    others = await registration.in_the_way()
    if others and bot.settings.replace_commands:
        yield Finding(NOTE, "commands", f"{others} With REPLACE_COMMANDS, a start deletes them.")
    elif others:
        yield Finding(FAILED, "commands", f"{others} {KEEP_OR_REPLACE}")
    elif has_notes and await registration.is_current():
        yield Finding(OK, "commands", "registered and up to date")
    else:
        yield Finding(NOTE, "commands", "missing or outdated. `shipbot run` registers them.")
    if overlap := await registration.overlap():
        yield Finding(NOTE, "commands", overlap)


def _installation(application: discord.AppInfo) -> Iterator[Finding]:
    """What is amiss on the portal's Installation page."""
    if lacks_user_install(application):
        mend = f"At {PORTAL}, tick Installation > User Install, and restart the bot."
        yield Finding(NOTE, "application", f"Members cannot add the app for themselves. {mend}")
    for_servers = application.guild_integration_config
    if for_servers is None:
        if application.user_integration_config:
            mend = f"At {PORTAL}, tick Installation > Guild Install."
            yield Finding(FAILED, "application", f"No server can add the bot. {mend}")
        return
    defaults = for_servers.oauth2_install_params
    where = f"At {PORTAL}, under Installation > Default Install Settings > Guild Install,"
    if defaults is None or "bot" not in defaults.scopes:
        fault = "Discord's Add App button would add the commands without the bot."
        yield Finding(NOTE, "application", f"{fault} {where} add the scope bot.")
    elif not (defaults.permissions.administrator or defaults.permissions >= PERMISSIONS):
        fault = "Discord's Add App button would not ask for all of the bot's permissions."
        yield Finding(NOTE, "application", f"{fault} {where} tick those in docs/setup.md.")
