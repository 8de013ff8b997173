import time

import pytest

from bot.rules import REROLL, Forfeit
from bot.tables.clock import LATE_SECONDS
from bot.tables.modes import MODES, Kind
from bot.tables.table import Ending
from bot.tables.time_limits import TimeLimits
from tests.support.world import cargo, eventually


def test_every_kind_has_a_mode():
    assert set(MODES) == set(Kind)


async def test_the_clock_plays_the_turn_and_the_next_miss_forfeits(game):
    session = await game.open(1, 2)
    game.loaded.load(cargo(7))
    await game.run_out(session)
    (played,) = session.table.match.turns
    assert (played.seat, played.turn.score, played.by_clock) == (0, 7, True)
    await game.turns(session, 5, 5)
    await game.run_out(session)
    assert (session.table.events[-1], session.table.winner) == (Forfeit(0, by_clock=True), 1)


async def test_a_table_with_no_turn_to_play_expires(game):
    session = await game.open(1, kind=Kind.OPEN)
    await game.run_out(session)
    assert (session.table.ending, len(game.tables)) == (Ending.EXPIRED, 0)


async def test_a_turn_in_which_nobody_could_press_starts_afresh(game):
    session = await game.open(1, 2)
    game.connected = False
    await game.run_out(session)
    assert session.table.version == 0
    assert session.countdown.seconds == TimeLimits.turn


@pytest.mark.parametrize("by", ["a pause", "a move"])
async def test_a_turn_is_saved_by_what_happens_just_before_its_timeout(game, by):
    session = await game.open(1, 2)

    async def save(session):
        game.tables.clock.pause(session) if by == "a pause" else await game.move(session, REROLL)

    game.tables.before_timeout.subscribe(save)
    await game.run_out(session)
    assert not session.table.match.turns
    assert not session.table.ending


async def test_a_table_left_paused_expires_with_no_loser(game):
    session = await game.open(1, 2)
    game.tables.clock.pause(session)
    await game.run_out(session)
    assert (session.table.ending, session.table.winner) == (Ending.EXPIRED, None)


async def test_a_change_found_by_reading_the_store_again_is_signalled(game):
    session, versions = await game.open(1, 2), []
    before = session.table
    await game.move(session, REROLL)
    session.state, session.unconfirmed = before, True  # as if the commit's answer had been lost
    game.tables.on_changed.subscribe(lambda session, before: versions.append(session.table.version))
    await game.tables.change(session, lambda table: table)
    assert versions == [1]


async def test_a_failed_write_does_not_start_a_paused_clock(game):
    session = await game.open(1, 2)
    game.tables.clock.pause(session)
    fault = "CREATE TRIGGER fault BEFORE UPDATE ON matches BEGIN SELECT RAISE(FAIL, 'no'); END"
    await game.store.database.write(lambda connection: connection.exec_driver_sql(fault))
    await game.run_out(session)
    assert (session.table.ending, session.deadline) == (None, None)
    assert game.scheduler.failures(session) == 1


async def test_reminders_rest_once_a_timer_has_fired_late(game):
    session, reminded = await game.open(1, 2), []
    clock = game.tables.clock
    clock.on_halfway.subscribe(reminded.append)
    clock.time_limits = TimeLimits(turn=0.4)
    for stall in (0.2 + 2 * LATE_SECONDS, 0):
        clock.restart(session)
        time.sleep(stall)
        await eventually(lambda: not session.reminder_due)
    assert reminded == []
