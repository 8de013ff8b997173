import json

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
    record = json.loads(
        (
            await world.press(world.anne, await world.press(world.anne, board, "More"), "Verify")
        ).file()
    )
    assert [turn["hints"] for turn in record["turns"]] == [[1], []]
    assert "No choice has mattered yet" in await world.stats(world.anne, "accuracy")


async def test_hints_between_people_are_off_until_an_admin_allows_them(world):
    board = await world.table(world.anne, world.ben, world.cleo, format="wins")
    world.dice.load(cargo(10), cargo(9))
    await world.press(world.anne, board, "Roll")
    assert "Hint" not in board.buttons
    panel = await world.admin_page("admin_hints:1")
    await world.press(world.admin, panel, "Hints between people: off")
    await world.press(world.anne, board, "Keep")
    await world.press(world.ben, board, "Roll")
    hint = await world.press(world.ben, board, "Hint")
    assert "short of the 10 to beat" in hint
    assert "Not exact" in hint
    await world.press(world.admin, panel, "Hints between people: on")
    assert refused(await world.press(world.ben, board, "Hint"), "Hints are off")


async def test_odds_says_when_the_choice_does_not_matter(world):
    odds = await world.slash(world.anne, "odds", cargo=7, rolls_left=1, format="wins", facing=0)
    assert "The choice does not matter" in odds
    assert "Every move leaves you the same chance to win." in odds
    assert "✅" not in odds


async def test_odds(world):
    position = {"format": "wins", "mine": 1, "theirs": 2, "facing": 8, "cargo": 8, "rolls_left": 2}
    odds = await world.slash(world.anne, "odds", **position)
    assert refused(odds, "Keep: 24.9% to win\n✅ Reroll: 27.3% to win")
    held = await world.slash(world.anne, "odds", cargo=7, rolls_left=1, house_rule=True, high_die=6)
    assert "✅ Reroll the 1" in held
    answer = await world.slash(world.anne, "odds", **position | {"mine": 3})
    assert refused(answer, "`mine` of 3 is impossible")
