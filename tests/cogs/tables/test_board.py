"""What a board says while its match is played, and the More panel behind it."""

import re

from bot.rules.dice import commitment
from tests.support.world import cargo, refused

HASH = re.compile(r"[0-9a-f]{24,}")
LATE = [(6, 1, 1, 2, 2), (5, 1, 2, 3), (4, 3, 3)]  # cargo comes with the third roll


def dice_shown(screen):
    """Each roll's faces, as a string of digits."""
    faces = "".join(re.findall(r"<:\w*?(?:die|held)([1-6])\w*:\d+>", screen.text))
    return [faces[at : at + 5] for at in range(0, len(faces), 5)]


async def test_a_first_message_explains_the_game_and_alone_has_a_hash(world):
    table = await world.slash(world.cleo, "ship", world.thread(), format="target")
    challenge = await world.slash(world.anne, "challenge", opponent=world.ben, format="single")
    for first in (table, challenge, await world.slash(world.anne, "daily")):
        assert "three rolls" in first
        assert "cargo" in first
        assert [len(digits) for digits in HASH.findall(first.text)] == [24]
    assert "Race to 50" in table
    assert "Settings" in (await world.press(world.cleo, table, "More")).buttons

    seal = commitment(world.tables.in_channel(world.channel.id)[0].table.seed)
    assert f"-# 🔒 Fair dice, sealed in advance: {seal[:24]}" in challenge.text.splitlines()
    await world.press(world.ben, challenge, "Accept")
    assert not HASH.search(challenge.text)
    assert seal in await world.more(world.cleo, challenge, "Fair dice")
    await world.turns(challenge, 9, 3)
    assert not any(HASH.search(post.text) for post in world.posts())
    assert seal in await world.more(world.cleo, challenge, "Verify")


async def test_against_the_computer_ones_own_dice_stay_in_sight_and_its_choices_are_told(world):
    board = await world.table(world.anne, level="mate")
    world.dice.load(*LATE, cargo(5), (3, 1), (4, 4), cargo(11))
    for _ in LATE:
        await world.press(world.anne, board, "Roll")
    assert dice_shown(board) == ["65433", "65465"]
    for line in ("Anne got cargo 6", "Computer rerolled a 5, then a 4, and got 8", "kept cargo 11"):
        assert line in board
    assert "Mate" in await world.press(world.anne, board, "More")


async def test_a_table_of_ten_shows_who_leads_and_who_is_next(world):
    guests = [world.ben, world.cleo, world.dev, world.emre, *map(world.member, "FGHIJ")]
    board = await world.table(world.anne, *guests)
    await world.turns(board, 7, 9)
    assert "Ben · cargo 9\nAnne · cargo 7\nCleo\nDev\nEmre\n-# and 5 more" in board
    assert world.mover(board) is world.cleo
    assert "Next: Dev" in board

    # Cleo never came, so the clock's dice cannot win for her.
    world.dice.load(cargo(12))
    await world.wait(61)
    assert "need 10" in board
    assert "Ben · cargo 9\nAnne · cargo 7\nCleo · cargo 0" in board
    assert "never rolled cannot win" in board


async def test_more_is_private_and_offers_a_spectator_no_move(world):
    board = await world.duel(format="total")
    await world.turns(board, 7, 0, 9)
    to_read = {"How to play", "Fair dice", "Every turn so far"}
    assert set((await world.press(world.cleo, board, "More")).buttons) == to_read
    assert (await world.more(world.cleo, board, "How to play")).ephemeral

    panel = await world.press(world.anne, board, "More")
    assert panel.ephemeral
    assert set(panel.buttons) == {*to_read, "Quick roll: off", "Bring the board down", "Forfeit"}
    await world.press(world.anne, panel, "Every turn so far")
    assert dice_shown(panel) == ["65461", *["11223"] * 3, "65463"]
    await world.press(world.anne, panel, "More")

    lower = await world.press(world.anne, panel, "Bring the board down")
    assert [post.id for post in world.posts()] == [lower.id] != [board.id]
    late = await world.press(world.ben, lower, "More")
    await world.press(world.anne, panel, "Forfeit")
    assert not lower.over
    await world.press(world.anne, panel, "Yes, forfeit")
    assert "Ben wins" in lower
    assert refused(await world.press(world.ben, late, "Bring the board down"), "is over")


async def test_a_group_playing_for_rounds_is_told_of_this_round(world):
    board = await world.table(world.anne, world.ben, world.cleo, world.dev, format="wins")
    await world.turns(board, 10, 2)
    assert "Anne ○○○ · cargo 10 this round\nBen ○○○ · cargo 2 this round" in board
    assert "You need 11 to lead this round" in board


async def test_equals_on_a_scorecard_stand_in_the_order_of_play(world):
    world.dice.leader = 2
    board = await world.table(world.anne, world.ben, world.cleo)
    await world.turns(board, 8, 8)
    assert "Cleo · cargo 8\nAnne · cargo 8\nBen\n" in board
