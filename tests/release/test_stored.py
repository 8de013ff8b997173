"""What the release stored opens whole, verifies and plays on."""

import json
from collections import Counter

import pytest

from bot.records import verify
from bot.records.record import record
from bot.tables.rows import read_table
from data.periods import ALL_TIME
from data.records import Shards
from tests.release.server import FIXTURES, fixture

RECORDS = fixture("records.jsonl")
# The release left out a 3 that was kept just before a forfeit.
CORRECTED = [r | {"scores": [11, 8]} if r["scores"] == [11, 5] else r for r in RECORDS]

everywhere = pytest.mark.parametrize(
    "released_url", ["as it is", "copied to SQLite", "copied to PostgreSQL"], indirect=True
)


def as_released(now, released):
    """Without the keys that have been added since."""
    if isinstance(released, dict):
        return {key: as_released(now[key], value) for key, value in released.items()}
    if isinstance(released, list):
        return [as_released(*pair) for pair in zip(now, released, strict=True)]
    return list(now) if isinstance(now, tuple) else now


async def play_out(server, table):
    """Everyone keeps their first cargo, with the release's ids."""
    while not table.ending:
        match, before = table.match, table.events
        id = f"ship:{'keep' if match.choices else 'roll'}:{table.id}:{match.version}"
        board = server.message(table.channel_id, table.message_id)
        assert (await server.press(table.players[match.mover].id, board, id)).acknowledged
        table = await server.table(table.id)
        assert table.events[:-1] == before, f"{id} made no move"
    assert table.ending == "won"
    verify.check(verify.Claimed.of(json.loads(json.dumps(record(table)))))
    return table


def test_the_records_verify(shipbot):
    assert str(len(RECORDS)) in shipbot("verify", str(FIXTURES / "records.jsonl"))


def test_export_gives_the_same_records(shipbot, released_url):
    exported = shipbot("export", "--all", DATABASE_URL=released_url).splitlines()
    assert as_released(list(map(json.loads, exported)), RECORDS) == CORRECTED


@everywhere
async def test_the_database_opens_whole_and_plays_on(server):
    store, guild_id = server.store, server.guild.id
    settings, standings = fixture("server.json")["settings"], fixture("standings.json")
    kept = {name: getattr(store.servers[guild_id], name) for name in settings}
    assert as_released(kept, settings) == settings
    assert await server.standings() == standings
    assert await store.members.refusing(list(server.handles)) == [server.members["Sailor 8"].id]
    assert [player.name for player in await store.members.hidden(guild_id)] == ["Sailor 7"]
    ended = [record(read_table(stored)) async for stored in store.matches.ended()]
    assert as_released(ended, RECORDS) == CORRECTED

    *begun, _long = (table for table in await server.live_tables() if table.match)
    semifinal, voyage, duel = [await play_out(server, table) for table in begun]
    await server.world.wait(5)
    (final,) = (table for table in await server.live_tables() if table.tournament_id)
    final = await play_out(server, final)
    await server.world.wait(5)

    semifinals = [r["winner"] for r in RECORDS if r["kind"] == "tournament"]
    semifinals.append(record(semifinal)["winner"])
    assert sorted(record(final)["players"]) == sorted(semifinals)
    assert await store.stats.titles(guild_id, final.players[final.winner].id) == 1
    assert [t.row.stage for t in await store.tournaments.unretired(Shards())] == ["sign_up"]

    (sailed,) = (r for r in RECORDS if r["kind"] == "daily")
    today = await store.leaderboards.daily(guild_id, voyage.day, 0, 0)
    assert {entry.name: entry.value for entry in today.entries} == {
        "Anne": sum(played.turn.score for played in voyage.match.turns),
        "Ben": sailed["scores"][0],
    }

    played = Counter(player.name for table in (semifinal, duel, final) for player in table.players)
    won = Counter(table.players[table.winner].name for table in (semifinal, duel, final))
    after = await server.standings()
    for name in server.members:
        played_before, won_before, *_ = standings[name][ALL_TIME]
        assert after[name][ALL_TIME][:2] == [played_before + played[name], won_before + won[name]]
