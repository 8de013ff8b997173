"""Failures that say nothing about the bot's access to a channel."""

import errno
import logging
from datetime import timedelta

import discord
import pytest
from PIL import Image

from tests.support.world import refused


def edits(world):
    return sum(request.method == "PATCH" for request in world.env.http_requests)


@pytest.mark.parametrize(("status", "code"), [(400, 200000), (403, 200000), (400, 50035)])
async def test_a_refused_redraw_costs_no_match_and_no_turn(world, status, code):
    board = await world.duel(format="single")
    world.env.inject_error("PATCH", "*", status=status, code=code, times=None)
    await world.wait(3600)
    assert 1 < edits(world) < 10
    world.env.backend.faults.clear()
    await world.press(world.anne, board, "Roll")
    assert "2 rolls left" in board
    assert "⏰" not in board
    assert "⚠️" not in board


async def test_a_board_that_is_refused_for_ever_frees_its_channel(world):
    await world.duel()
    world.env.inject_error("PATCH", "*", status=400, code=200000, times=None)
    await world.wait(25 * 3600)
    assert len(world.tables) == 0


async def test_whoever_presses_is_told_of_automod_and_the_board_catches_up(world):
    board = await world.duel()
    world.env.inject_error("POST", "*/callback", status=400, code=200000)
    world.env.inject_error("PATCH", "*", status=400, code=200000)
    assert refused(await world.press(world.anne, board, "Roll"), "AutoMod blocked")
    assert "3 rolls left" in board
    await world.wait(11)
    assert "2 rolls left" in board


async def test_a_result_whose_board_is_refused_is_still_announced(world):
    board = await world.duel(format="single")
    await world.turns(board, 9)
    world.env.inject_error("PATCH", "*", status=400, code=200000, times=None)
    await world.forfeit(world.ben, board)
    assert "Anne wins" in world.posts()[-1]
    assert len(world.tables) == 0


async def test_an_error_from_the_hosts_own_files_is_a_bug(world, monkeypatch, caplog):
    def no_files(*args, **options):
        raise OSError(errno.EMFILE, "Too many open files")

    board = await world.beat(world.anne, world.ben)
    monkeypatch.setattr(Image.Image, "save", no_files)
    assert refused(await world.press(world.anne, board, "Review"), "went wrong on my side")
    (logged,) = [record for record in caplog.records if record.levelno >= logging.WARNING]
    assert logged.exc_info[0] is OSError
    caplog.clear()


@pytest.mark.parametrize(("hours", "wait", "route"), [(1, 0, "webhooks"), (-1, 900, "channels")])
async def test_a_tokens_life_does_not_follow_the_wall_clock(world, monkeypatch, hours, wait, route):
    board = await world.duel()
    utcnow = discord.utils.utcnow
    monkeypatch.setattr(discord.utils, "utcnow", lambda: utcnow() + timedelta(hours=hours))
    world.tables.clock.pause(world.tables.at(world.channel.id))
    await world.wait(wait)
    before = len(world.env.http_requests)
    await world.forfeit(world.ben, board)
    sent = world.env.http_requests[before:]
    assert [r.path.split("/")[1] for r in sent if r.method == "PATCH"] == [route]
