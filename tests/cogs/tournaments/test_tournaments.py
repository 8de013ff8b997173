import re
import sqlite3
from contextlib import closing, contextmanager

import pytest

from tests.support.world import BUST, cargo, refused


async def hold(world, count, start=True, **options):
    entrants = [world.member(f"Sailor {n}") for n in range(count)]
    bracket = await world.slash(entrants[0], "tournament", **{"format": "single", **options})
    for member in entrants[0 if "starts_in" in options else 1 :]:
        await world.press(member, bracket, "Join")
    if start:
        await world.press(entrants[0], bracket, "Start")
        await world.wait(3)  # new threads are paced
    return bracket, entrants


def live_boards(world):
    posts = [
        post for place in (world.channel, *world.channel.threads) for post in world.posts(place)
    ]
    return [post for post in posts if {"Roll", "Reroll"} & set(post.buttons)]


async def all_matches(world, bracket):
    page = await world.press(world.emre, bracket, "All matches")
    read = [page.plain]
    while "▶" in page.buttons:
        read.append((await world.press(world.emre, page, "▶")).plain)
    return "\n".join(read)


async def play_all(world, between=None):
    played = 0
    while boards := live_boards(world):
        await world.turns(boards[0], 12, 2)
        await (between() if between else world.wait(1))
        played += 1
    return played


@pytest.mark.both_databases
async def test_a_knockout_in_threads_survives_a_restart_after_every_match(world):
    bracket, entrants = await hold(world, 6)
    assert len(live_boards(world)) == len(world.channel.threads) == 2
    posted = [r.json for r in world.env.http_requests if r.path.endswith("/messages")]
    assert sorted(len(body["allowed_mentions"]["users"]) for body in posted) == [0, 0, 2, 2]
    assert len(re.findall(r"Sailor \d vs Sailor \d · \[board", bracket.plain)) == 2
    assert all(f"/{thread.id})" in bracket for thread in world.channel.threads)
    assert re.search(r"No opponent: Sailor \d, Sailor \d$", await all_matches(world, bracket))
    assert bracket.file().startswith(b"\x89PNG")

    assert await play_all(world, world.restart) == 5
    (champion,) = (m for m in entrants if f"{m.name} wins the tournament" in bracket)
    assert [f"{champion.name} wins the" in post for post in world.posts()] == [True, True]
    assert "1 tournament title" in await world.slash(champion, "stats")
    assert "Signed up (1)" in await world.slash(world.anne, "tournament")


async def test_a_restart_between_the_draw_and_the_first_match(world):
    bracket, (organiser, *_) = await hold(world, 4, start=False)
    await world.restart()
    world.env.inject_error("POST", "/channels/*", status=503, times=None)
    await world.press(organiser, bracket, "Start")
    await world.restart(world.env.backend.faults.clear)
    assert await play_all(world) == 3
    assert "wins the tournament" in bracket


async def test_without_threads_matches_take_turns_in_the_channel(world):
    world.deny(create_public_threads=True, attach_files=True)
    table = await world.slash(world.anne, "ship")
    bracket, _ = await hold(world, 4)
    assert live_boards(world) == []
    assert not bracket.attachments
    assert "waits until [this channel's table](" in bracket and f"/{table.id})" in bracket
    assert "With Create Public Threads, I would use threads." in bracket
    await world.restart()
    await world.wait(3)
    assert "waits until" in bracket
    await world.press(world.anne, table, "Leave")
    assert ("waits until" in bracket, "playing now" in bracket) == (False, True)
    assert len(live_boards(world)) == 1
    assert await play_all(world) == 3
    assert "wins the tournament" in bracket


async def test_a_no_show_loses_even_if_the_clock_rolls_well(world):
    await hold(world, 4)
    board, other = live_boards(world)
    absent = world.mover(board)
    await world.wait(20)
    await world.turns(other, 12, 2)
    world.dice.load(cargo(12))
    await world.wait(40)
    present = world.mover(board)
    await world.turns(board, 2)
    assert f"🏆 {present.name} wins" in board
    assert f"{absent.name} ran out of time" in board


async def test_if_both_are_absent_the_bracket_still_advances(world):
    bracket, _ = await hold(world, 4)
    board, _ = live_boards(world)
    winner = world.mover(board)
    await world.turns(board, 12, 2)
    world.dice.load(*BUST, cargo(5))
    await world.wait(125)
    assert "both absent" in await all_matches(world, bracket)
    assert ("🥈" in bracket, bracket.plain.partition("🥉")[2].count("Sailor")) == (False, 1)
    assert f"{winner.name} wins the tournament" in bracket


@pytest.mark.parametrize("count", [4, 5])
async def test_if_nobody_comes_there_is_no_champion(world, count):
    bracket, entrants = await hold(world, count)
    await world.wait(130)
    assert "no champion" in bracket
    assert not any([await world.store.stats.titles(world.guild.id, each.id) for each in entrants])


async def test_someone_who_rolls_and_is_slow_to_keep_goes_through(world):
    bracket, _ = await hold(world, 4)
    board, _ = live_boards(world)
    slow = world.mover(board)
    world.dice.load(cargo(11))
    await world.press(slow, board, "Roll")
    await world.wait(130)
    assert f"{slow.name} wins the tournament" in bracket


async def test_a_match_whose_thread_is_deleted_is_replayed_in_the_channel(world):
    bracket, _ = await hold(world, 4)
    world.env.backend.delete_channel(world.channel.threads[0].id)
    await world.wait(1)
    assert live_boards(world)[0].channel_id == world.channel.id
    assert await play_all(world) == 3
    assert "wins the tournament" in bracket


async def test_sign_up_and_cancelling(world):
    bracket, (organiser, guest, *_) = await hold(world, 32, start=False)
    assert refused(await world.press(world.anne, bracket, "Join"), "All 32 places")
    assert refused(await world.press(guest, bracket, "Join"), "already in")
    assert refused(await world.press(world.anne, bracket, "Leave"), "not signed up")
    assert refused(await world.slash(world.anne, "tournament"), "already has a tournament")
    for label in ("Start", "Cancel"):
        assert refused(await world.press(guest, bracket, label), "organiser or an admin")
    await world.press(organiser, bracket, "Start")
    await world.wait(5)
    assert len(live_boards(world)) == 16
    await world.press(
        world.admin, await world.press(world.admin, bracket, "Cancel"), "Yes, cancel it"
    )
    await world.wait(5)
    assert "cancelled" in bracket
    assert live_boards(world) == []
    assert len(world.tables) == 0


async def test_a_sign_up_that_nobody_starts_expires(world):
    bracket, _ = await hold(world, 3, start=False)
    assert "Start" not in bracket.buttons
    await world.wait(3600)
    await world.restart()
    await world.wait(3600)
    assert "expired" in bracket
    again = await world.press(world.anne, bracket, "New tournament")
    assert "Signed up (1): Anne\nIt takes 3 more players to start." in again
    assert "One turn each" in again
    assert refused(await world.press(world.ben, bracket, "New tournament"), "already has a")
    await world.press(world.ben, again, "Join")
    assert ("Anne and Ben" in again, "expired" in bracket) == (True, True)


@pytest.mark.parametrize("count", [4, 9, 17])
async def test_the_text_explains_each_number_in_the_picture(world, count):
    bracket, (organiser, *_) = await hold(world, count - 2, start=False)
    for name in ("山田太郎", "Nguyễn Huệ"):
        await world.press(world.member(name), bracket, "Join")
    await world.press(organiser, bracket, "Start")
    await world.wait(3)
    assert re.findall(r"(\w+) \(#\d+\)", bracket.plain)[:1] == ["山田太郎"]
    assert "Huệ (#" not in bracket


async def test_the_end_has_a_podium(world):
    bracket, _ = await hold(world, 4)
    await play_all(world)
    (first, second), *semi_finals = re.findall(r"(.+) beat (.+)", await all_matches(world, bracket))
    thirds = " and ".join(loser for _, loser in semi_finals)
    _, crowning = world.posts()
    for post in (bracket, crowning):
        assert f"👑 {first} wins the tournament!" in post
        assert f"🥇 {first}\n🥈 {second}\n🥉 {thirds}" in post
        assert "<t:" not in post


async def test_all_matches_explains_many_numbers_and_names_that_are_cut_alike(world):
    bracket, (organiser, *_) = await hold(world, 27, start=False)
    names = ["山田", "田中", "佐藤", "Bartholomew the Bold", "Bartholomew the Brave"]
    for name in names:
        await world.press(world.member(name), bracket, "Join")
    await world.press(organiser, bracket, "Start")
    await world.wait(5)
    assert "All matches says who each number is.\n16 matches are being played." in bracket
    listed = await all_matches(world, bracket)
    assert listed.count(" vs ") == 16
    assert len(set(re.findall(r"\(#\d+\)", listed))) == len(names)


async def test_a_forgotten_entrant_gives_a_walkover(world):
    bracket, _ = await hold(world, 4)
    board, _ = live_boards(world)
    finalist = world.mover(board)
    await world.turns(board, 12, 2)
    card = await world.slash(finalist, "privacy")
    for label in ("Forget me", "Yes, forget me"):
        await world.press(finalist, card, label)
    assert await play_all(world) == 1
    assert "wins the tournament" in bracket
    assert finalist.name not in bracket


@contextmanager
def failing(database_path, write):
    with closing(sqlite3.connect(database_path)) as other:
        other.execute(f"CREATE TRIGGER fault BEFORE {write} BEGIN SELECT RAISE(FAIL, 'no'); END")
        yield
        other.execute("DROP TRIGGER fault")


async def test_database_faults_make_no_extra_threads_and_leave_no_match_running(
    world, database_path
):
    with failing(database_path, "INSERT ON matches"):
        bracket, _ = await hold(world, 4)
        await world.wait(60)
    await world.wait(12)
    assert len(live_boards(world)) == len(world.channel.threads) == 2

    question = await world.press(world.admin, bracket, "Cancel")
    with failing(database_path, "UPDATE ON matches"):
        await world.press(world.admin, question, "Yes, cancel it")
    await world.wait(12)
    assert live_boards(world) == []


async def test_matches_go_on_when_the_bracket_cannot_be_edited(world):
    bracket, _ = await hold(world, 4)
    await world.restart()
    world.env.inject_error("PATCH", f"*/messages/{bracket.id}", status=403, code=50013, times=2)
    assert await play_all(world) == 3
    assert "wins the tournament" in bracket


async def test_a_tournament_that_cannot_post_is_cancelled_and_names_the_permission(world):
    bracket, (organiser, *_) = await hold(world, 4, start=False)
    world.deny(create_public_threads=True, send_messages=True)
    await world.press(organiser, bracket, "Start")
    await world.wait(1)
    assert (
        "cancelled.\nI could not reach the board. I need View Channel and Send Messages" in bracket
    )
    assert refused(await world.slash(world.anne, "tournament"), "missing here: Send Messages")


async def test_an_edit_from_before_a_restart_that_lands_late_is_drawn_over(world):
    bracket, _ = await hold(world, 2, start=False)
    late_edit = bracket.components
    await world.restart()
    await world.press(world.cleo, bracket, "Join")
    bracket._message.components = late_edit
    assert "Cleo" not in bracket
    await world.wait(11)
    assert "Cleo" in bracket


@pytest.mark.parametrize("damage", ["format = 'poker'", "stage = 'x'", "length = -1"])
async def test_an_unreadable_tournament_is_set_aside(world, database_path, caplog, damage):
    await hold(world, 4, start=False, format="total")

    def spoil():
        with closing(sqlite3.connect(database_path)) as other, other:
            other.execute(f"UPDATE tournaments SET {damage}")

    await world.restart(spoil)
    await world.restart()
    assert caplog.text.count("Set aside: tournament") == 1
    assert "Join" in (await world.slash(world.anne, "tournament")).buttons
