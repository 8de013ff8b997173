"""What an admin is told, and what a correction reaches."""

import asyncio

import pytest
from sqlalchemy import delete, update

from bot.rules import KEEP
from bot.tables.table import Ending
from data.schema import events, matches, seats, tournaments
from tests.cogs.admin.test_admin import panel
from tests.cogs.tournaments.test_tournaments import hold, play_all
from tests.support.world import cargo, eventually, refused

both_databases = pytest.mark.both_databases


async def void_latest(world):
    screen = await panel(world, "Void a match")
    latest = screen.menu("admin_void_pick")["options"][0]["value"]
    await world.pick(world.admin, screen, "admin_void_pick", latest)
    return await world.press(world.admin, screen, "Yes, void it")


async def sail(world, turns=5):
    await world.turns(board := await world.slash(world.anne, "daily"), *[8] * turns)
    return board


async def test_an_end_that_loses_to_the_last_move_says_that_the_result_stands(world):
    board = await world.duel(format="single")
    await world.turns(board, 12)
    world.dice.load(cargo(2))
    await world.press(world.ben, board, "Roll")
    question = await panel(world, "End this channel's table")
    (session,) = world.tables
    referee, moves = world.bot.services.referee, []

    def keep(table):
        return referee.move(table, world.ben.id, table.version, KEEP)

    def move_first(interaction):
        moves.append(asyncio.create_task(world.tables.change(session, keep)))

    unregister = world.env._register_dispatch_observer(move_first)
    answer = await world.press(world.admin, question, "Yes, end it")
    unregister()
    assert refused(answer, "finished first, so its result stands")
    await eventually(lambda: "Anne wins" in board)


async def test_ending_a_table_twice(world):
    await world.duel()
    first, second = [await panel(world, "End this channel's table") for _ in range(2)]
    assert "The table is closed" in await world.press(world.admin, first, "Yes, end it")
    assert refused(await world.press(world.admin, second, "Yes, end it"), "had already closed")


@both_databases
async def test_a_stats_line_names_the_winner(world):
    await world.turns(await world.table(world.anne, world.ben, world.cleo), 3, 5, 12)
    assert "Lost against Cleo +1" in await world.stats(world.anne, "matches")
    assert "Won against Anne +1" in await world.stats(world.cleo, "matches")


@both_databases
async def test_a_title_falls_with_the_final_and_not_with_an_earlier_match(world):
    bracket, entrants = await hold(world, 4)
    await play_all(world)
    (champion,) = (m for m in entrants if f"{m.name} wins the tournament" in bracket)
    final, *semifinals = await world.store.matches.latest(world.guild.id, Ending.WON.value, 3)
    for match in semifinals:
        await panel(world, "Yes, void it", match=str(match.row.id))
    assert "1 tournament title" in await world.slash(champion, "stats")
    await panel(world, "Yes, void it", match=str(final.row.id))
    assert "tournament title" not in await world.slash(champion, "stats")

    # As if the void had come before the tournament was stored as finished.
    unfinished = update(tournaments).values(stage="running", champion_id=None, retired=False)
    await world.store.database.execute(unfinished)
    await world.restart()
    await world.wait(5)
    assert not list(world.bot.services.tournaments)
    assert "tournament title" not in await world.slash(champion, "stats")


@both_databases
async def test_a_void_voyage_is_not_shared_and_breaks_the_streak(world):
    board = await sail(world)
    await void_latest(world)
    assert refused(await world.press(world.anne, board, "Share"), "cannot be shared")
    await world.wait(86400)
    assert "Streak: 1 day" in await sail(world)


async def test_a_reset_says_what_it_does_to_voyages(world):
    await sail(world)
    question = await panel(world, "Reset the leaderboards")
    assert "The places of today's and yesterday's voyages, with no second try" in question
    await world.press(world.admin, question, "Yes, reset")
    assert "40 cargo" in await world.slash(world.anne, "daily")
    await world.wait(86400)
    assert "Streak: 2 days" in await sail(world)


@both_databases
async def test_a_voyage_begun_before_midnight_is_resumed_before_todays(world):
    await world.wait((-120 - world.env.now().timestamp()) % 86400)
    await sail(world, turns=2)
    await world.wait(240)
    answer = await world.anne.slash(world.channel, "daily")
    assert "Today's is still to come" in str(answer.response.components)
    board = world.shown(answer)
    assert refused(board, "Turn 3 of 5")
    await world.turns(board, 8, 8, 8)
    assert "Streak: 1 day" in board
    assert "Streak: 2 days" in await sail(world)


@both_databases
async def test_every_hidden_member_can_be_put_back(world):
    for id in range(1, 27):
        await world.store.corrections.hide(world.guild.id, id, True)
    screen = await world.admin_page("admin_hide")
    assert len(screen.menu("admin_unhide")["options"]) == 25
    await world.press(world.admin, screen, "▶")
    await world.pick(world.admin, screen, "admin_unhide", "26")
    assert [p.id for p in await world.store.members.hidden(world.guild.id)] == list(range(1, 26))


async def test_a_member_beside_a_match_is_taken_off_too(world):
    await world.beat(world.anne, world.ben)
    assert refused(await panel(world, match="1", member=world.anne), "no finished match")
    assert await world.store.members.hidden(world.guild.id) == []
    (match,) = await world.store.matches.latest(world.guild.id, Ending.WON.value, 1)
    question = await panel(world, match=str(match.row.id), member=world.anne)
    assert f"{world.anne.mention} is off the leaderboards.\nVoid this match?" in question
    assert "🥇" not in await world.slash(world.ben, "leaderboard")


@pytest.mark.parametrize(
    "damage",
    [
        update(events).values(kind="mutiny"),
        update(events).values(seat=7),
        update(matches).values(format="?"),
        delete(seats),
    ],
    ids=["event", "seat", "format", "no seats"],
)
async def test_an_unreadable_match_breaks_nothing_and_can_be_voided(world, damage):
    board = await world.beat(world.anne, world.ben)
    await world.store.database.execute(damage)
    for label in ("Review", "More", "Rematch"):
        assert refused(await world.press(world.anne, board, label), "closed")
    card = await world.slash(world.anne, "privacy")
    assert (await world.press(world.anne, card, "Download my data")).file()
    assert "Won 1" in await world.slash(world.anne, "stats")
    assert "The match is void" in await void_latest(world)
    assert "Nobody is on this board" in await world.slash(world.anne, "leaderboard")


async def test_the_panel_shows_the_default_for_a_stored_value_that_means_nothing(world):
    await world.store.servers.change(world.guild.id, format="poker", language="../xx")
    await world.restart()
    for action, default in (("admin_format", "usual"), ("admin_language", "auto")):
        screen = await world.admin_page(action)
        assert [o["value"] for o in screen.menu(action)["options"] if o["default"]] == [default]


@pytest.mark.parametrize("offline", [False, True])
@pytest.mark.parametrize("thread", [False, True])
async def test_deleting_the_only_allowed_channel_allows_all(world, offline, thread):
    allowed = world.thread() if thread else world.guild.create_text_channel("dice")
    await world.env.settle()
    await world.setting("admin_channels", allowed)

    def remove():
        world.env.backend.delete_channel(allowed.id)

    await world.restart(remove) if offline else remove()
    await world.env.settle()
    assert "Anne is looking for a game" in await world.slash(world.anne, "ship")
    assert (
        not (await world.admin_page("admin_channels")).menu("admin_channels").get("default_values")
    )


async def test_a_deletion_that_could_not_be_confirmed_is_looked_into_again(world):
    gone, kept = (world.guild.create_text_channel(name) for name in ("gone", "kept"))
    await world.setting("admin_channels", gone, kept)
    world.env.inject_error("GET", "/channels/*", status=403)
    world.env.backend.delete_channel(gone.id)
    await world.env.settle()
    assert refused(await world.slash(world.anne, "ship"), gone.mention)
    assert refused(await world.slash(world.anne, "ship"), f"plays in {kept.mention}.")


async def test_an_archived_thread_stays_the_only_allowed_channel(world):
    thread = world.thread()
    await world.env.settle()
    await world.setting("admin_channels", thread)
    await world.bot.get_channel(thread.id).edit(archived=True)
    await world.env.settle()
    assert world.bot.get_channel(thread.id) is None
    await panel(world)
    assert refused(await world.slash(world.anne, "ship"), thread.mention)


async def test_a_reset_or_a_forgetting_that_is_cut_short_says_so_and_can_be_finished(world):
    async def run(statement):
        await world.store.database.write(lambda connection: connection.exec_driver_sql(statement))

    await world.beat(world.anne, world.ben)
    await world.beat(world.cleo, world.dev)
    card = await world.slash(world.anne, "privacy")
    for member, question, yes in (
        (world.anne, await world.press(world.anne, card, "Forget me"), "Yes, forget me"),
        (world.admin, await panel(world, "Reset the leaderboards"), "Yes, reset"),
    ):
        await run("CREATE TRIGGER no BEFORE DELETE ON tallies BEGIN SELECT RAISE(FAIL, 'no'); END")
        assert refused(await world.press(member, question, yes), "could not finish that")
        await run("DROP TRIGGER no")
        await world.press(member, question, yes)
    assert "Nobody is on this board" in await world.slash(world.ben, "leaderboard")


async def test_a_void_match_or_voyage_is_nobodys_personal_best(world):
    await sail(world)
    await world.wait(86400)
    await world.turns(await world.slash(world.anne, "daily"), *[12] * 5)
    await void_latest(world)
    await world.wait(86400)
    await world.turns(voyage := await world.slash(world.anne, "daily"), *[9] * 5)
    assert "It was 40" in voyage

    for total in (7, 11, 9):
        await world.turns(board := await world.duel(format="total", length=1), total, 2)
        if total == 11:
            await void_latest(world)
    assert "It was 7" in board
