import json

from bot.demo import walk
from tests.support.world import cargo, refused


async def test_the_board_shows_win_chances_only_where_they_are_exact(world):
    board = await world.duel(format="single")
    await world.turns(board, 8)
    assert "Ben 25% to win" in board
    await world.turns(board, 2)
    board = await world.table(world.anne, world.ben, world.cleo, format="total")
    assert "%" not in board


async def test_a_hint_against_the_computer_is_private_exact_and_recorded(world):
    board = await world.table(world.anne, format="single")
    world.dice.load(cargo(8), cargo(12))
    await world.press(world.anne, board, "Roll")
    assert refused(await world.press(world.ben, board, "Hint"), "not playing")
    hint = await world.press(world.anne, board, "Hint")
    assert refused(hint, "Keep: 74.5% to win\n✅ Reroll: 74.7% to win\nIt is close")
    await world.restart()
    await world.press(world.anne, board, "Keep")
    record = json.loads((await world.press(world.anne, board, "Verify")).file())
    assert [turn["hints"] for turn in record["turns"]] == [[1], []]
    assert "Captain 0–1\n" in await world.slash(world.anne, "stats")  # and no accuracy


async def test_hints_between_people_are_off_until_an_admin_allows_them(world):
    board = await world.table(world.anne, world.ben, world.cleo, format="wins")
    world.dice.load(cargo(10), cargo(9))
    await world.press(world.anne, board, "Roll")
    assert "Hint" not in board.buttons
    panel = await world.slash(world.admin, "shipadmin")
    await world.press(world.admin, panel, "Hints between people: off")
    await world.press(world.anne, board, "Keep")
    await world.press(world.ben, board, "Roll")
    hint = await world.press(world.ben, board, "Hint")
    assert "short of the 10 to beat" in hint
    assert "Not exact" in hint
    await world.press(world.admin, panel, "Hints between people: on")
    assert refused(await world.press(world.ben, board, "Hint"), "Hints are off")


async def test_the_review_has_a_chart_the_costs_and_the_split(world):
    board = await world.duel(format="single")
    await world.turns(board, 10, 8)
    review = await world.press(world.cleo, board, "Review")
    assert review.ephemeral
    assert review.file().startswith(b"\x89PNG")
    (gallery,) = (c for c in walk(review.components) if "items" in c)
    assert "Anne started at 50%" in gallery["items"][0]["description"]
    assert "Round 1, Ben, cargo 8: Reroll was better than Keep. Cost: 22.8%." in review
    assert "Start 50.5% · luck -27.6%\nChoices: own -22.8% · others +0.0%" in review
    await world.press(world.cleo, review, "▶")
    assert "6 5 4 6 4 → cargo 10 · Anne" in review


async def test_other_matches_get_their_turns_and_the_reason(world):
    board = await world.table(world.anne, world.ben, world.cleo, format="total", length=1)
    await world.turns(board, 5, 6, 7)
    review = await world.press(world.anne, board, "Review")
    assert "only the single round is solved exactly" in review
    assert "cargo 7 · Cleo" in review
    assert not review.attachments

    board = await world.duel()
    await world.turns(board, 5)
    await world.forfeit(world.ben, board)
    assert "not played out" in await world.press(world.anne, board, "Review")


async def test_odds(world):
    position = {"format": "wins", "mine": 1, "theirs": 2, "facing": 8, "cargo": 8, "rolls_left": 2}
    odds = await world.slash(world.anne, "odds", **position)
    assert refused(odds, "Keep: 24.9% to win\n✅ Reroll: 27.3% to win")
    held = await world.slash(world.anne, "odds", cargo=7, rolls_left=1, house_rule=True, high_die=6)
    assert "✅ Reroll the 1" in held
    answer = await world.slash(world.anne, "odds", **position | {"mine": 3})
    assert refused(answer, "`mine` of 3 is impossible")


async def test_the_rules_card_takes_its_tips_from_the_solver(world):
    card = await world.slash(world.anne, "rules")
    assert refused(card, "keep 8 or more with two rolls left, 7 or more with one")
    assert "keep 9 or more, then 8 or more" in card
    assert "46% of all turns" in card
    assert "<:held6:" in card.text
