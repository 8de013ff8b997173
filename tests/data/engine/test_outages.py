"""A PostgreSQL that crashes, loses its answers or is cut off. Memory and store stay together."""

import asyncio

import pytest
from sqlalchemy import update

from bot.rules import KEEP, REROLL, Format, Rules
from bot.tables import seating
from bot.tables.modes import Kind
from bot.tables.table import Ending
from bot.tournaments.tournament import Stage, Tournament
from data.errors import StoreError, Unusable
from data.records import Player, Shards
from data.schema import notes
from data.store import Store
from tests.bot.conftest import CHANNEL, GUILD, Game
from tests.support.history import everything
from tests.support.players import Duel, buttons, press, reply_to, words
from tests.support.world import cargo, eventually

pytest.importorskip("asyncpg")
from tests.support.cluster import HELD


@pytest.fixture
async def database_url(cluster):
    return await cluster.new_database()


@pytest.fixture
async def game(new_game):
    return await new_game()


@pytest.fixture
def unanswered(cluster, game, database_url):
    """Crash after each commit that follows from some work, then compare with a new start."""

    async def run(work, until=lambda: True):
        async with cluster.holding_answers():
            doing = asyncio.ensure_future(work)
            crashes = await cluster.crash_at_each_commit_until(
                lambda: doing.done() and (doing.exception() or (until() and not game.tasks._tasks))
            )
        doing.result()
        restarted = Game(database_url)
        try:
            await restarted.restore()
            assert memory(restarted) == memory(game)
        finally:
            await restarted.close()
        return crashes

    return run


def memory(game):
    tournaments = [session.tournament for session in game.tournaments]
    return [session.table for session in game.tables], tournaments, game.store.servers[GUILD]


def sailor(id):
    return Player(id, f"Sailor {id}")


def open_cup(game):
    return game.tournaments.open(GUILD, CHANNEL, sailor(1), Rules.of(Format.SINGLE), "en")


async def full_cup(game):
    cup = await open_cup(game)
    for id in (2, 3, 4):
        await game.tournaments.change(cup, lambda each, id=id: each.join(sailor(id)))
    return cup


async def play_to_the_last_move(game, session):
    await game.turns(session, 12)
    game.loaded.load(cargo(2))
    await game.move(session, REROLL)


async def wins(game, user_id):
    stored = await everything(game.store, user_id)
    return sum(row["won"] for row in stored["results"])


async def test_opening_a_table_and_taking_a_seat(game, unanswered):
    assert await unanswered(game.open(1, kind=Kind.OPEN)) == 2  # the table, and its board
    session = game.tables.at(CHANNEL)
    assert await unanswered(game.tables.change(session, lambda t: seating.join(t, sailor(2)))) == 1
    assert session.table.players == (sailor(1), sailor(2))


async def test_a_move(game, unanswered):
    session = await game.open(1, 2)
    assert await unanswered(game.move(session, REROLL)) == 1
    assert session.table.version == 1


async def test_a_last_move_retiring_and_voiding(game, unanswered):
    session = await game.open(1, 2, format=Format.SINGLE)
    await play_to_the_last_move(game, session)
    assert await unanswered(game.move(session, KEEP)) == 2
    assert (list(game.tables), await wins(game, 1)) == ([], 1)
    assert await unanswered(game.tables.void(session)) == 1
    assert (session.table.ending, await wins(game, 1)) == (Ending.VOID, 0)


async def test_a_tournament_opens_takes_a_sign_up_and_is_cancelled(game, unanswered):
    assert await unanswered(open_cup(game)) == 1
    cup, change = game.tournaments.at(CHANNEL), game.tournaments.change
    assert await unanswered(change(cup, lambda each: each.join(sailor(2)))) == 1
    assert await unanswered(change(cup, lambda each: each.end(Stage.CANCELLED))) == 1
    assert (len(cup.tournament.entrants), cup.tournament.stage) == (2, Stage.CANCELLED)
    assert await unanswered(game.tournaments.retire(cup)) == 1
    assert list(game.tournaments) == []


async def test_a_tournament_starts_and_its_final_ends(game, unanswered):
    cup = await full_cup(game)
    starting = game.tournaments.change(cup, Tournament.start)
    assert await unanswered(starting, lambda: cup.tournament.matches) == 3
    for _ in range(2):
        await game.turns(game.tables.at(CHANNEL), 12, 2)
    final = game.tables.at(CHANNEL)
    await play_to_the_last_move(game, final)
    assert await unanswered(game.move(final, KEEP), lambda: cup.tournament.over) == 3
    assert await game.store.stats.titles(GUILD, final.table.players[0].id) == 1


async def test_a_setting(game, unanswered):
    assert await unanswered(game.store.servers.change(GUILD, turn_seconds=30)) == 1
    assert game.store.servers[GUILD].turn_seconds == 30


async def test_forgetting(game, unanswered):
    session = await game.open(1, kind=Kind.OPEN)
    await game.tables.change(session, lambda table: seating.join(table, sailor(2)))
    assert await unanswered(game.forgetting.forget(2)) >= 2
    assert session.table.players == (sailor(1),)
    assert not any((await everything(game.store, 2)).values())


async def test_the_board_ends_when_the_last_move_goes_unanswered(cluster, server, bot):
    duel = await Duel.begin(server, format="single")
    more = await reply_to(await press(server, duel.mover, duel.board, buttons(duel.board)["more"]))
    question = await reply_to(await press(server, duel.mover, more, buttons(more)["give_up"]))
    async with cluster.holding_answers():
        call = await press(server, duel.mover, question, buttons(question)["concede"])
        await cluster.crash_at_each_commit_until(lambda: "forfeited" in words(duel.board))
    assert not [message for message in call.messages if "not made" in words(message)]


async def test_other_writes_are_refused_while_one_is_in_doubt(cluster, game):
    store = game.store
    async with cluster.holding_answers():
        in_doubt = asyncio.create_task(store.set_note("first", "stored"))
        await cluster.until(HELD)
        async with cluster.crashed():
            with pytest.raises(StoreError):
                await store.set_note("second", "stored")
            assert not in_doubt.done()
        await in_doubt
    assert [await store.note("first"), await store.note("second")] == ["stored", None]


async def test_a_write_in_doubt_does_not_hold_up_a_shutdown(cluster, game):
    async with cluster.holding_answers():
        in_doubt = asyncio.create_task(game.store.set_note("key", "value"))
        await cluster.until(HELD)
        async with cluster.crashed():
            await asyncio.wait_for(game.close(), 30)
    assert in_doubt.cancelled()


async def test_a_commit_that_never_arrived_is_made_once(new_game, line, database_url):
    """Its session lingers, with the transaction open and the rows locked."""
    store = (await new_game(line.to(database_url))).store
    await store.set_note("tally", "")
    line.cut_at = b"COMMIT"
    await store.database.execute(
        update(notes).where(notes.c.key == "tally").values(value=notes.c.value + "I")
    )
    assert (line.cut_at, await store.note("tally")) == (None, "I")


async def test_a_lingering_session_is_not_taken_for_another_bot(
    new_game, line, database_url, caplog
):
    caplog.set_level("INFO")
    backend, lost = (await new_game(line.to(database_url))).store.database.backend, []
    backend.on_claim_lost.subscribe(lambda: lost.append(True))
    line.cut()
    await eventually(lambda: lost or "Connected to" in caplog.text)
    assert not lost
    async with Store(database_url) as second:
        with pytest.raises(Unusable, match="Another bot"):
            await second.database.open(Shards())


async def test_a_bot_that_took_over_meanwhile_keeps_the_shards(
    cluster, new_game, line, database_url
):
    backend, lost = (await new_game(line.to(database_url))).store.database.backend, []
    backend.on_claim_lost.subscribe(lambda: lost.append(True))
    line.up = False
    line.cut()
    line.end_sessions()
    await cluster.until("SELECT WHERE NOT EXISTS (SELECT FROM pg_locks WHERE locktype='advisory')")
    await new_game()
    line.up = True
    await eventually(lambda: lost)


async def test_members_forget_at_once_in_several_processes(new_game):
    games = [await new_game(shards=Shards(3, (shard,))) for shard in range(3)]
    members = range(1, 7)
    for _ in range(3):
        session = await games[0].open(*members, format=Format.SINGLE)
        await games[0].turns(session, 12, 2, 3, 4, 5, 6)
    live = await games[0].open(*members, 7, 8)
    await asyncio.gather(*(games[id % 2 + 1].forgetting.forget(id) for id in members))
    await eventually(lambda: [p.id for p in live.table.players] == [None] * 6 + [7, 8])
    for game in games:
        await game.settle()
        assert game.metrics.errors["database"] == 0
    for id in members:
        assert not any((await everything(games[0].store, id)).values())


async def test_the_loser_of_a_deadlock_tries_again(new_game):
    stores = [(await new_game(shards=Shards(2, (shard,)))).store for shard in range(2)]
    locked = {key: asyncio.Event() for key in "ab"}
    for key in locked:
        await stores[0].set_note(key, "")

    def mark(first, second):
        async def work(connection):
            for key in (first, second):
                row = update(notes).where(notes.c.key == key)
                await connection.execute(row.values(value=notes.c.value + "I"))
                locked[key].set()
                await locked[second].wait()

        return work

    await asyncio.gather(
        stores[0].database.write(mark("a", "b")), stores[1].database.write(mark("b", "a"))
    )
    assert [await stores[0].note(key) for key in locked] == ["II", "II"]
