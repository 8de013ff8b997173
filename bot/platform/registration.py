"""Tells Discord about the commands, learns their ids, and makes the invite link."""

import hashlib
import json
import logging
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands

from bot.i18n import ENGLISH, catalogue, closest_language
from bot.platform.mentions import learn_commands
from bot.platform.permissions import PERMISSIONS
from data.store import Store

log = logging.getLogger(__name__)

_Location = app_commands.TranslationContextLocation
TRANSLATED = (_Location.command_description, _Location.parameter_description, _Location.choice_name)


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


def lacks_user_install(application: discord.AppInfo) -> bool:
    return bool(application.guild_integration_config and not application.user_integration_config)


class Registration:
    """The commands of one scope: everywhere, or one development server."""

    def __init__(self, bot: commands.AutoShardedBot, store: Store, guild_id: int | None) -> None:
        self._tree = bot.tree
        self._store = store
        self._guild = discord.Object(guild_id) if guild_id else None
        self._note = f"commands:{bot.application_id}:{guild_id or 'global'}"
        if bot.application and lacks_user_install(bot.application):
            self._leave_out_user_install()

    async def is_current(self) -> bool:
        """Whether the commands are unchanged since we sent them, and Discord still has them."""
        if await self._store.note(self._note) != await self._fingerprint():
            return False
        theirs = await self._tree.fetch_commands(guild=self._guild)
        learn_commands(theirs)
        return {c.name for c in theirs} == {c.name for c in self._ours()}

    async def update(self) -> None:
        if await self.is_current():
            return
        await self._sync()
        await self._store.set_note(self._note, await self._fingerprint())
        log.info(
            "Registered the commands %s", f"in {self._guild.id}" if self._guild else "globally"
        )

    async def _sync(self) -> None:
        if self._guild:
            self._tree.copy_global_to(guild=self._guild)
        try:
            learn_commands(await self._tree.sync(guild=self._guild))
        finally:
            if self._guild:  # copies would outlast a reload, and the tree falls back to the globals
                self._tree.clear_commands(guild=self._guild)

    def _leave_out_user_install(self) -> None:
        """Discord refuses all the commands if one names an install that the app does not offer."""
        for command in self._ours():
            command.allowed_installs = app_commands.AppInstallationType(guild=True)
            command.allowed_contexts = command.allowed_contexts.merge(
                app_commands.AppCommandContext(private_channel=False)
            )

    def _ours(self) -> list[Any]:
        return list(self._tree.get_commands())

    async def _fingerprint(self) -> str:
        payloads = [await c.get_translated_payload(self._tree, Translator()) for c in self._ours()]
        return hashlib.sha256(json.dumps(payloads, sort_keys=True).encode()).hexdigest()
