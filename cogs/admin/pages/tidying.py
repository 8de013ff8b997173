"""Ending a table, voiding a match and resetting the leaderboards. Each asks first."""

import asyncio
from contextlib import suppress
from functools import partial

from bot.i18n import N_, _
from bot.rules import Reason, Refusal
from bot.services import Services
from bot.tables.table import Ending, Table
from bot.tournaments.tournament import Tournament
from cogs.admin.page import Page
from cogs.admin.views import tidying as view
from cogs.admin.views.panel import MENU_SIZE
from cogs.admin.views.voids import match_picker, void_question
from cogs.core.cog import Number, pressed
from cogs.delivery.reply import Reply
from cogs.ui.components import View
from data import periods
from data.errors import StoreError
from data.records import Server, StoredMatch


class TidyingPage(Page):
    key, title = view.KEY, view.TITLE
    about = N_("End a table, void a match, reset")

    def __init__(self, services: Services) -> None:
        super().__init__(services)
        # A finished table is read afresh for each press, so its own lock keeps nobody out.
        self._voiding = asyncio.Lock()

    async def draw(self, server: Server, note: str | None) -> View:
        return view.tidying_page(note)

    @pressed("admin_end")
    async def pick_table(self, reply: Reply) -> None:
        await self.turn_tables(reply, 0)

    @pressed("admin_end_page")
    async def turn_tables(self, reply: Reply, number: int) -> None:
        """The table that holds the channel comes first, and those that wait for days last."""
        holder = self.services.tables.at(reply.channel_id)
        live = [*filter(None, [holder]), *self.services.tables.in_channel(reply.channel_id)]
        waiting = await self.store.waiting.in_server(reply.guild_id, reply.channel_id)
        ids = list(dict.fromkeys([*(each.table.id for each in live), *waiting]))
        if not ids:
            raise Refusal(Reason.NO_TABLE)
        if len(ids) == 1:
            await self.ask_to_end(reply, chosen=ids[0])
        else:
            await reply.update(view.table_picker(await self._page_of(ids, number)))

    @pressed("admin_slow")
    async def pick_slow(self, reply: Reply, member: int, number: int) -> None:
        """A `member` of 0 stands for everyone."""
        if not (ids := await self.store.waiting.slow(reply.guild_id, member)):
            raise Refusal(Reason.NO_SLOW_MATCH)
        await reply.update(view.slow_picker(await self._page_of(ids, number), member))

    @pressed("admin_slow_of")
    async def pick_slow_of(self, reply: Reply, *, chosen: Number) -> None:
        await self.pick_slow(reply, chosen, 0)

    @pressed("admin_end_pick")
    async def ask_to_end(self, reply: Reply, *, chosen: Number) -> None:
        table = next(iter(await self._look_at([chosen])), None)
        if table is None or table.ending or not _in_reach(reply, table):
            raise Refusal(Reason.TABLE_CLOSED)
        await reply.update(view.end_question(table, self._replayed_in(table)))

    @pressed("admin_end_yes")
    async def end(self, reply: Reply, id: int) -> None:
        session = await self.services.tables.find(id, partial(_in_reach, reply))
        await self.services.tables.change(session, _end)
        await self.show(reply, view.ended(self._replayed_in(session.table)))

    @pressed("admin_void")
    async def pick_match(self, reply: Reply) -> None:
        latest = await self.store.matches.latest(reply.guild_id, Ending.WON.value, MENU_SIZE)
        await reply.update(match_picker(latest))

    @pressed("admin_void_pick")
    async def ask_to_void(self, reply: Reply, *, chosen: str) -> None:
        await reply.update(await self.question_on(await self.finished(reply, chosen)))

    @pressed("admin_void_yes")
    async def void(self, reply: Reply, match_id: str) -> None:
        async with self._voiding:
            id = (await self.finished(reply, match_id)).row.id
            try:
                session = await self.services.tables.find(id)
            except Refusal:  # its moves cannot be read, and its result still counts
                await self.store.corrections.void(reply.guild_id, id)
            else:
                await self.services.tables.void(session)
        with suppress(StoreError):  # it is void all the same, and this is tried again
            await self.store.corrections.finish(reply.guild_id)
        await self.show(reply, _("The match is void."))

    @pressed("admin_reset")
    async def ask_to_reset(self, reply: Reply) -> None:
        lists, first = self.store.leaderboards, self.services.seasons.first
        past = await lists.past_months(reply.guild_id, self.services.now())
        on_wins = await lists.champions(reply.guild_id, [each for each in past if each < first])
        await reply.update(view.reset_question(champions_on_wins=any(on_wins.values())))

    @pressed("admin_reset_yes")
    async def reset(self, reply: Reply) -> None:
        with self.in_several_writes():
            await self.store.corrections.reset(reply.guild_id)
        await self.show(reply, _("The leaderboards are reset."))

    async def finished(self, reply: Reply, typed: str) -> StoredMatch:
        """A match that can be voided. Its moves are not replayed, as they may be unreadable."""
        digits = typed.strip()
        valid = digits.isdecimal() and len(digits) < 20 and int(digits) < 2**63
        stored = await self.store.matches.get(int(digits)) if valid else None
        if stored and stored.row.guild_id == reply.guild_id:
            if stored.row.ending == Ending.WON:
                return stored
            if stored.row.ending == Ending.VOID:
                raise Refusal(Reason.ALREADY_VOID)
        raise Refusal(Reason.UNKNOWN_MATCH)

    async def question_on(self, match: StoredMatch, done: str | None = None) -> View:
        tournament: Tournament | None = None
        if match.row.tournament_id:
            with suppress(Refusal):  # it cannot be read
                session = await self.services.tournaments.find(match.row.tournament_id)
                tournament = session.tournament
        stakes = await self.store.corrections.at_stake(match.row)
        month = periods.month(match.row.ended_at or 0)
        on_wins = month < min(self.services.seasons.first, periods.month(self.services.now()))
        return void_question(match, stakes, tournament, done, champion_on_wins=on_wins)

    async def _page_of(self, ids: list[int], number: int) -> view.TablesPage:
        pages = -(-len(ids) // MENU_SIZE)
        number = min(number, pages - 1)  # the list may have shrunk since the button was drawn
        tables = await self._look_at(ids[number * MENU_SIZE :][:MENU_SIZE])
        return view.TablesPage(tables, number, pages)

    async def _look_at(self, ids: list[int]) -> list[Table]:
        """From memory where that has them, as only it knows the name of whoever is invited."""
        tables = self.services.tables
        found = {id: session.table for id in ids if (session := tables.get(id))}
        found |= {t.id: t for t in await tables.look_at([id for id in ids if id not in found])}
        return [found[id] for id in ids if id in found]

    def _replayed_in(self, table: Table) -> int | None:
        """The channel in which a tournament has this match played again if it is ended."""
        home = self.services.tournaments.get(table.tournament_id or 0)
        return home.tournament.channel_id if home and not home.tournament.over else None


def _in_reach(reply: Reply, table: Table) -> bool:
    """A slow match can be ended from anywhere in its server, and a live one in its channel."""
    near = table.terms.slow or table.channel_id == reply.channel_id
    return near and table.guild_id == reply.guild_id and not table.mode.private


def _end(table: Table) -> Table:
    if table.ending:
        won = table.ending is Ending.WON
        raise Refusal(Reason.FINISHED_FIRST if won else Reason.ALREADY_CLOSED)
    return table.call_off(Ending.BY_ADMIN)
