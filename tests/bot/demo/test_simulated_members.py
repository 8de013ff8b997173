"""One person can see everything in the demo through to its end."""

from contextlib import asynccontextmanager

import pytest

from bot.demo import labels_of, words_of
from bot.demo.visit import open_visit
from tests.support.world import LoadedDice


class Anne:
    """She acts as the page lets her: in one channel, and with the others answering each time."""

    def __init__(self, visit):
        self.env, self.channel, self.actor, self.others, self.card = visit
        self.services = self.env.bot.services

    def posts(self):
        seen = self.channel.history(viewer=self.actor)
        return [(m, self.env.backend.get_message(self.channel.id, m.id)) for m in reversed(seen)]

    def sees(self, words):
        return any(words in words_of(stored) for _, stored in self.posts())

    async def slash(self, name, **options):
        await self.actor.slash(self.channel, name, **options)
        await self.others.catch_up()

    async def press(self, *starts):
        """Press the lowest button whose label starts so. Return whether there was one."""
        for message, stored in self.posts():
            for label in labels_of(stored.components):
                if label.startswith(starts):
                    await self.actor.click(message, label=label)
                    await self.card.answer()
                    await self.others.catch_up()
                    return True
        return False

    async def play(self):
        while await self.press("Roll", "Keep "):
            pass
        assert not list(self.services.tables)


@asynccontextmanager
async def visiting(*rolls):  # no fixture, as SimCord must end in the task that it began in
    dice = LoadedDice()
    async with open_visit(dice) as visit:
        dice.load(*rolls)
        yield Anne(visit)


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
        assert any(outcome in words_of(stored) for _, stored in anne.posts()[:-1])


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
        typed, pressed, _card = (words_of(stored) for _, stored in anne.posts())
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
    eight, twelve = (6, 5, 4, 4, 4), (6, 5, 4, 6, 6)
    async with visiting(*[eight] * 7, twelve) as anne:
        await anne.slash("allhands", turns=1)
        for _ in ("the round", "its roll-off"):
            assert await anne.press("Take my turn")
            await anne.play()
        assert anne.sees("Anne wins")
