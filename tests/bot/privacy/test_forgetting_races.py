"""Whatever was under way when a member was forgotten leaves nothing of them behind."""

import asyncio

import pytest

from bot.rules import Format, Rules
from bot.tables import seating
from bot.tables.modes import Kind
from bot.tables.table import Terms
from data.records import Player
from data.schema import metadata
from tests.bot.conftest import CHANNEL, GUILD

pytestmark = pytest.mark.both_databases

ANNE, BEN = Player(987654321987654321, "Anne"), Player(2, "Ben")
RULES = Rules.of(Format.SINGLE)


def table(game, kind, *players):
    where = {"guild_id": GUILD, "channel_id": CHANNEL, "language": "en"}
    return game.tables.open(kind=kind, players=players, terms=Terms(), **where)


async def rematch(game):
    return lambda: table(game, Kind.REMATCH, BEN, ANNE._replace(ready=False))


async def challenge(game):
    return lambda: table(game, Kind.CHALLENGE, ANNE, BEN._replace(ready=False))


async def join(game):
    session = await table(game, Kind.OPEN, BEN)
    return lambda: game.tables.change(session, lambda each: seating.join(each, ANNE))


async def organise(game):
    return lambda: game.tournaments.open(GUILD, CHANNEL, ANNE, RULES, "en")


async def sign_up(game):
    cup = await game.tournaments.open(GUILD, CHANNEL, BEN, RULES, "en")
    return lambda: game.tournaments.change(cup, lambda each: each.join(ANNE))


async def traces(game):
    await game.settle()
    stored = [await game.store.database.rows(each.select()) for each in metadata.sorted_tables]
    live = [s.table.players for s in game.tables], [s.tournament for s in game.tournaments]
    return [trace for trace in map(str, ANNE[:2]) if trace in str((stored, live))]


@pytest.mark.parametrize("prepare", [rematch, challenge, join, organise, sign_up])
async def test_a_seat_taken_at_the_same_time(game, prepare):
    seat = await prepare(game)
    await game.settle()
    forgotten = asyncio.Event()

    async def slowly():
        await forgotten.wait()
        await seat()

    await asyncio.gather(game.forgetting.forget(ANNE.id), seat())
    assert await traces(game) == []

    overtaken = asyncio.create_task(slowly())
    await game.forgetting.forget(ANNE.id)
    forgotten.set()
    await overtaken
    assert await traces(game) == []

    await asyncio.create_task(seat())  # begun afterwards, so it is a fresh start
    assert await traces(game)
