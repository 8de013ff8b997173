"""What a board says while its match is played, and the More panel behind it."""

import re

from bot.rules.dice import commitment
from tests.support.world import BUST, cargo, refused

HASH = re.compile(r"[0-9a-f]{24,}")
# Cargo comes with the second roll, and with the third.
EARLY = [(5, 4, 1, 2, 3), (6, 5, 4, 4, 4)]
LATE = [(6, 1, 1, 2, 2), (5, 1, 2, 3), (4, 3, 3)]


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
    assert "Settings" in table.buttons

    seal = commitment(world.tables.in_channel(world.channel.id)[0].table.seed)
    assert f"-# 🔒 {seal[:24]}" in challenge.text.splitlines()
    await world.press(world.ben, challenge, "Accept")
    assert not HASH.search(challenge.text)
    assert seal in await world.more(world.cleo, challenge, "Fair dice")
    await world.turns(challenge, 9, 3)
    assert not any(HASH.search(post.text) for post in world.posts())
    assert seal in await world.press(world.cleo, challenge, "Verify")


async def test_quick_roll_shows_each_roll_and_makes_the_same_events(world):
    quick = await world.duel(format="total", length=2)
    world.dice.load(*EARLY, *BUST, *LATE)
    await world.press(world.anne, quick, "Quick roll")
    assert dice_shown(quick) == ["54123", "65444"]
    assert "Keep 8" in quick.buttons
    assert "Quick roll" not in quick.buttons
    await world.press(world.anne, quick, "Keep 8")

    assert (await world.press(world.anne, quick, "Quick roll")).ephemeral
    drawn = quick.components
    await world.press(world.ben, quick, "Quick roll")
    assert dice_shown(quick) == ["11223"] * 3
    # Ben leads off the next round, and a double tap must not play that turn too.
    await world.press_stale(world.ben, quick, drawn, "Quick roll")
    assert dice_shown(quick) == ["11223"] * 3
    await world.press(world.ben, quick, "Quick roll")
    assert dice_shown(quick) == ["61122", "65123", "65433"]

    thread = world.thread()
    single = await world.duel(channel=thread, format="total", length=2)
    world.dice.load(*EARLY, *BUST, *LATE)
    for label in ("Roll", "Roll", "Keep", *["Roll"] * 6):
        await world.press(world.mover(single), single, label)
    assert world.tables.at(thread.id).table.events == world.tables.at(world.channel.id).table.events


async def test_against_the_computer_ones_own_turn_stays_in_sight(world):
    board = await world.table(world.anne)
    world.dice.load(*LATE, cargo(12), cargo(11))
    await world.press(world.anne, board, "Quick roll")
    assert dice_shown(board) == ["61122", "65123", "65433", "65466", "65465"]
    assert "Admiral" in await world.press(world.anne, board, "More")


async def test_a_table_of_ten_shows_who_leads_and_who_is_next(world):
    guests = [world.ben, world.cleo, world.dev, world.emre, *map(world.member, "FGHIJ")]
    board = await world.table(world.anne, *guests)
    await world.turns(board, 7, 9)
    assert "Ben leads with 9" in board
    assert world.mover(board) is world.cleo
    assert "Next: Dev" in board

    # Cleo never came, so the clock's dice cannot win for her.
    world.dice.load(cargo(12))
    await world.wait(61)
    assert "need 10" in board
    assert "Ben leads with 9" in board


async def test_more_is_private_and_offers_a_spectator_no_move(world):
    board = await world.duel(format="total")
    await world.turns(board, 7, 0, 9)
    to_read = {"How to play", "Fair dice", "Every turn so far"}
    assert set((await world.press(world.cleo, board, "More")).buttons) == to_read
    assert (await world.more(world.cleo, board, "How to play")).ephemeral

    panel = await world.press(world.anne, board, "More")
    assert panel.ephemeral
    assert set(panel.buttons) == {*to_read, "Bring the board down", "Forfeit"}
    await world.press(world.anne, panel, "Every turn so far")
    assert dice_shown(panel) == ["65461", *["11223"] * 3, "65463"]
    await world.press(world.anne, panel, "Back")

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
    assert "Best this round: Anne with 10" in board
    assert "You need 11 to lead this round" in board
