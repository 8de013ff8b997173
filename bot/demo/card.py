"""The card of ways to play. Its buttons type a command for the visitor."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import NamedTuple

import discord
import simcord
from discord import ButtonStyle, ui

from bot.demo.members import SimulatedMembers
from bot.demo.reading import id_of
from bot.tables.tables import Tables

HEADING = "### 🎲 Ways to play\nBen, Cleo and Dev join whatever you open."
FOOTNOTE = (
    "-# A duel, a table or a tournament gives up any live match that you are playing with them. "
    "You can also type `/` below."
)

Act = Callable[[], Awaitable[object]]


class Way(NamedTuple):
    label: str
    act: Act


class Card:
    def __init__(
        self,
        env: simcord.Env,
        channel: simcord.ChannelHandle,
        visitor: simcord.MemberActor,
        others: SimulatedMembers,
        tables: Tables,
        welcome_id: int,
    ) -> None:
        self._env, self._channel, self._visitor, self._others = env, channel, visitor, others
        self._tables, self._welcome_id = tables, welcome_id
        self._picked: list[Act] = []
        self._view = self._draw()
        self._message_id = 0

    async def post(self) -> None:
        """Bring the card to the foot of the channel."""
        if self._message_id in self._env.backend.messages[self._channel.id]:
            self._env.backend.delete_message(self._channel.id, self._message_id)
        channel = self._env.bot.get_partial_messageable(self._channel.id)
        self._message_id = (await channel.send(view=self._view)).id
        await self._env.settle()

    async def set_up(self) -> None:
        """Press the welcome's button, however far up that is by now."""
        await self._press_through(self._welcome_id, "setup")

    def _draw(self) -> ui.LayoutView:
        ben, cleo, _ = self._others.by_id.values()
        shipbot = simcord.UserHandle(self._env, self._env.backend.bot_user)
        typed = partial(partial, self._visitor.slash, self._channel)
        in_channel = partial(partial, self._take_channel)
        play = partial(self._row, ButtonStyle.primary)
        look = partial(self._row, ButtonStyle.secondary)
        parts: list[ui.Item[ui.LayoutView]] = [
            ui.TextDisplay(HEADING),
            play(
                Way("The computer", typed("challenge", opponent=shipbot)),
                Way("A duel", in_channel("challenge", opponent=ben)),
            ),
            play(
                # With no option, /ship would bring back a match against the computer.
                Way("A table of four", in_channel("ship", format="single")),
                Way("All hands", typed("allhands")),
            ),
            play(
                Way("Daily voyage", typed("daily")),
                Way("Tournament", in_channel("tournament", format="single")),
            ),
            play(Way("A day a turn", typed("challenge", opponent=cleo, pace="day"))),
            ui.Separator(),
            look(Way("Leaderboard", typed("leaderboard")), Way("My stats", typed("stats"))),
            look(Way("How to play", typed("rules")), Way("Admin panel", typed("shipadmin"))),
            ui.TextDisplay(FOOTNOTE),
        ]
        return ui.LayoutView(timeout=None).add_item(ui.Container(*parts))

    async def answer(self) -> bool:
        """Do what was picked, if anything. SimCord lets nobody act during the press itself."""
        if picked := bool(self._picked):
            await self._picked.pop()()
        return picked

    def _row(self, style: ButtonStyle, *ways: Way) -> ui.ActionRow[ui.LayoutView]:
        return ui.ActionRow(*(_Button(way, style, self._picked.append) for way in ways))

    async def _take_channel(self, command: str, **options: object) -> None:
        """Type a command that needs the channel, which has room for one table."""
        await self._others.catch_up()
        while session := self._tables.at(self._channel.id):
            table = session.table
            if table.ending or not table.has_in_play(self._visitor.id):
                break
            way_out = ("more", "give_up", "concede") if table.match else ("leave",)
            if not await self._press_through(table.message_id or 0, *way_out):
                break
            await self._others.catch_up()
        await self._visitor.slash(self._channel, command, **options)

    async def _press_through(self, message_id: int, *actions: str) -> bool:
        """Press each button on the answer to the last. Return whether they were all there."""
        for action in actions:
            message = self._env.backend.messages[self._channel.id].get(message_id)
            if not (message and (id := id_of(action, message.components))):
                return False
            shown = simcord.ResponseMessage(self._env, message)
            answer = (await self._visitor.click(shown, custom_id=id)).response
            message_id = answer.id if answer else message_id
        return True


class _Button(ui.Button[ui.LayoutView]):
    def __init__(self, way: Way, style: ButtonStyle, pick: Callable[[Act], None]) -> None:
        super().__init__(label=way.label, style=style)
        self._pick = partial(pick, way.act)

    async def callback(self, interaction: discord.Interaction) -> None:
        await interaction.response.defer()
        self._pick()
