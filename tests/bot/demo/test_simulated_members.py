"""One person can see everything in the demo through to its end."""

import pytest

from bot.demo import words_of
from tests.support.demo import EIGHT, TWELVE, visiting


async def test_a_table_a_challenge_and_their_rematches():
    async with visiting() as anne:
        assert await anne.press("A table of four")
        assert await anne.press("Start")
        await anne.play()
        assert await anne.press("Rematch")
        await anne.play()

        await anne.slash("ship")
        assert await anne.press("Leave")
        assert not list(anne.services.tables)  # the others started and played without her

        ben, *_ = anne.others.by_id.values()
        await anne.slash("challenge", opponent=ben, format="single")
        await anne.play()
        assert await anne.press("Rematch")
        await anne.play()


WAYS = {
    "The computer": (["Start"], "Computer"),
    "A duel": ([], "Ben"),
    "A table of four": (["Start"], "🥇"),
    "All hands": (["Take my turn"], "🥇"),
    "Daily voyage": ([], "of 4"),
    "Tournament": (["Start"], "wins the tournament"),
}


@pytest.mark.parametrize("way", WAYS)
async def test_each_way_to_play_needs_only_buttons(way):
    presses, outcome = WAYS[way]
    async with visiting() as anne:
        for label in (way, *presses):
            assert await anne.press(label)
        await anne.play()
        while await anne.press("Take my turn"):  # a roll-off
            await anne.play()
        assert any(outcome in words_of(stored) for _, stored in anne.posts()[:-2])


async def test_whatever_is_left_unfinished_stands_in_the_way_of_nothing():
    async with visiting() as anne:

        def seats():
            return len(anne.services.tables.at(anne.channel.id).table.players)

        for label in ("The computer", "Start", "Daily voyage", "All hands", "A table of four"):
            assert await anne.press(label)
        assert seats() == 4
        assert await anne.press("A duel") and seats() == 2
        assert await anne.press("Tournament") and await anne.press("Start")
        assert anne.services.tables.at(anne.channel.id).table.tournament_id
        assert await anne.press("A table of four") and seats() == 4
        assert anne.sees("wins the tournament")


@pytest.mark.parametrize(
    ("label", "command"),
    [
        ("Leaderboard", "leaderboard"),
        ("My stats", "stats"),
        ("How to play", "rules"),
        ("Admin panel", "shipadmin"),
    ],
)
async def test_the_cards_other_buttons(label, command):
    async with visiting() as anne:
        assert await anne.press(label)
        await anne.slash(command)
        typed, pressed, _card, _welcome = (words_of(stored) for _, stored in anne.posts())
        assert pressed == typed


@pytest.mark.parametrize("planned", [False, True])
async def test_a_tournament_is_played_in_the_channel(planned):
    async with visiting() as anne:
        await anne.slash("tournament", format="single", **{"starts_in": "1h"} if planned else {})
        if planned:
            assert await anne.press("Join")
            await anne.env.advance_time(3600)
            await anne.others.catch_up()
        else:
            assert await anne.press("Start")
        await anne.play()
        assert anne.sees("wins the tournament")


async def test_a_tied_round_for_all_hands_goes_on_to_a_winner():
    async with visiting(*[EIGHT] * 7, TWELVE) as anne:
        await anne.slash("allhands", turns=1)
        for _ in ("the round", "its roll-off"):
            assert await anne.press("Take my turn")
            await anne.play()
        assert anne.sees("Anne wins")
