"""Discord misbehaves, and so does the host."""

import sqlite3
from contextlib import closing

import pytest

from tests.support.world import cargo, refused


async def no_loss(world):
    assert len(world.tables) == 0
    assert (await world.store.stats.totals(world.guild.id, world.anne.id, ["every"]))[
        "every"
    ].played == 0


async def started(world, channel=None):
    board = await world.duel(channel=channel, format="single")
    world.dice.load(cargo(9))
    await world.press(world.anne, board, "Roll")
    return board


async def test_a_press_in_mid_match_is_one_request(world):
    board = await world.duel()
    before = len(world.env.http_requests)
    await world.turns(board, 8, 0)
    assert len(world.env.http_requests) == before + 5


@pytest.mark.parametrize("offline", [False, True])
async def test_a_deleted_board_comes_back_and_costs_no_turn(world, offline):
    board = await started(world)
    world.env.backend.delete_message(world.channel.id, board.id)
    await (world.restart() if offline else world.wait(60))
    again = world.posts()[-1]
    assert "= 9. Keep it, or reroll both?\n-# 2 rolls left" in again
    await world.press(world.anne, again, "Keep")
    await world.turns(again, 3)
    assert "🏆 Anne wins" in again


@pytest.mark.parametrize("change", ["archived", "locked", "deleted"])
async def test_a_closed_thread_ends_the_match_with_no_loss(world, change):
    thread = world.thread()
    await started(world, thread)
    if change == "deleted":
        world.env.backend.delete_channel(thread.id)
    else:
        world.env.backend.edit_channel(thread.id, {}, thread_metadata={change: True})
    await world.env.settle()
    await no_loss(world)


async def test_a_thread_archived_while_the_bot_was_off(world):
    thread = world.thread()
    board = await started(world, thread)
    world.env.inject_error("PATCH", "/channels/*/messages/*", status=400, code=50083)
    await world.restart()
    await no_loss(world)
    assert "The thread was archived or locked." in board


@pytest.mark.parametrize("offline", [False, True])
@pytest.mark.parametrize("what", ["channel", "server"])
async def test_a_lost_channel_or_server_ends_the_match_with_no_loss(world, what, offline):
    await started(world)
    backend = world.env.backend

    def remove():
        backend.delete_channel(world.channel.id) if what == "channel" else backend.remove_guild(
            world.guild.id
        )

    if offline:
        await world.restart(remove)
    else:
        remove()
        await world.env.settle()
    await no_loss(world)


async def test_a_lost_permission_is_named_and_play_goes_on(world):
    board = await started(world)
    world.deny(view_channel=True)
    await world.press(world.anne, board, "Keep")
    assert "I lack View Channel" in board
    await world.wait(30)
    assert world.posts()[-1].pinged == [world.ben.id]
    await world.turns(board, 2)
    assert ["🏆" in post for post in world.posts()] == [True, True]


async def test_a_board_out_of_reach_ends_with_no_loss_and_names_the_permission(world):
    board = await started(world)
    world.deny(view_channel=True)
    await world.restart()
    await no_loss(world)
    await world.press(world.anne, board, "Keep")
    assert "I need View Channel and Send Messages here" in board


@pytest.mark.parametrize(("status", "code"), [(404, 10062), (400, 40060), (429, 0), (502, 0)])
async def test_after_a_failed_reply_the_move_stands_once_and_the_board_catches_up(
    world, status, code
):
    board = await world.duel()
    world.env.inject_error("POST", "*/callback", status=status, code=code)
    await world.anne.click(board, label="Roll")
    assert "2 rolls left" in board


@pytest.mark.parametrize("lost_by", ["a failed reply", "a failed edit", "a restart"])
async def test_an_edit_that_lands_late_is_drawn_over(world, lost_by):
    board = await world.duel(format="single")
    late_edit = board.components
    world.dice.load(cargo(9))
    if lost_by == "a failed reply":
        world.env.inject_error("POST", "*/callback", status=504)
    elif lost_by == "a failed edit":
        world.env.inject_error("POST", "*/callback", status=404, code=10062)
        world.env.inject_error("PATCH", "*", status=504)
    await world.anne.click(board, label="Roll")
    if lost_by == "a restart":
        await world.restart()
    elif lost_by == "a failed edit":
        await world.press(world.anne, board, "Roll")  # outdated, so it only redraws
    await world.press(world.anne, board, "Keep")
    await world.turns(board, 3)
    board._message.components = late_edit
    await world.wait(11)
    assert "🏆 Anne wins" in board
    assert len(world.posts()) == 2


async def test_while_the_board_cannot_be_drawn_the_clock_stands_still(world):
    board = await world.duel()
    world.env.inject_error("*", "*", status=503, times=None)
    await world.anne.click(board, label="Roll")
    await world.wait(600)
    assert "3 rolls left" in board
    world.env.backend.faults.clear()
    await world.wait(40)
    assert "2 rolls left" in board
    assert world.mover(board) is world.anne


async def test_a_table_whose_first_reply_fails_is_posted_anyway(world):
    world.env.inject_error("POST", "*/callback", status=404, code=10062)
    await world.anne.slash(world.channel, "challenge", opponent=world.ben)
    (board,) = world.posts()
    assert board.pinged == [world.ben.id]
    await world.press(world.ben, board, "Accept")
    assert "Roll" in board.buttons


async def test_a_result_that_was_never_shown_is_shown_after_a_restart(world):
    board = await started(world)
    await world.press(world.anne, board, "Keep")
    world.dice.load(cargo(3))
    await world.press(world.ben, board, "Roll")
    world.env.inject_error("*", "*", status=503, times=None)
    await world.ben.click(board, label="Keep 3")
    await world.restart(world.env.backend.faults.clear)
    assert ["🏆 Anne wins" in post for post in world.posts()] == [True, True]
    assert "Anne · 1–0" in await world.slash(world.anne, "leaderboard")


async def test_a_locked_database_refuses_the_move_and_play_resumes(world, database_path):
    board = await started(world)
    with closing(sqlite3.connect(database_path)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert refused(await world.press(world.anne, board, "Keep"), "move was not made")
    assert world.mover(board) is world.anne
    await world.press(world.anne, board, "Keep")
    await world.restart()
    assert "You need 10 to win" in board


async def test_a_full_disk_refuses_the_move_and_play_resumes(world):
    async def limit(pages):
        statement = f"PRAGMA max_page_count = {pages}"
        await world.store.database.write(lambda connection: connection.exec_driver_sql(statement))

    def move():
        return "Roll" if "Roll" in board.buttons else "Keep"

    board = await world.duel(format="target", length=200)
    await limit(1)
    for _ in range(300):
        before, mover = board.text, world.mover(board)
        answer = await world.press(mover, board, move())
        if answer.ephemeral:
            break
    assert refused(answer, "move was not made")
    assert board.text == before
    await limit(1_000_000)
    await world.press(mover, board, move())
    after = board.text
    assert after != before
    await world.restart()
    assert board.text == after


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE events SET dice = '99' WHERE match_id = :id AND kind = 'roll'",
        "DELETE FROM events WHERE match_id = :id AND seq = 0",
        "DELETE FROM seats WHERE match_id = :id",
        "UPDATE matches SET format = 'poker' WHERE id = :id",
        "UPDATE matches SET seed = x'00ff' WHERE id = :id",
    ],
)
async def test_an_unreadable_match_is_set_aside_and_the_rest_load(
    world, database_path, damage, caplog
):
    broken = await started(world)
    sound = await started(world, world.guild.create_text_channel("other"))
    id = world.tables.at(world.channel.id).table.id

    def spoil():
        with closing(sqlite3.connect(database_path)) as other, other:
            other.execute(damage, {"id": id})

    await world.restart(spoil)
    assert f"Set aside: match {id}" in caplog.text
    assert refused(await world.press(world.anne, broken, "Keep"), "closed")
    await world.press(world.anne, sound, "Keep")
    assert "You need 10 to win" in sound
    assert "Cleo is looking for a game" in await world.slash(world.cleo, "ship")


async def test_a_board_that_keeps_being_deleted_ends_with_no_loss(world):
    await started(world)
    for _ in range(3):
        assert len(world.tables) == 1
        for post in world.posts():
            world.env.backend.delete_message(world.channel.id, post.id)
        await world.wait(60)
    await no_loss(world)
    assert world.posts() == []


async def test_a_deleted_open_table_comes_back_when_someone_looks_for_it(world):
    board = await world.slash(world.anne, "ship")
    world.env.backend.delete_message(world.channel.id, board.id)
    await world.slash(world.ben, "ship")
    assert "Anne is looking for a game" in world.posts()[0]


async def test_a_database_that_cannot_even_be_read_costs_no_turn(world, database_path, caplog):
    board = await started(world)
    with closing(sqlite3.connect(database_path)) as other:
        other.execute("ALTER TABLE events RENAME TO away")
        for _ in range(2):
            assert refused(await world.press(world.anne, board, "Keep"), "went wrong on my side")
            await world.wait(50)
        other.execute("ALTER TABLE away RENAME TO events")
    caplog.clear()
    await world.wait(9)
    await world.press(world.anne, board, "Keep")
    assert "Anne kept cargo 9." in board
    assert world.mover(board) is world.ben
    assert "⏰" not in board


@pytest.mark.parametrize("lost_by", ["a failed reply", "a restart"])
async def test_drawing_over_a_late_edit_does_not_undo_a_void(world, lost_by):
    board = await world.duel(format="single")
    id = world.tables.at(world.channel.id).table.id
    world.dice.load(cargo(9))
    if lost_by == "a failed reply":
        world.env.inject_error("POST", "*/callback", status=504)
    await world.anne.click(board, label="Roll")
    if lost_by == "a restart":
        await world.restart()
    await world.press(world.anne, board, "Keep")
    await world.turns(board, 3)
    asked = await world.slash(world.admin, "shipadmin", match=str(id))
    await world.press(world.admin, asked, "Yes, void it")
    await world.wait(11)
    assert "An admin voided this match" in board


async def test_an_announcement_that_keeps_failing_is_tried_ever_less_often(world):
    board = await world.duel(format="single")
    world.env.inject_error("POST", "/channels/*/messages", status=503, times=None)
    await world.turns(board, 9, 3)
    before = len(world.env.http_requests)
    await world.wait(3600)
    assert sum(each.method == "POST" for each in world.env.http_requests[before:]) < 20
    world.env.backend.faults.clear()
    await world.wait(300)
    assert ["🏆 Anne wins" in post for post in world.posts()] == [True, True]


async def test_a_result_is_announced_once_though_the_database_fails_just_after(
    world, database_path
):
    board = await world.duel(format="single")
    world.env.inject_error("POST", "/channels/*/messages", status=503)
    await world.turns(board, 9, 3)
    with closing(sqlite3.connect(database_path)) as other:
        other.execute("BEGIN IMMEDIATE")
        await world.wait(11)
    await world.wait(60)
    await world.restart()
    sent = [r for r in world.env.http_requests if r.method == "POST" and "messages" in r.path]
    assert (len(sent), len(world.posts()), len(world.tables)) == (2, 2, 0)


async def test_a_thread_locked_while_the_database_is_still_ends_with_no_loss(world, database_path):
    thread = world.thread()
    await started(world, thread)
    with closing(sqlite3.connect(database_path)) as other:
        other.execute("BEGIN IMMEDIATE")
        world.env.backend.edit_channel(thread.id, {}, thread_metadata={"locked": True})
        await world.env.settle()
    await world.wait(11)
    await no_loss(world)
