"""Challenges that wait for an answer, and a group's rematch."""

from tests.cogs.privacy.test_forgetting import forget
from tests.support.world import refused


def seated(world):
    return [player.name for player in world.tables.at(world.channel.id).table.players]


async def group_match(world):
    """Cleo wins it."""
    board = await world.table(world.anne, world.ben, world.cleo)
    await world.turns(board, 5, 6, 7)
    return board


async def test_a_challenge_leaves_the_channel_free_and_moves_if_it_is_taken(world):
    offer = await world.slash(world.anne, "challenge", opponent=world.ben, format="single")
    other = await world.duel(world.cleo, world.dev)
    assert "Roll" in other.buttons
    await world.restart()

    assert (await world.press(world.emre, offer, "Accept")).ephemeral
    assert not world.channel.threads
    await world.press(world.ben, offer, "Accept")
    assert "moved to a thread" in offer
    board, _ping = world.posts(*world.channel.threads)
    there = f"/channels/{board.channel_id}/messages"
    _, call = (request.json for request in world.env.http_requests if request.path == there)
    assert call["allowed_mentions"]["users"] == [world.anne.id, world.ben.id]
    assert world.anne.mention in call["content"]
    await world.turns(board, 9, 3)
    assert "Anne wins 9–3" in board
    assert seated(world) == ["Cleo", "Dev"]


async def test_with_no_thread_to_be_had_a_challenge_says_why_and_waits(world):
    world.deny(create_public_threads=True)
    offer = await world.slash(world.anne, "challenge", opponent=world.ben)
    table = await world.slash(world.cleo, "ship")
    assert refused(await world.press(world.ben, offer, "Accept"), "thread")
    await world.press(world.cleo, table, "Leave")
    await world.press(world.ben, offer, "Accept")
    assert "Roll" in offer.buttons


async def test_an_expired_challenge_names_its_players_and_can_be_returned(world):
    offer = await world.slash(world.anne, "challenge", opponent=world.ben, format="target")
    await world.wait(301)
    assert "Anne" in offer
    assert "Ben" in offer
    await world.restart()
    assert (await world.press(world.cleo, offer, "Challenge back")).ephemeral
    back = await world.press(world.ben, offer, "Challenge back")
    assert back.pinged == [world.anne.id]
    assert "Race to 50" in back
    await world.press(world.anne, back, "Accept")
    assert seated(world) == ["Ben", "Anne"]
    assert "Roll" in back.buttons


async def test_a_groups_rematch_is_joined_and_left_and_keeps_the_evenings_tally(world):
    await world.beat(world.anne, world.ben)
    await world.wait(7 * 3600)
    await world.beat(world.anne, world.ben, world.thread())
    again = await world.press(world.anne, await group_match(world), "Rematch")
    assert sorted(again.pinged) == [world.ben.id, world.cleo.id]
    assert "Wins so far: Cleo 1\n" in again

    await world.press(world.dev, again, "Join")
    await world.press(world.ben, again, "Leave")
    await world.press(world.cleo, again, "Join")
    assert seated(world) == ["Anne", "Dev", "Cleo"]
    await world.turns(again, 5, 6, 7)
    third = await world.press(world.dev, again, "Rematch")
    assert "Wins so far: Cleo 2\n" in third

    await world.press(world.anne, third, "Join")
    await world.press(world.dev, third, "Start")
    assert seated(world) == ["Dev", "Anne"]
    assert "Roll" in third.buttons


async def test_after_a_restart_rematch_still_takes_ones_seat(world):
    board = await group_match(world)
    again = await world.press(world.anne, board, "Rematch")
    await world.press(world.dev, again, "Join")
    await world.restart()
    again = await world.press(world.cleo, board, "Rematch")
    assert "Cleo 1" in again
    assert "Roll" in (await world.press(world.ben, board, "Rematch")).buttons
    assert seated(world) == ["Anne", "Ben", "Cleo", "Dev"]


async def test_a_forgotten_member_leaves_a_rematch_and_its_tally(world):
    board = await group_match(world)
    again = await world.press(world.anne, board, "Rematch")
    await forget(world, world.cleo)
    assert "Cleo" not in again
    assert world.cleo.mention not in again.text
    await world.press(world.anne, again, "Leave")

    again = await world.press(world.ben, board, "Rematch")
    assert again.pinged == [world.anne.id]
    assert "Wins so far" not in again
    await world.press(world.anne, again, "Join")
    assert "Roll" in again.buttons


async def test_a_second_tap_on_rematch_leaves_the_message_that_pinged(world):
    board = await world.beat(world.anne, world.ben)
    offer = await world.press(world.anne, board, "Rematch")
    assert "Go to the table" in (await world.press(world.anne, board, "Rematch")).buttons
    assert world.posts()[-1].id == offer.id
