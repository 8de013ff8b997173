"""Getting a table, and everything that is refused on the way."""

import pytest

from tests.support.world import refused


async def test_the_host_sets_the_terms_and_starts(world):
    board = await world.slash(world.anne, "ship")
    assert board.buttons == ["Join", "Play the computer", "Leave", "More"]
    await world.press(world.ben, board, "Join")
    assert refused(await world.press(world.ben, board, "Join"), "already in")
    assert refused(await world.press(world.ben, board, "Start"), "Only the host")
    hosts_panel = (await world.press(world.anne, board, "More")).components
    panel = await world.press(world.ben, board, "More")
    assert "Settings" not in panel.buttons
    answer = await world.press_stale(world.ben, panel, hosts_panel, "Settings")
    assert refused(answer, "Only the host")
    assert refused(await world.press(world.cleo, board, "Leave"), "not playing")
    settings = await world.more(world.anne, board, "Settings")
    assert settings.ephemeral
    await world.pick(world.anne, settings, "format", "target")
    await world.pick(world.anne, settings, "length", "30")
    await world.press(world.anne, settings, "House rule: off")
    assert "Race to 30 cargo · House rule: you may reroll one cargo die alone" in board
    lobby = board.components
    await world.press(world.anne, board, "Start")
    assert "Race to 30 cargo" in board
    assert "House rule" in await world.press(world.anne, board, "More")
    assert refused(await world.press_stale(world.cleo, board, lobby, "Join"), "already started")


async def test_a_table_seats_ten(world):
    board = await world.slash(world.anne, "ship")
    alone = board.components
    for number in range(9):
        await world.press(world.member(f"Guest {number}"), board, "Join")
    assert "Join" not in board.buttons
    assert refused(await world.press_stale(world.ben, board, alone, "Join"), "All 10 places")
    answer = await world.press_stale(world.anne, board, alone, "Play the computer")
    assert refused(answer, "Someone has joined")


async def test_the_next_player_becomes_host_and_an_empty_table_closes(world):
    board = await world.slash(world.anne, "ship")
    await world.press(world.ben, board, "Join")
    full = board.components
    settings = await world.more(world.anne, board, "Settings")
    await world.press(world.anne, board, "Leave")
    assert "Ben is looking for a game" in board
    assert refused(await world.pick(world.anne, settings, "format", "total"), "Only the host")
    assert refused(await world.press_stale(world.ben, board, full, "Start"), "at least 2")
    await world.press(world.ben, board, "Leave")
    assert "Table closed" in board
    assert refused(await world.press_stale(world.cleo, board, full, "Join"), "closed")
    assert "Cleo is looking for a game" in await world.slash(world.cleo, "ship")


async def test_only_the_challenged_member_answers_and_only_the_challenger_withdraws(world):
    board = world.shown(await world.anne.context_menu(world.channel, "Challenge", world.ben))
    for member in (world.anne, world.cleo):
        for label in ("Accept", "Decline"):
            assert refused(await world.press(member, board, label), "who was challenged")
    assert refused(await world.press(world.ben, board, "Withdraw"), "Only the host")
    await world.press(world.ben, board, "Decline")
    assert "declined" in board
    board = await world.slash(world.anne, "challenge", opponent=world.ben)
    await world.press(world.anne, board, "Withdraw")
    assert "withdrawn" in board


async def test_challenges_that_cannot_be_played(world):
    robot = world.guild.add_member(world.env.create_user("Robot", bot=True))
    assert refused(await world.slash(world.anne, "challenge", opponent=world.anne), "yourself")
    assert refused(await world.slash(world.anne, "ship", opponent=robot), "Other bots")
    assert world.posts() == []


async def test_a_bad_length(world):
    for options, words in (
        ({"format": "total", "length": 21}, "between 1 and 20, not 21"),
        ({"format": "wins", "length": 11}, "between 1 and 10, not 11"),
        ({"format": "target", "length": 9}, "between 10 and 200, not 9"),
        ({"format": "single", "length": 2}, "takes no length"),
        ({"length": 3}, "needs a `format`"),
    ):
        assert refused(await world.slash(world.anne, "ship", **options), words), options
        assert world.posts() == []


async def test_wrong_presses_change_nothing(world):
    board = await world.duel(format="single")
    before, shown = board.text, board.components
    assert refused(await world.press(world.ben, board, "Roll"), "not your turn")
    assert refused(await world.press(world.cleo, board, "Roll"), "not playing")
    await world.more(world.anne, board, "Quick roll: off")
    assert refused(await world.press(world.ben, board, "Quick roll"), "not your turn")
    await world.more(world.anne, board, "Quick roll: on")
    players_panel = (await world.press(world.anne, board, "More")).components
    panel = await world.press(world.cleo, board, "More")
    assert "Forfeit" not in panel.buttons
    answer = await world.press_stale(world.cleo, panel, players_panel, "Forfeit")
    assert refused(answer, "not playing")
    assert board.text == before
    await world.turns(board, 5, 4)
    before = board.text
    assert refused(await world.press_stale(world.anne, board, shown, "Roll"), "is over")
    assert board.text == before
    assert len(world.posts()) == 2


async def test_an_unknown_button_of_ours_is_answered(world):
    board = await world.duel()
    odd = [
        {"type": 1, "components": [{"type": 2, "style": 1, "label": "Odd", "custom_id": "ship:y"}]}
    ]
    assert refused(await world.press_stale(world.anne, board, odd, "Odd"), "do not know")


async def test_challenging_our_bot_opens_a_table_that_leaves_the_channel_free(world):
    board = await world.slash(world.anne, "challenge", opponent=world.us)
    assert "Anne against Computer (Admiral)" in board
    settings = await world.more(world.anne, board, "Settings")
    await world.pick(world.anne, settings, "level", "deckhand")
    assert "Anne against Computer (Deckhand)" in board
    await world.press(world.anne, board, "Start")
    assert "Round 1 of 5" in board
    await world.table(world.ben)
    assert "Cleo is looking for a game" in await world.slash(world.cleo, "ship")

    again = await world.slash(world.anne, "ship", opponent=world.us)
    assert "Computer (Deckhand)" in await world.press(world.anne, again, "More")
    assert not board.exists


async def test_ship_brings_a_players_board_to_the_bottom(world):
    board = await world.duel()
    await world.turns(board, 8)
    before = board.text
    moved = await world.slash(world.ben, "ship")
    assert [post.id for post in world.posts()] == [moved.id]
    assert (moved.text, moved.pinged) == (before, [])
    await world.restart()
    await world.turns(moved, 3)
    assert "Anne won round 1 with 8" in moved


async def test_an_old_board_that_could_not_be_deleted_points_to_the_new_one(world):
    board = await world.duel()
    world.env.inject_error("DELETE", "*", status=403, code=50013, times=None)
    moved = await world.slash(world.anne, "ship")
    await world.press(world.anne, board, "Roll")
    assert "This board has moved" in board
    assert "2 rolls left" in moved
    world.env.backend.faults.clear()
    await world.wait(10)
    assert not board.exists


async def test_others_get_a_link_and_a_thread_of_their_own(world):
    board = await world.duel()
    busy = await world.slash(world.cleo, "ship", opponent=world.dev, format="total", length=7)
    assert refused(busy, "already has a table")
    assert str(board.id) in str(busy.components)
    await world.press(world.cleo, busy, "Open my own in a thread")
    (challenge,) = world.posts(*world.channel.threads)
    assert challenge.pinged == [world.dev.id]
    await world.press(world.dev, challenge, "Accept")
    assert "Round 1 of 7" in challenge

    world.deny(create_public_threads=True)
    busy = await world.slash(world.emre, "ship")
    assert busy.buttons == ["Go to the table", "Play the computer"]
    board = await world.press(world.emre, busy, "Play the computer")
    assert "Computer (Admiral)" in await world.press(world.emre, board, "More")


@pytest.mark.parametrize("place", ["thread", "forum post", "voice chat"])
async def test_every_kind_of_channel(world, place):
    channel = {
        "thread": world.thread,
        "forum post": lambda: world.thread(parent=world.guild.create_forum_channel("forum")),
        "voice chat": lambda: world.guild.create_voice_channel("voice"),
    }[place]()
    board = await world.duel(channel=channel, format="single")
    await world.wait(60)
    await world.play_out(board)
    assert "🏆" in world.posts(channel)[-1]


async def test_the_dice_are_uploaded_once(world):
    await world.restart()
    uploads = [r for r in world.env.http_requests if r.method == "POST" and "emojis" in r.path]
    assert len(uploads) == len(world.env.backend.application_emojis) == 19


async def test_play_goes_on_with_standard_characters_if_the_upload_fails(world):
    world.env.backend.application_emojis.clear()
    world.env.inject_error("POST", "*/emojis", status=400, code=30008)
    await world.restart()
    board = await world.duel()
    world.dice.load((6, 3, 2, 1, 1))
    await world.press(world.anne, board, "Roll")
    assert "# 🚢 3️⃣ 2️⃣ 1️⃣ 1️⃣" in board.text


async def test_spam_is_slowed_down(world):
    for _ in range(3):
        board = await world.slash(world.anne, "challenge", opponent=world.ben)
        await world.press(world.anne, board, "Withdraw")
    assert refused(await world.slash(world.anne, "challenge", opponent=world.ben), "Try again")
    answers = [await world.slash(world.cleo, "privacy") for _ in range(21)]
    assert ["Try again" in answer for answer in answers] == [False] * 20 + [True]
    await world.wait(120)
    assert "Your data" in await world.slash(world.cleo, "privacy")
    assert "challenges you" in await world.slash(world.anne, "challenge", opponent=world.ben)
