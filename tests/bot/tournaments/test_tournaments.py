import itertools

import pytest

from bot.rules import KEEP, REROLL, Format, Rules
from bot.tables import seating
from bot.tables.modes import Kind
from bot.tables.table import Ending
from bot.tournaments.tournament import Stage, Tournament, first_round
from data.records import Player
from tests.bot.conftest import CHANNEL, GUILD
from tests.support.world import cargo


async def hold(game, count):
    rules = Rules.of(Format.SINGLE)
    cup = await game.tournaments.open(GUILD, CHANNEL, Player(1, "Sailor 1"), rules, "en")
    for id in range(2, count + 1):
        await game.tournaments.change(
            cup, lambda each, id=id: each.join(Player(id, f"Sailor {id}"))
        )
    await game.tournaments.change(cup, Tournament.start)
    await game.settle()
    return cup


def bouts(game):
    return [session for session in game.tables if session.table.tournament_id]


def offer_threads(game):
    ids = itertools.count(100)

    async def offer(tournament, bout):
        return next(ids)

    game.tournaments.on_bout_due.subscribe(offer)


@pytest.mark.parametrize("entrants", range(4, 33))
def test_byes_are_spread_evenly_and_never_meet(entrants):
    slots = first_round(entrants)
    assert sorted(slot for slot in slots if slot is not None) == list(range(entrants))
    assert entrants <= len(slots) < 2 * entrants
    for size in (2, 4, 8, 16):
        byes = [slots[at : at + size].count(None) for at in range(0, len(slots), size)]
        assert max(byes) - min(byes) <= 1
        assert max(byes) <= size // 2


@pytest.mark.parametrize(("threads", "at_once"), [(True, 2), (False, 1)])
async def test_a_knockout_runs_by_itself_to_a_champion(game, threads, at_once):
    if threads:
        offer_threads(game)
    cup, played = await hold(game, 6), []
    assert len(bouts(game)) == at_once
    while live := bouts(game):
        await game.turns(live[0], 12, 2)
        played.append(live[0].table)
    champion = played[-1].players[0].id
    assert (len(played), cup.tournament.stage) == (5, Stage.FINISHED)
    assert await game.store.stats.titles(GUILD, champion) == 1


async def test_a_match_that_waits_for_the_channel_starts_when_it_is_freed(game):
    table = await game.open(9, kind=Kind.OPEN)
    await hold(game, 4)
    assert bouts(game) == []
    await game.tables.change(table, lambda each: seating.seat_computer(each, 9))
    await game.settle()
    assert [session.table.channel_id for session in bouts(game)] == [CHANNEL]


async def test_a_match_with_no_result_is_replayed_in_the_channel(game):
    offer_threads(game)
    await hold(game, 4)
    await game.tables.call_off(lambda table: table.channel_id == 100, Ending.THREAD_CLOSED)
    await game.settle()
    assert [session.table.channel_id for session in bouts(game)] == [101, CHANNEL]


async def test_cancelling_ends_its_matches_and_no_others(game):
    offer_threads(game)
    other, cup = await game.open(8, 9), await hold(game, 4)
    live = bouts(game)
    await game.tournaments.change(cup, lambda tournament: tournament.end(Stage.CANCELLED))
    await game.settle()
    assert [session.table.ending for session in live] == [Ending.CANCELLED] * 2
    assert list(game.tables) == [other]


@pytest.mark.parametrize("flaw", ["nobody rolled", "the final is void"])
async def test_a_title_takes_a_win_that_was_played_and_stands(game, flaw):
    offer_threads(game)
    cup = await hold(game, 4)
    for final in (False, False, True):
        session = bouts(game)[0]
        async with cup.lock:
            if flaw == "nobody rolled":
                await game.tables.change(
                    session, lambda t: game.referee.forfeit(t, t.players[1].id)
                )
            else:
                for score in (12, 2):
                    game.loaded.load(cargo(score))
                    await game.move(session, REROLL)
                    await game.move(session, KEEP)
                if final:
                    await game.tables.void(session)
        await game.settle()
    assert (cup.tournament.stage, cup.tournament.row.champion_id) == (Stage.FINISHED, None)
