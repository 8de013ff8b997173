import json

import discord
import pytest

from bot.rules.dice import fair_draw
from data.schema import metadata
from tests.support.world import refused

pytestmark = pytest.mark.both_databases


async def panel(world, *labels, **options):
    """Press buttons in turn. With no options, it starts on the page that has the first."""
    if labels and not options:
        screen = await world.admin_page(labels[0])
    else:
        screen = await world.slash(world.admin, "shipadmin", **options)
    for label in labels:
        await world.press(world.admin, screen, label)
    return screen


async def everything_stored(world):
    return str(
        [await world.store.database.rows(table.select()) for table in metadata.sorted_tables]
    )


async def test_manage_server_is_checked_at_run_time(world):
    command = world.env.backend.commands[None]["shipadmin", 1]
    assert int(command["default_member_permissions"]) == 1 << 5
    world.guild.set_command_permissions(discord.Object(command["id"]), {world.anne: True})
    assert refused(await world.slash(world.anne, "shipadmin"), "Manage Server")
    screen = await world.admin_page("admin_reset")
    world.env.backend.edit_member(world.guild.id, world.admin.id, {"role_ids": []})
    assert refused(
        await world.press(world.admin, screen, "Reset the leaderboards"), "Manage Server"
    )


async def test_settings_take_effect_and_survive_a_restart(world):
    await world.setting("admin_channels", world.channel)
    await world.setting("admin_format", "target")
    await world.setting("admin_clock", "30")
    await panel(world, "House rule: off")
    await world.restart()

    elsewhere = world.guild.create_text_channel("general")
    for command in ("ship", "leaderboard", "tournament"):
        assert refused(await world.slash(world.anne, command, elsewhere), world.channel.mention)
    assert "Anne is looking for a game" in await world.slash(world.anne, "ship", world.thread())
    board = await world.duel()
    more = await world.press(world.anne, board, "More")
    assert "Race to 50 cargo · House rule: you may reroll one cargo die alone" in more
    await world.wait(30)
    assert "⏰" in board


async def test_the_first_page_says_what_is_on(world):
    assert (await panel(world)).plain.splitlines()[1:] == [
        "New matches: 60 s a turn",
        "Allowed channels: all",
        "Time zone: `UTC`",
        "Daily post: off",
        "Game night: off",
    ]
    await world.setting("admin_format", "target")
    await panel(world, "Hints between people: off", "House rule: off")
    await world.setting("admin_channels", world.channel)
    await world.setting("admin_daily", world.channel)
    await world.setting("admin_language", "de")
    page = await world.setting("admin_hide", world.ben)
    assert (await world.press(world.admin, page, "Back")).plain.splitlines()[1:] == [
        "New matches: Race to a target · 60 s a turn · hints · house rule",
        f"Allowed channels: {world.channel.mention}",
        "Language: Deutsch",
        "Time zone: `UTC`",
        f"Daily post: {world.channel.mention}",
        "Game night: off",
        "Hidden: Ben",
    ]


async def test_a_hidden_member_who_never_played_is_listed_by_name(world):
    await panel(world, member=world.anne)
    await world.store.corrections.hide(world.guild.id, 70_001_234, True)
    page = await world.setting("admin_hide", world.member("zed", nick="Zed the Bold"))
    listed = [option["label"] for option in page.menu("admin_unhide")["options"]]
    assert listed == ["Anne", "Zed the Bold", "Player (1234)"]


async def test_downloads_and_challenges_have_an_allowance_each(world):
    card = await world.slash(world.anne, "privacy")
    for _ in range(3):
        assert (await world.press(world.anne, card, "Download my data")).file()
    assert not (await world.press(world.anne, card, "Download my data")).attachments
    assert "challenges you" in await world.slash(world.anne, "challenge", opponent=world.ben)


async def test_ending_a_table_asks_first_and_costs_nobody(world):
    page = await world.admin_page("admin_end")
    assert refused(await world.press(world.admin, page, "End this channel's table"), "no table")
    board = await world.duel()
    await world.turns(board, 8)
    question = await panel(world, "End this channel's table")
    assert not board.over
    await world.press(world.admin, question, "Yes, end it")
    assert "An admin ended it." in board
    assert "No matches here yet" in await world.slash(world.ben, "stats")


async def test_voiding_a_match_mends_boards_and_streaks(world):
    await world.beat(world.anne, world.ben)
    board = await world.beat(world.ben, world.anne)
    await world.beat(world.anne, world.ben)
    screen = await panel(world, "Void a match")
    match_id = screen.menu("admin_void_pick")["options"][1]["value"]
    await world.pick(world.admin, screen, "admin_void_pick", match_id)
    await world.press(world.admin, screen, "Yes, void it")

    assert "An admin voided this match." in board
    assert "Anne · 2–0" in await world.slash(world.anne, "leaderboard")
    stats = await world.slash(world.anne, "stats", versus=world.ben)
    assert "Wins in a row: 2 now · 2 at best" in stats
    assert "Anne 2–0 Ben" in stats
    assert refused(await panel(world, match=match_id), "already void")
    for typed in ("'; --", "9" * 19, "²"):
        assert refused(await panel(world, match=typed), "no finished match")


async def test_the_match_picker_shows_winner_score_and_date(world):
    await world.turns(await world.table(world.anne, world.ben, world.cleo), 4, 11, 7)
    await world.turns(await world.duel(format="single"), 7, 7, 2, 3)
    await world.turns(await world.duel(format="total"), 9, 2, 5)
    card = await world.slash(world.anne, "privacy")
    for label in ("Forget me", "Yes, forget me"):
        await world.press(world.anne, card, label)
    screen = await panel(world, "Void a match")
    options = screen.menu("admin_void_pick")["options"]
    assert [(option["label"], option["description"]) for option in options] == [
        ("🏆 Ben 7 · Former player 9", "Jan 1, 2026, 00:00 UTC · won by forfeit"),
        ("🏆 Former player 7 · Ben 7", "Jan 1, 2026, 00:00 UTC · won in a roll-off"),
        ("🏆 Ben 11 · Cleo 7 · Former player 4", "Jan 1, 2026, 00:00 UTC"),
    ]
    await world.pick(world.admin, screen, "admin_void_pick", options[2]["value"])
    assert "🏆 Ben 11 · Cleo 7" in screen


async def test_a_member_can_be_taken_off_the_boards_and_put_back(world):
    await world.beat(world.anne, world.ben)
    await world.beat(world.ben, world.cleo)
    await world.setting("admin_hide", world.anne)
    await world.beat(world.anne, world.dev)
    board = await world.slash(world.ben, "leaderboard")
    assert "🥇 Ben · 1–1" in board
    assert "Anne" not in board
    screen = await world.admin_page("admin_hide")
    await world.pick(world.admin, screen, "admin_unhide", str(world.anne.id))
    assert "🥇 Anne · 2–0" in await world.slash(world.ben, "leaderboard")


async def test_a_reset_clears_results_between_people_only(world):
    await world.beat(world.anne, world.ben)
    await world.play_out(await world.table(world.anne, format="single"))
    await world.play_out(await world.slash(world.anne, "daily"))
    question = await panel(world, "Reset the leaderboards")
    assert "Anne" in await world.slash(world.ben, "leaderboard")
    await world.press(world.admin, question, "Yes, reset")

    for options in ({"period": "all"}, {"board": "daily"}):
        assert "Nobody is on this board" in await world.slash(world.ben, "leaderboard", **options)
    record = await world.slash(world.anne, "stats")
    assert "Against people" not in record
    assert "1 voyage" in record
    stats = await world.stats(world.anne, "matches")
    assert "against Computer (" in stats
    assert "against Ben" not in stats
    await world.beat(world.anne, world.ben)
    assert "Anne 1–0 Ben" in await world.slash(world.anne, "stats", versus=world.ben)


async def test_refusing_challenges(world):
    board = await world.beat(world.anne, world.ben)
    card = await world.slash(world.ben, "privacy")
    await world.press(world.ben, card, "Refuse challenges")
    assert refused(await world.slash(world.anne, "ship", opponent=world.ben), "does not take")
    assert refused(await world.press(world.anne, board, "Rematch"), "does not take")
    await world.press(world.ben, card, "Allow challenges")
    assert "challenges you" in await world.slash(world.anne, "ship", opponent=world.ben)


async def test_downloading_ones_data(world):
    await world.beat(world.anne, world.ben)
    await world.beat(world.cleo, world.dev)
    await world.duel()
    answer = await world.press(
        world.anne, await world.slash(world.anne, "privacy"), "Download my data"
    )
    data = json.loads(answer.file())
    assert answer.ephemeral
    assert [(row["user_id"], row["name"]) for row in data["members"]] == [
        (str(world.anne.id), "Anne")
    ]
    assert [match["winner"] for match in data["matches"]] == [str(world.anne.id)]  # no live seed
    assert [seat["ending"] for seat in data["seats"]].count(None) == 1
    assert [move["kind"] for move in data["moves_in_live_matches"]] == ["begin"]


@pytest.mark.parametrize("draw", [fair_draw])
async def test_forgetting_removes_a_member_everywhere_and_leaves_the_others_whole(world):
    finished = await world.duel(format="single")
    await world.play_out(finished)
    await world.play_out(await world.slash(world.anne, "daily"))
    live = await world.table(world.anne, world.ben, world.cleo)
    await world.press(world.mover(live), live, "Roll")
    lobby = await world.slash(world.anne, "ship", world.guild.create_text_channel("lobby"))
    await world.press(world.dev, lobby, "Join")
    challenge = await world.slash(world.emre, "ship", world.thread(), opponent=world.anne)
    cup = await world.slash(world.anne, "tournament")
    before = await world.store.stats.totals(world.guild.id, world.ben.id, ["all", "every"])

    card = await world.slash(world.anne, "privacy")
    for label in ("Refuse challenges", "Forget me", "Yes, forget me"):
        await world.press(world.anne, card, label)
    assert await world.store.stats.totals(world.guild.id, world.ben.id, ["all", "every"]) == before
    assert "Former player forfeited" in live
    assert "Dev is looking for a game" in lobby
    assert "Table closed" in challenge
    assert "Anne" not in cup

    await world.play_out(live)
    stored = await everything_stored(world)
    assert str(world.ben.id) in stored
    assert str(world.anne.id) not in stored
    assert "Anne" not in stored
    assert "against Former player" in await world.stats(world.ben, "matches")
    assert "✅" in await world.more(world.ben, finished, "Verify")


@pytest.mark.parametrize("offline", [False, True])
async def test_a_servers_data_goes_thirty_days_after_the_bot_is_removed(world, offline):
    await world.beat(world.anne, world.ben)
    backend = world.env.backend

    def kick():
        backend.remove_guild(world.guild.id)

    await world.restart(kick) if offline else kick()
    await world.restart(lambda: backend.advance_clock(30 * 86400 - 60))
    assert "Anne" in await everything_stored(world)
    await world.wait(3600)
    stored = await everything_stored(world)
    assert "Anne" not in stored
    assert str(world.guild.id) not in stored


async def test_an_accidental_kick_loses_nothing(world):
    await world.beat(world.anne, world.ben)
    backend = world.env.backend
    backend.emit("GUILD_DELETE", {"id": str(world.guild.id)})
    await world.restart(lambda: backend.advance_clock(40 * 86400))  # it is back in the server
    assert await world.store.servers.removals() == {world.guild.id: None}
    assert "🥇 Anne" in await world.slash(world.anne, "leaderboard", period="all")


async def test_the_daily_cap_refills_after_a_void(world):
    for _ in range(6):
        await world.beat(world.anne, world.ben)
    screen = await panel(world, "Void a match")
    first = screen.menu("admin_void_pick")["options"][-1]["value"]
    await panel(world, "Yes, void it", match=first)
    assert "Anne · 5–0" in await world.slash(world.anne, "leaderboard")
    assert "Not counted" in await world.beat(world.anne, world.ben)
