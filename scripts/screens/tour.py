"""A fresh server for a scene to play in. Nothing here depends on the bot's wording."""

from collections.abc import AsyncIterator
from contextlib import AbstractContextManager, aclosing, asynccontextmanager
from typing import Any, NamedTuple
from unittest.mock import patch

import discord
import simcord.interactions
from playwright.async_api import Page
from simcord import ChannelHandle, MemberActor
from simcord.results import InteractionResult, ResponseMessage

from bot.demo import DemoServer, demo_server, text_of, walk
from bot.i18n import closest_language
from bot.rules import Faces
from bot.rules.dice import fair_draw
from bot.tables.time_limits import TimeLimits
from cogs.delivery import pacer
from scripts.screens.album import Album
from scripts.screens.camera import Camera
from tests.support.world import BUST, LoadedDice, cargo

MOST = 520


class Studio(NamedTuple):
    page: Page
    album: Album


class TourDice(LoadedDice):  # type: ignore[misc]
    """Loaded, until a scene that shows Verify asks for fair ones."""

    fair = False

    def __call__(self, *arguments: Any) -> Faces:
        faces: Faces = (fair_draw if self.fair else super().__call__)(*arguments)
        return faces


class Tour:
    """Anne, who is an admin, acts unless `by` names someone else."""

    def __init__(
        self, server: DemoServer, dice: TourDice, studio: Studio | None, locale: str
    ) -> None:
        self.env, self.channel, self.anne, self.ben = server
        self.members = [self.anne, self.ben]
        self.cleo, self.dev, self.emre = map(self.member, ("Cleo", "Dev", "Emre"))
        self.us = simcord.UserHandle(self.env, self.env.backend.bot_user)
        self.dice = dice
        self.language = closest_language(locale)
        self._album = studio and studio.album
        self._camera = studio and Camera(studio.page, self.env, self.members, locale)
        self._readers: dict[int, MemberActor] = {}

    async def shoot(self, name: str, message: ResponseMessage, most: int = MOST) -> None:
        """Photograph a message as it stands, which may be `most` pixels tall."""
        if self._camera and self._album:
            viewer, channel = self._readers.get(message.id, self.anne), message.channel_id
            png = await self._camera.photograph(self._channel(channel), message.id, viewer)
            self._album.add(name, png, most)

    def member(self, name: str, **options: Any) -> MemberActor:
        self.members.append(self.env.guild.add_member(self.env.create_user(name), **options))
        return self.members[-1]

    async def slash(
        self,
        command: str,
        by: MemberActor | None = None,
        channel: ChannelHandle | None = None,
        **options: Any,
    ) -> ResponseMessage:
        by = by or self.anne
        return self._answer(by, await by.slash(channel or self.channel, command, **options))

    async def press(
        self, message: ResponseMessage, action: str, by: MemberActor | None = None
    ) -> ResponseMessage:
        """Press the first button with this action, to which `:arguments` may be added."""
        by = by or self._readers.get(message.id, self.anne)
        return self._answer(by, await by.click(message, custom_id=_id(message, action)))

    async def more(
        self, board: ResponseMessage, action: str, by: MemberActor | None = None
    ) -> ResponseMessage:
        """Press a button on a board's More panel."""
        return await self.press(await self.press(board, "more", by), action)

    async def pick(
        self, message: ResponseMessage, action: str, *values: Any, by: MemberActor | None = None
    ) -> ResponseMessage:
        by = by or self._readers.get(message.id, self.anne)
        return self._answer(by, await by.select(message, values, custom_id=_id(message, action)))

    async def admin_page(self, key: str) -> ResponseMessage:
        return await self.pick(await self.slash("shipadmin"), "admin_page", key)

    async def ask_to_void(self, place: int = 0) -> ResponseMessage:
        """The question on the match at this place in the admin's list."""
        picker = await self.press(await self.admin_page("tidying"), "admin_void")
        options = next(part["options"] for part in walk(picker.components) if "options" in part)
        return await self.pick(picker, "admin_void_pick", options[place]["value"])

    def offers(self, message: ResponseMessage, action: str) -> bool:
        return bool(_ids(message, action))

    def mover(self, board: ResponseMessage) -> MemberActor:
        """The member whom the board mentions, or Anne if it mentions nobody."""
        words = text_of(board.components)
        return next((member for member in self.members if member.mention in words), self.anne)

    async def move(self, board: ResponseMessage, action: str, *faces: int) -> ResponseMessage:
        """Press as the mover. Any faces given are the next that fall."""
        if action in ("roll", "quick") and not self.offers(board, action):
            await self.more(board, "quick_switch", self.mover(board))
        if faces:
            self.dice.queued.appendleft(faces)
        return await self.press(board, action, self.mover(board))

    async def turns(self, board: ResponseMessage, *scores: int) -> None:
        """Play a whole turn for each score. A score of 0 is a bust."""
        for score in scores:
            for faces in [cargo(score)] if score else BUST:
                await self.move(board, "roll", *faces)
            if score:
                await self.move(board, "keep")

    async def play_out(self, board: ResponseMessage) -> None:
        while action := next((a for a in ("keep", "roll", "quick") if self.offers(board, a)), None):
            await self.move(board, action)

    async def wait(self, seconds: float) -> None:
        await self.env.advance_time(seconds)

    def latest(self, channel: ChannelHandle | None = None) -> ResponseMessage:
        return self.posts(channel)[-1]

    def posts(self, channel: ChannelHandle | None = None) -> list[ResponseMessage]:
        """The public messages, oldest first."""
        messages = self.env.backend.messages[(channel or self.channel).id].values()
        return [ResponseMessage(self.env, each) for each in messages if not each.is_ephemeral]

    def board_in(self, thread: ChannelHandle) -> ResponseMessage:
        """A thread's first message."""
        return ResponseMessage(self.env, next(iter(self.env.backend.messages[thread.id].values())))

    def threads(self) -> list[ChannelHandle]:
        """Oldest first."""
        channels = self.env.backend.channels.values()
        return [self._channel(channel.id) for channel in channels if channel.is_thread]

    async def aclose(self) -> None:
        if self._camera:
            await self._camera.close()

    def _channel(self, id: int) -> ChannelHandle:
        return ChannelHandle(self.env, self.env.guild, self.env.backend.get_channel(id))

    def _answer(self, member: MemberActor, result: InteractionResult) -> ResponseMessage:
        message = result.followups[-1] if result.followups else result.response
        if message is None:
            raise LookupError(f"The bot showed {member.name} nothing")
        if message.ephemeral:
            self._readers[message.id] = member
        return message


@asynccontextmanager
async def fresh_tour(language: str, studio: Studio | None = None) -> AsyncIterator[Tour]:
    """With no studio, a scene is played and nothing is photographed."""
    locale = next(each.value for each in discord.Locale if closest_language(each.value) == language)
    dice = TourDice()
    # SimCord has no rate limits, and cannot move time on while a post queues behind another.
    with _clients_set_to(locale), patch.object(pacer, "INTERVAL", 0):
        async with (
            demo_server(TimeLimits(), dice) as server,
            aclosing(Tour(server, dice, studio, locale)) as tour,
        ):
            yield tour


def _clients_set_to(locale: str) -> AbstractContextManager[object]:
    """SimCord has no setting for the locale of an interaction."""
    in_english = simcord.interactions.base_payload

    def localised(*arguments: Any, **options: Any) -> object:
        record, payload = in_english(*arguments, **options)
        return record, payload | {"locale": locale}

    return patch.object(simcord.interactions, "base_payload", localised)


def _ids(message: ResponseMessage, action: str = "") -> list[str]:
    start = f"ship:{action}:" if action else "ship:"
    ids = (
        part.get("custom_id", "") for part in walk(message.components) if not part.get("disabled")
    )
    return [id for id in ids if f"{id}:".startswith(start)]


def _id(message: ResponseMessage, action: str) -> str:
    if ids := _ids(message, action):
        return ids[0]
    raise LookupError(f"No {action} among {_ids(message)} under:\n{text_of(message.components)}")
