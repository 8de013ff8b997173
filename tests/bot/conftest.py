"""The play layer on a real database, with no Discord."""

import asyncio
import math

import pytest

from bot.rules import KEEP, REROLL, Format
from bot.services import Services
from bot.settings import Settings
from bot.tables.modes import Kind
from bot.tables.table import Terms
from bot.tables.time_limits import TimeLimits
from data.records import Player, Shards
from tests.support.countdowns import run_out
from tests.support.world import LoadedDice, cargo, eventually

GUILD, CHANNEL = 1 << 22, 7


class Connection:
    def __init__(self, game):
        self._game = game

    def __call__(self, guild_id):
        return math.inf if self._game.connected else -math.inf

    async def probe(self, guild_id):
        pass


class Game(Services):
    """Does what delivery would: it gives each table a message, and retires it at its end."""

    def __init__(self, database_url):
        self.loaded = LoadedDice()
        self.connected = True
        settings = Settings(database_url=database_url)
        super().__init__(settings, TimeLimits(), self.loaded, Connection(self))
        self.tables.on_changed.subscribe(self._show)

    def _show(self, session, before):
        if before is None:
            self.tasks.start(self.tables.change(session, lambda t: self.referee.show_in(t, 1)))
        elif session.table.ending and not before.ending:
            self.tasks.start(self.tables.retire(session))

    async def open(self, *players, kind=Kind.CHALLENGE, channel=CHANNEL, format=Format.TOTAL):
        session = await self.tables.open(
            kind=kind,
            guild_id=GUILD,
            channel_id=channel,
            language="en",
            players=tuple(Player(id, f"Sailor {id}") for id in players),
            terms=Terms(format),
        )
        await self.settle()
        return session

    async def move(self, session, choice):
        table = session.table
        mover = table.players[table.match.mover].id
        await self.tables.change(session, lambda t: self.referee.move(t, mover, t.version, choice))

    async def turns(self, session, *scores):
        for score in scores:
            self.loaded.load(cargo(score))
            await self.move(session, REROLL)
            await self.move(session, KEEP)
        await self.settle()

    async def run_out(self, session):
        run_out(self, session)
        await self.settle()

    async def settle(self):
        await asyncio.sleep(0)
        await eventually(lambda: not self.tasks._tasks)


@pytest.fixture
async def game(migrated_url, caplog):
    game = Game(migrated_url)
    await game.store.database.open(Shards())
    yield game
    await game.tasks.finish(1)
    await game.close()
    assert "ERROR" not in [record.levelname for record in caplog.get_records("call")]
