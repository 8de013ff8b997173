"""Every name can be seen, and told from the others beside it."""

import re

import pytest

from cogs.ui.names import plain_name, shortened, told_apart, width
from data.records import Player

BLANK = ["\u3164", "\u2800\u2800", "\u200b \u2060", "\uffa0\u115f", "\ufe0f"]


def shown(*names):
    return [plain_name(p) for p in told_apart([Player(*each) for each in enumerate(names, 10_001)])]


@pytest.mark.parametrize("name", BLANK)
def test_a_stored_name_that_shows_as_nothing_is_replaced(name):
    assert shown(name, "Ben") == ["Player (0001)", "Ben"]


@pytest.mark.parametrize("twin", ["Sam", "sam", "𝐒𝐚𝐦", "S\u200bam", "Sam\u3164"])
def test_names_that_look_alike_get_the_end_of_their_id(twin):
    one, other, third = shown("Sam", twin, "Samuel")
    assert (one, other[-7:], third) == ("Sam (0001)", " (0002)", "Samuel")


def test_a_shortened_name_keeps_what_tells_it_apart():
    twins = told_apart([Player(id, "Maximiliane Schmidt") for id in (1, 2)])
    names = [shortened(twin, 15).name for twin in twins]
    assert [name[-8:] for name in names] == ["… (0001)", "… (0002)"]
    assert max(map(width, names)) <= 15


async def test_a_blank_nickname_gives_way_to_the_accounts_name(world):
    board = await world.beat(world.member("ghost", nick=BLANK[0]), world.ben)
    assert "🏆 ghost wins" in board
    assert "🥇 ghost" in await world.slash(world.ben, "leaderboard")


async def test_two_members_called_sam_are_told_apart_on_every_screen(world):
    one, other = (world.member(f"sam{n}", nick="Sam") for n in range(2))
    board = await world.duel(one, other, format="single")
    await world.turns(board, 9)
    texts = [board.plain]
    await world.turns(board, 3)
    stats = await world.slash(one, "stats", versus=other)
    texts += [board.plain, (await world.slash(one, "leaderboard")).plain, stats.plain]
    for text in texts:
        assert len(set(re.findall(r"Sam \\\((\d{4})", text))) == 2, text
    assert f"Sam \\({one.id % 10_000:04}\\) wins" in world.posts()[1]
