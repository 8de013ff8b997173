"""The card that the demo opens on. Its buttons type a command for the visitor."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import NamedTuple

import discord
import simcord
from discord import ButtonStyle, ui

from bot.demo.members import SimulatedMembers
from bot.demo.reading import id_of
from bot.tables.tables import Tables

WELCOME = (
    "### 🎲 Ahoy, Anne!\n"
    "This is the real bot, and Ben, Cleo and Dev are simulated. Pick a way to play."
)
FOOTNOTE = (
    "-# A duel, a table or a tournament gives up any match that you are playing with them. "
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
    ) -> None:
        self._env, self._channel, self._visitor, self._others = env, channel, visitor, others
        self._tables = tables
        self._picked: list[Act] = []
        self.message_id = 0

    async def post(self) -> None:
        ben, *_ = self._others.by_id.values()
        shipbot = simcord.UserHandle(self._env, self._env.backend.bot_user)
        typed = partial(partial, self._visitor.slash, self._channel)
        in_channel = partial(partial, self._take_channel)
        play = partial(self._row, ButtonStyle.primary)
        look = partial(self._row, ButtonStyle.secondary)
        parts: list[ui.Item[ui.LayoutView]] = [
            ui.TextDisplay(WELCOME),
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
            ui.Separator(),
            look(Way("Leaderboard", typed("leaderboard")), Way("My stats", typed("stats"))),
            look(Way("How to play", typed("rules")), Way("Admin panel", typed("shipadmin"))),
            ui.TextDisplay(FOOTNOTE),
        ]
        view = ui.LayoutView(timeout=None).add_item(ui.Container(*parts))
        sent = await self._env.bot.get_partial_messageable(self._channel.id).send(view=view)
        self.message_id = sent.id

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
