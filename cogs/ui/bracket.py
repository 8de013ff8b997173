"""One tournament in progress: it keeps its message current and opens each bout's table."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

import discord

from bot.client import ShipBot, now
from bot.failures import DISCORD_FAILURES, UNKNOWN_CHANNEL, error_code
from bot.i18n import speaking
from bot.play.table import Ending, Kind
from bot.play.tables import made_at
from bot.play.tournament import Bout, Stage, State, Tournament
from bot.rules import Refusal
from cogs.ui import words
from cogs.ui.boards import Boards
from cogs.ui.bracket_view import bracket_view, crowning, round_name
from cogs.ui.courier import Courier
from cogs.ui.kit import clip
from cogs.ui.live_message import RETRY_SECONDS, Drawing, LiveMessage
from cogs.ui.reply import Interaction, Reply, note_failure
from data.errors import StoreError


class Bracket(LiveMessage):
    def __init__(
        self, bot: ShipBot, boards: Boards, tournament: Tournament, on_retired: Callable[[], object]
    ) -> None:
        super().__init__(
            bot, Courier(bot, boards.pacer, tournament.row.channel_id, has_channel=True)
        )
        self.tournament = tournament
        self._boards = boards
        self._on_retired = on_retired
        self._changing = asyncio.Lock()
        self._advancing = asyncio.Lock()
        self._threads: dict[int, int] = {}  # made for a bout whose table could not be stored yet
        self._deadline: int | None = None
        if (patience := bot.tables.clock.patience) and tournament.stage is Stage.SIGN_UP:
            self._deadline = made_at(tournament.row.id) + int(patience.sign_up * 1000)
            bot.chores.start_after((self._deadline - now()) / 1000, self.advance)

    @property
    def message_id(self) -> int | None:
        return self.tournament.row.message_id

    async def change(self, action: Callable[[Tournament], Tournament]) -> None:
        async with self._changing:
            before, after = self.tournament, action(self.tournament)
            if (after.row, after.entrants) != (before.row, before.entrants):
                await self.bot.store.tournaments.save(after.row, after.entrants)
            self.tournament = after
            self.behind |= after != before

    async def post(self, reply: Reply) -> None:
        try:
            await self._move_to(await reply.post((await self.draw(None)).view))
        except DISCORD_FAILURES as error:
            note_failure(self.bot, error)
        await self.catch_up()

    async def advance(self) -> None:
        """Do whatever the stored matches call for. Safe to repeat, so a restart needs no more."""
        try:
            async with self._advancing:
                await self._take_in_matches()
                if self.tournament.stage is Stage.RUNNING:
                    for bout in self.tournament.bracket().values():
                        await self._open_if_due(bout.number)
                    await self._take_in_matches()
        except StoreError as error:
            note_failure(self.bot, error)
            self.bot.chores.start_after(RETRY_SECONDS[0], self.advance)
        await self.catch_up()

    async def draw(self, interaction: Interaction | None) -> Drawing:
        with speaking(self.tournament.row.language):
            with_picture = self._permissions().attach_files
            return await asyncio.to_thread(
                bracket_view, self.tournament, self._deadline, with_picture
            )

    async def repost(self) -> None:
        if not self.tournament.over:
            view, files = await self.draw(None)
            nonce = f"t{self.message_id or self.tournament.row.id}"
            posted = await self.courier.send(view, nonce=nonce, files=files)
            await self.change(lambda t: t.with_row(message_id=posted.id))

    async def lost(self, error: Exception) -> None:
        """Its matches can go on without their bracket, for as long as the channel is there."""
        if error_code(error) == UNKNOWN_CHANNEL:
            await self.change(lambda tournament: tournament.end(Stage.CANCELLED))

    async def settled(self) -> None:
        if self.tournament.over:
            await self.wind_up(self._close_tables, self._crown, self._retire)

    async def _close_tables(self) -> None:
        id = self.tournament.row.id
        await self._boards.call_off(lambda table: table.tournament_id == id, Ending.CANCELLED)

    async def _crown(self) -> None:
        tournament = self.tournament
        if tournament.stage is Stage.FINISHED:
            with speaking(tournament.row.language):
                await self.courier.announce(crowning(tournament), f"c{tournament.row.id}")

    async def _retire(self) -> None:
        await self.bot.store.tournaments.retire(self.tournament.row.id)
        self._on_retired()

    async def _move_to(self, message_id: int | None) -> None:
        shown = self.tournament
        await self.change(lambda tournament: tournament.with_row(message_id=message_id))
        self.behind = self.tournament.entrants != shown.entrants

    async def _take_in_matches(self) -> None:
        matches = tuple(await self.bot.store.tournaments.bouts(self.tournament.row.id))
        await self.change(lambda tournament: tournament.with_matches(matches))
        # A timer may fire a moment early.
        if self._deadline and now() > self._deadline - 1000:
            await self.change(lambda t: t.end(Stage.EXPIRED) if t.stage is Stage.SIGN_UP else t)

    async def _open_if_due(self, number: int) -> None:
        row, bout = self.tournament.row, self.tournament.bracket()[number]
        if bout.state is not State.DUE:
            return
        channel_id = self._threads.get(number) or await self._thread_for(bout) or row.channel_id
        if channel_id != row.channel_id:
            self._threads[number] = channel_id
        # Discord was asked meanwhile, so look again: someone may have cancelled or been forgotten.
        tournament = self.tournament
        if tournament.over or tournament.bracket()[number].state is not State.DUE:
            return
        with suppress(Refusal):  # the channel is taken, and its table's end brings us back here
            board = await self._boards.open(
                kind=Kind.BOUT,
                guild_id=row.guild_id,
                channel_id=channel_id,
                language=row.language,
                players=tuple(tournament.entrants[s] for s in bout.sides if s is not None),
                terms=tournament.terms,
                tournament_id=row.id,
                bout=number,
            )
            self._threads.pop(number, None)
            self.bot.chores.start(board.redraw())

    async def _thread_for(self, bout: Bout) -> int | None:
        """A replay gets none: its thread may be what went wrong."""
        channel = self.bot.get_channel(self.tournament.row.channel_id)
        allowed = not words.missing(self._permissions(), *words.FOR_THREADS)
        if bout.channel_id or not allowed or not isinstance(channel, discord.TextChannel):
            return None
        with speaking(self.tournament.row.language):
            pair = (self.tournament.entrants[slot].name for slot in bout.sides if slot is not None)
            name = clip(f"🏆 {round_name(bout.number)}: {' – '.join(pair)}", 100)
        try:
            return (await self._boards.new_thread(channel, name)).id
        except DISCORD_FAILURES as error:
            note_failure(self.bot, error)
            return None

    def _permissions(self) -> discord.Permissions:
        guild = self.bot.get_guild(self.tournament.row.guild_id)
        channel = guild and guild.get_channel_or_thread(self.tournament.row.channel_id)
        return channel.permissions_for(guild.me) if guild and channel else discord.Permissions()
