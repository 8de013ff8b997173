"""Order and durations, when the host's clock steps back."""

from datetime import timedelta

import discord
import pytest

from bot import services
from bot.rules import Format, Rules
from bot.tables.table import Ending
from bot.tournaments.tournament import Stage, State
from data.records import DAY, Player, Shards
from tests.bot.conftest import CHANNEL, GUILD, Game
from tests.bot.tournaments.test_tournaments import bouts, hold
from tests.support.history import everything

HOUR = 3_600_000


class Host:
    """Runs one game after another, on a clock that can be set."""

    def __init__(self, database_url):
        self.error = 0
        self.game = None
        self._database_url = database_url

    async def start(self):
        self.game = Game(self._database_url)
        await self.game.store.database.open(Shards())
        await self.game.restore()
        return self.game

    async def stop(self):
        await self.game.tasks.finish(1)
        await self.game.close()

    async def step(self, by, restart=False):
        self.error += by
        if restart:
            await self.stop()
            await self.start()
        return self.game


@pytest.fixture
async def host(database_url, monkeypatch):
    host, true_time = Host(database_url), services.now
    monkeypatch.setattr(services, "now", lambda: true_time() + host.error)
    await host.start()
    yield host
    await host.stop()


either_way = pytest.mark.parametrize("restart", [False, True])


def open_cup(game):
    return game.tournaments.open(
        GUILD, CHANNEL, Player(1, "Sailor 1"), Rules.of(Format.SINGLE), "en"
    )


async def play(game, *scores):
    session = await game.open(1, 2, format=Format.SINGLE)
    await game.turns(session, *scores)
    return session


@either_way
async def test_ids_rise(host, restart):
    cup = await open_cup(host.game)
    game = await host.step(-HOUR, restart)
    assert cup.tournament.row.id < game.tables.sequencer.new_id() < game.tables.sequencer.new_id()


@either_way
async def test_a_replay_is_the_latest_match_of_its_bout(host, restart):
    await hold(host.game, 4)
    game = await host.step(-HOUR, restart)
    await game.tables.call_off(lambda table: True, Ending.BY_ADMIN)
    await game.settle()
    (replay,), (cup,) = bouts(game), game.tournaments
    assert cup.tournament.bracket()[replay.table.bout].state is State.LIVE


@either_way
@pytest.mark.both_databases
async def test_results_keep_their_order(host, restart):
    spare, lost = await play(host.game, 12, 2), await play(host.game, 2, 12)
    game = await host.step(-HOUR, restart)
    won = await play(game, 12, 2)
    await game.tables.void(spare)
    await game.store.corrections.finish(GUILD)  # which adds the results up again
    stored = await everything(game.store, 1)
    assert {row["streak"] for row in stored["tallies"]} == {1}
    assert lost.table.ended_at < won.table.ended_at


@either_way
async def test_a_date_that_was_wrong_is_not_followed(host, restart):
    await play(await host.step(365 * DAY), 12, 2)
    game = await host.step(-365 * DAY, restart)
    assert (await play(game, 12, 2)).table.ended_at <= game.now()


@pytest.mark.parametrize("step", [-HOUR, 3 * HOUR])
async def test_a_sign_up_lasts_its_real_time(world, monkeypatch, step):
    await world.slash(world.anne, "tournament")
    (cup,), true_time = world.bot.services.tournaments, discord.utils.utcnow
    monkeypatch.setattr(discord.utils, "utcnow", lambda: true_time() + timedelta(milliseconds=step))
    await world.beat(world.anne, world.ben)  # a table that leaves has the runner look again
    await world.wait(7190)
    assert cup.tournament.stage is Stage.SIGN_UP
    await world.wait(20)
    assert cup.tournament.stage is Stage.EXPIRED


async def test_a_restart_never_gives_a_sign_up_more_than_its_time(host):
    await open_cup(host.game)
    game = await host.step(-HOUR, restart=True)
    (cup,) = game.tournaments
    assert HOUR < cup.sign_up.deadline - game.now() <= 2 * HOUR
