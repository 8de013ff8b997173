import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.demo import text_of, walk
from bot.platform.emoji import ARTWORK
from bot.tables.modes import MODES
from bot.tables.table import Ending, Table, Terms
from cogs.coach.views.review import review_view
from data.records import Player
from tests.support.playouts import any_rules, play_out
from tests.support.world import cargo


async def test_review_opens_with_a_verdict_the_chart_and_the_readers_costliest_choice(world):
    board = await world.duel(format="single")
    await world.turns(board, 10, 8)
    review = await world.press(world.ben, board, "Review")
    assert review.ephemeral
    assert "Part dice, part choices\nAnne won. You got 0 of 1 choice right." in review
    assert "Your costliest choice" in review
    assert "You kept cargo 8. Rerolling was better: 23% to win, not 0%." in review
    assert "<:die6:" in review.text
    assert review.file().startswith(b"\x89PNG")
    (gallery,) = (c for c in walk(review.components) if "items" in c)
    assert "Ben's chance to win" in gallery["items"][0]["description"]
    assert review.buttons == ["All turns", "Details"]
    assert f"Match {board.menu('review')['custom_id'].split(':')[2]}" in review

    await world.press(world.ben, review, "Details")
    assert "Ben 50% → 0%\n-# The dice -27% · Own mistakes -23%\n" in review
    assert not review.attachments
    await world.press(world.ben, review, "Back")
    assert len(review.attachments) == 1

    winners = await world.press(world.anne, board, "Review")
    assert "You won. You chose the best move every time." in winners
    assert "costliest" not in winners
    for label in ("Details", "Next"):
        await world.press(world.anne, winners, label)
    assert "Ben kept cargo 8." in winners
    spectators = await world.press(world.cleo, board, "Review")
    assert "1 of 2 choices right" in spectators
    assert "The costliest choice" in spectators
    assert "Ben kept cargo 8." in spectators


async def test_the_verdict_follows_what_decided_the_match(world):
    for scores, verdict in (
        ((12, 0), "The dice decided it\nAnne won. You made no choice that mattered."),
        ((2, 0), "Luck saved the winner\nAnne won. You made no choice that mattered."),
    ):
        board = await world.duel(format="single")
        await world.turns(board, *scores)
        assert verdict in await world.press(world.ben, board, "Review")

    board = await world.duel(format="single")
    await world.turns(board, 11)
    world.dice.load(cargo(12), (1, 1), (1, 1))
    for label in ("Roll", "Reroll", "Reroll"):
        await world.press(world.ben, board, label)
    review = await world.press(world.ben, board, "Review")
    assert "Choices decided it" in review
    assert "You rerolled cargo 12. Keeping it was better: 100% to win, not 11%." in review


async def test_a_group_verdict_does_not_praise_a_reader_who_chose_badly(world):
    board = await world.table(world.anne, world.ben, world.cleo)
    await world.turns(board, 3, 2, 0)
    review = await world.press(world.ben, board, "Review")
    assert "Choices decided it\nAnne won. You got 0 of 1 choice right." in review
    review = await world.press(world.anne, board, "Review")
    assert "You won. You got 0 of 1 choice right." in review
    assert "better play" not in review


async def test_the_clocks_mistake_is_not_called_the_readers(world):
    board = await world.duel(format="single")
    await world.turns(board, 7)
    world.dice.load(cargo(3))
    await world.press(world.ben, board, "Roll")
    await world.wait(61)
    review = await world.press(world.ben, board, "Review")
    assert "Anne won. Only the clock chose badly." in review
    assert "The clock's choice" in review


async def test_two_players_of_one_name_are_told_apart_in_the_chart_too(world):
    one, other = world.member("Sam"), world.member("Sam")
    review = await world.press(other, await world.beat(one, other), "Review")
    (gallery,) = (c for c in walk(review.components) if "items" in c)
    assert f"Sam ({other.id % 10_000:04})'s chance" in gallery["items"][0]["description"]
    assert f"{one.id % 10_000:04}\\) won" in review


async def test_a_match_with_no_chart_says_why(world):
    board = await world.table(world.anne, world.ben, world.cleo, format="total", length=1)
    await world.turns(board, 5, 6, 7)
    review = await world.press(world.anne, board, "Review")
    assert "Cleo won. With three or more players, I can only judge a single round." in review
    assert (review.attachments, review.buttons) == ([], ["All turns"])

    board = await world.duel()
    await world.turns(board, 2)
    await world.wait(3600)
    review = await world.press(world.anne, board, "Review")
    assert "Not played out" in review
    assert "You kept cargo 2." in review
    assert not review.attachments


@pytest.mark.parametrize(("name", "explained"), [("山田太郎", True), ("Nguyễn Huệ", False)])
async def test_the_text_explains_a_number_in_the_chart(world, name, explained):
    board = await world.beat(world.member(name), world.ben)
    assert (f"#1 is {name}" in await world.press(world.cleo, board, "Review")) == explained


@settings(max_examples=25, deadline=None)
@given(any_rules, st.integers(2, 10), st.integers(), st.sampled_from([0, 0.05]), st.integers(1, 11))
def test_any_page_number_gives_a_page(rules, seats, seed, forfeits, reader):
    match, events = play_out(rules, seats, random.Random(seed), forfeits=forfeits)
    players = tuple(Player(seat + 1, "*" * 32) for seat in range(seats))
    kind = next(kind for kind, mode in MODES.items() if not mode.solo and not mode.computer)
    table = Table(1, kind, 1, 1, "en", players, Terms(), b"", 0)
    table = table._replace(events=tuple(events), match=match, ending=Ending.WON)
    emoji = {file.stem: f"<:{file.stem}:{10**18}>" for file in ARTWORK.glob("*.png")}
    for page in (0, 1, 2, 999):
        view, files = review_view(table, match, emoji, page, reader)
        shown = view.to_components()
        assert len(text_of(shown)) < 4000
        assert len(files) == sum("items" in each for each in walk(shown))
        assert ("Back" in str(shown)) == (page > 0 and "All turns" not in str(shown))
