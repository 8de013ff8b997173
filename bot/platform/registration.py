"""Tells Discord about the commands, learns their ids, and makes the invite link."""

import hashlib
import json
import logging
from contextlib import suppress
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot.i18n import ENGLISH, catalogue, closest_language
from bot.platform import internals
from bot.platform.mentions import learn_commands
from bot.platform.permissions import PERMISSIONS
from data.store import Store

log = logging.getLogger(__name__)

_Location = app_commands.TranslationContextLocation
TRANSLATED = (_Location.command_description, _Location.parameter_description, _Location.choice_name)
GAME = "Ship, Captain, Crew"  # every release has named it in the description of /ship
SLASH = discord.AppCommandType.chat_input
KEEP_OR_REPLACE = (
    "Registering the game's commands would delete them, so the bot will not start. "
    "Use the token of a new application, or set REPLACE_COMMANDS=true to delete them."
)


class ForeignCommands(Exception):
    """Registering would delete another program's commands. The message names them."""


class Translator(app_commands.Translator):
    """Translates descriptions and choices. Names stay, so `/ship` is `/ship` everywhere."""

    async def translate(
        self,
        string: app_commands.locale_str,
        locale: discord.Locale,
        context: app_commands.TranslationContextTypes,
    ) -> str | None:
        language = closest_language(locale.value)
        if language == ENGLISH or context.location not in TRANSLATED:
            return None
        return catalogue(language).gettext(string.message)


def invite_link(application_id: int) -> str:
    return discord.utils.oauth_url(application_id, permissions=PERMISSIONS)


def roles_link(application_id: int, guild_id: int) -> str:
    """The invite for one server, with Manage Roles. It replaces the bot's permissions there."""
    return discord.utils.oauth_url(
        application_id,
        permissions=PERMISSIONS | discord.Permissions(manage_roles=True),
        guild=discord.Object(guild_id),
        disable_guild_select=True,
    )


def lacks_user_install(application: discord.AppInfo) -> bool:
    return bool(application.guild_integration_config and not application.user_integration_config)


def names_the_game(command: app_commands.AppCommand) -> bool:
    return (command.type, command.name) == (SLASH, "ship") and GAME in command.description


def _listed(registered: list[app_commands.AppCommand]) -> str:
    names = (f"/{c.name}" if c.type is SLASH else f'"{c.name}" (in Apps)' for c in registered)
    return ", ".join(sorted(names))


class Registration:
    """The commands of one scope: everywhere, or one development server."""

    def __init__(self, bot: commands.AutoShardedBot, store: Store, guild_id: int | None) -> None:
        self._bot, self._tree = bot, bot.tree
        self._store = store
        self._guild = discord.Object(guild_id) if guild_id else None
        self._prefix = f"commands:{bot.application_id}:"
        self._note = f"{self._prefix}{guild_id or 'global'}"
        self._where = f"in the server {guild_id}" if guild_id else "globally"
        if bot.application and lacks_user_install(bot.application):
            self._leave_out_user_install()

    async def is_current(self) -> bool:
        """Whether the commands are unchanged since we sent them, and Discord still has them."""
        if await self._store.note(self._note) != await self._fingerprint():
            return False
        theirs = await self._fetch(self._guild)
        learn_commands(theirs)
        return len(theirs) == len(self._ours()) and not self._foreign(theirs)

    async def in_the_way(self) -> str | None:
        """Words that name the commands which registering would delete, if there are any."""
        theirs = await self._fetch(self._guild)
        learn_commands(theirs)  # they keep their ids, and a registration may have to wait
        if not (foreign := self._foreign(theirs)):
            return None
        return f"This application has other commands {self._where}: {_listed(foreign)}."

    async def refuse_others(self) -> None:
        if others := await self.in_the_way():
            raise ForeignCommands(f"{others} {KEEP_OR_REPLACE}")

    async def overlap(self) -> str | None:
        """Words about the global commands that the development server lists too, if any."""
        everywhere = await self._fetch(None) if self._guild else []
        if foreign := self._foreign(everywhere):
            return (
                f"This application has other commands globally: {_listed(foreign)}. "
                "They stay, and would stop a start without DEV_GUILD_ID."
            )
        if everywhere:
            return (
                "The commands are registered globally too, so the DEV_GUILD_ID server lists each "
                "twice. A start without DEV_GUILD_ID removes its copies."
            )
        return None

    async def update(self, *, replace: bool = False) -> None:
        """Register the commands here, and take them out of earlier development servers."""
        if not await self.is_current():
            if not replace:
                await self.refuse_others()
            elif others := await self.in_the_way():
                log.warning("%s Deleting them, as REPLACE_COMMANDS is set.", others)
            await self._store.set_note(self._note, "")  # a sync may land and go unanswered
            await self._sync()
            await self._store.set_note(self._note, await self._fingerprint())
            log.info("Registered the commands %s", self._where)
        for note in await self._store.note_keys(self._prefix):
            scope = note.removeprefix(self._prefix)
            if note != self._note and scope != "global":
                await self._withdraw(discord.Object(scope))
                await self._store.drop_note(note)
        if overlap := await self.overlap():
            log.warning("%s", overlap)

    async def _withdraw(self, guild: discord.Object) -> None:
        """Remove our commands from a server, and leave any others."""
        with suppress(discord.Forbidden, discord.NotFound):  # they left the server with the app
            theirs = await self._fetch(guild)
            if foreign := self._foreign(theirs):
                for command in theirs:
                    if command not in foreign:
                        await command.delete()
            else:
                await self._tree.sync(guild=guild)  # the tree holds none for it
            log.info("Removed the commands from the earlier DEV_GUILD_ID server %d", guild.id)

    async def _fetch(self, guild: discord.Object | None) -> list[app_commands.AppCommand]:
        """A scope's commands, but for an Entry Point, which is the app's Activity's and stays."""
        listed = await self._tree.fetch_commands(guild=guild)
        return [each for each in listed if each.type.value != internals.ENTRY_POINT]

    def _foreign(self, theirs: list[app_commands.AppCommand]) -> list[app_commands.AppCommand]:
        """Those that no release of ours registered, judged without the database, which may be new.

        Other bots have a /stats too, so our names count only beside a command that names the game.
        """
        ours = {(getattr(c, "type", SLASH), c.name) for c in self._ours()}
        if any(map(names_the_game, theirs)):
            return [c for c in theirs if (c.type, c.name) not in ours]
        return theirs

    async def _sync(self) -> None:
        # Discord refuses a list that leaves out the Entry Point, with error 50240.
        kept = [] if self._guild else await internals.entry_points(self._bot)
        payloads = await self._payloads() + kept
        listed = await internals.overwrite_commands(self._bot, self._guild, payloads)
        learn_commands(each for each in listed if each.type is SLASH)

    def _leave_out_user_install(self) -> None:
        """Discord refuses all the commands if one names an install that the app does not offer."""
        for command in self._ours():
            command.allowed_installs = app_commands.AppInstallationType(guild=True)
            command.allowed_contexts = command.allowed_contexts.merge(
                app_commands.AppCommandContext(private_channel=False)
            )

    def _ours(self) -> list[Any]:
        return list(self._tree.get_commands())

    async def _payloads(self) -> list[Any]:
        return [await c.get_translated_payload(self._tree, Translator()) for c in self._ours()]

    async def _fingerprint(self) -> str:
        payloads = await self._payloads()
        return hashlib.sha256(json.dumps(payloads, sort_keys=True).encode()).hexdigest()
