"""An upgrade works out the totals and rivalries of earlier matches, as the rules would."""

import random
from collections import Counter

import pytest
from sqlalchemy import select, text

from bot.rules import Format, Rules
from bot.tables.rows import event_row, read_table
from data import migrations
from data.records import DAY, Figures, Shards
from data.schema import events, matches, results, seats, tallies
from data.store import Store
from tests.release.server import fixture
from tests.support.playouts import play_out


async def test_the_releases_results(released_url):
    async with Store(released_url) as store:
        await store.database.open(Shards())
        stored = await store.database.rows(select(results))
        duels = Counter()
        for result in stored:
            table = read_table(await store.matches.get(result.match_id))
            rules, score = table.rules, table.match.scores[table.seat_of(result.user_id)]
            wanted = (rules.length, score) if rules.format is Format.TOTAL else (None, None)
            assert (result.length, result.total) == wanted
            rivals = [player.id for player in table.players if player.id != result.user_id]
            if len(rivals) == 1 and rivals[0]:
                duels[result.guild_id, result.user_id, rivals[0], result.won] += 1
        assert duels and any(result.total for result in stored)
        for *pair, _ in list(duels):
            assert await store.stats.head_to_head(*pair) == (duels[*pair, 1], duels[*pair, 0])
        assert not await store.corrections.unfinished(Shards())


@pytest.mark.both_databases
async def test_a_series_is_one_days_results_among_the_same_players(database_url):
    # The lineup and the end of each match, and the first of its series.
    played = {
        1: (7, DAY - 1, 1),
        2: (7, DAY, 2),
        3: (8, DAY + 1, 3),
        4: (None, DAY + 2, None),
        5: (7, 2 * DAY - 1, 2),
    }

    async def as_released(connection):
        await connection.run_sync(migrations.upgrade, "3")
        for id, (lineup, ended_at, _) in played.items():
            row = dict.fromkeys(("kind", "level", "language", "seed"), "")
            row |= {"id": id, "guild_id": 1, "channel_id": 1, "opened_at": 0}
            result = {"match_id": id, "user_id": 1, "guild_id": 1, "won": 0, "figures": Figures()}
            await connection.execute(matches.insert(), [row])
            await connection.execute(
                results.insert(), [result | {"lineup": lineup, "ended_at": ended_at}]
            )

    async with Store(database_url) as store:
        await store.database.write(as_released)
        await store.database.open(Shards())
        stored = await store.database.rows(select(results.c.match_id, results.c.series_id))
        assert dict(map(tuple, stored)) == {id: first for id, (*_, first) in played.items()}


async def test_the_totals_that_a_reset_left_wrong_are_counted_again(released_url):
    async with Store(released_url) as store:
        await store.database.execute(text("DELETE FROM results WHERE level IS NULL"))
        await store.database.open(Shards())
        (guild_id,) = await store.corrections.unfinished(Shards())
        await store.corrections.finish(guild_id)
        left = await store.database.rows(select(tallies.c.scope, tallies.c.played))
        played = fixture("standings.json")["Anne"]["captain"][0]
        assert sorted(map(tuple, left)) == [("captain", played), ("every", played)]


@pytest.mark.both_databases
async def test_a_total_leaves_out_roll_offs(database_url):
    dice, rows, wanted, roll_offs = random.Random(654), {}, {}, 0
    for id in range(200):
        rules = Rules(Format.TOTAL, dice.choice([1, 1, 2, 3]), house_rule=bool(id % 2))
        match, log = play_out(rules, dice.choice([2, 5]), dice, forfeits=0.02)
        roll_offs += bool(match.roll_off)
        row = dict.fromkeys(("kind", "level", "language", "seed"), "") | {"format": "total"}
        row |= {"id": id, "guild_id": 1, "channel_id": 1, "opened_at": 0, "length": rules.length}
        rows.setdefault(matches, []).append(row)
        for seq, event in enumerate(log):
            move = {"match_id": id, "seq": seq, **event_row(event)._asdict()}
            rows.setdefault(events, []).append(move)
        for seat, total in enumerate(match.scores):
            scores = Counter(each.turn.score for each in match.turns if each.seat == seat)
            figures = Figures(scores=tuple(scores[score] for score in range(13)))
            theirs = {"match_id": id, "user_id": seat + 1}
            rows.setdefault(seats, []).append(theirs | {"seat": seat})
            result = {"guild_id": 1, "ended_at": 0, "won": 0, "figures": figures}
            rows.setdefault(results, []).append(theirs | result)
            wanted[id, seat + 1] = total
    assert roll_offs > 10

    async def as_released(connection):
        await connection.run_sync(migrations.upgrade, "3")
        for table, values in rows.items():
            await connection.execute(table.insert(), values)

    async with Store(database_url) as store:
        await store.database.write(as_released)
        await store.database.open(Shards())
        stored = await store.database.rows(select(results))
        assert {(each.match_id, each.user_id): each.total for each in stored} == wanted
