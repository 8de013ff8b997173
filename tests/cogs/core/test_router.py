"""A client can send any id and any values."""

import discord

from tests.support.world import refused


async def send(world, member, id, values=None, channel=None):
    """Use a hand-made control on a private message of the member's own."""
    screen = await world.slash(member, "privacy", channel)
    control = {"type": 2, "style": 1, "label": "Odd", "custom_id": id}
    if values is not None:
        options = [{"label": "Odd", "value": value} for value in values or ["none"]]
        control = {"type": 3, "custom_id": id, "options": options, "min_values": 0}
        control["max_values"] = len(options)
    screen._message.components = [{"type": 1, "components": [control]}]
    if values is None:
        return await member.click(screen, custom_id=id)
    return await member.select(screen, values, custom_id=id)


async def test_an_id_that_is_not_ours_is_left_unanswered(world):
    assert not (await send(world, world.anne, "poll:vote:1")).acknowledged


async def test_a_table_or_tournament_is_out_of_reach_from_another_server(world):
    await world.beat(world.cleo, world.dev)
    board, cup = await world.duel(), await world.slash(world.anne, "tournament")
    live = world.tables.at(world.channel.id).table
    (over,) = await world.store.matches.latest(world.guild.id, "won", 1)
    cup_id = cup.menu("cup_join")["custom_id"].split(":")[2]
    other = world.env.create_guild("Other")
    channel = other.create_text_channel("games")
    role = other.create_role("Admin", permissions=discord.Permissions.all())
    anne = other.add_member(world.anne.user, roles=[role])
    for id in (
        f"admin_end_yes:{live.id}",
        f"roll:{live.id}:0",
        f"concede:{live.id}",
        f"review:{over.row.id}",
        f"admin_void_yes:{over.row.id}",
        f"cup_cancel_yes:{cup_id}",
        f"cup_matches:{cup_id}:0",
    ):
        answer = world.shown(await send(world, anne, f"ship:{id}", channel=channel))
        assert any(refused(answer, words) for words in ("is closed", "is over", "no finished")), id
    elsewhere = await send(world, world.anne, f"ship:roll:{live.id}:0", channel=world.thread())
    assert refused(world.shown(elsewhere), "is closed")
    assert world.tables.at(world.channel.id).table == live
    assert ("Roll" in board.buttons, "Join" in cup.buttons) == (True, True)


async def test_a_bad_argument_or_value_is_refused_and_not_stored(world):
    before = world.store.servers[world.guild.id]
    for id, values in (
        ("admin_format", ["poker"]),
        ("admin_format", []),
        ("admin_format", ["wins", "total"]),
        ("admin_format", None),
        ("admin_clock", ["-5"]),
        ("admin_language", ["xx"]),
        ("admin_channels", ["general"]),
        ("admin_hide", ["9" * 20]),
        ("admin_hints:7", None),
        ("admin_page", ["bilge"]),
        ("review:" + "9" * 20, None),
        ("solo:poker,,0,mate", None),
        ("solo:total", None),
        ("standings:1:wins:m-2026-13:0", None),
        ("standings:1:wins:all:-1", None),
        ("period:1:wins", ["every"]),
        ("roll:1", None),
        ("roll:1:0:0", None),
        ("roll:1:1e3", None),
        ("roll:1:1.0", None),
        (f"roll:1:{2**63}", None),
        ("admin_clock", ["6e1"]),
        ("admin_channels", ["1e3"]),
        ("admin_daily", ["1", "2"]),
        ("admin_night_day", ["7"]),
        ("admin_night_time", ["1440"]),
        ("admin_night_length", ["9"]),
        ("admin_night_length", ["1441"]),
        ("setup_start:1,../etc,4,1200,en", None),
        ("setup_start:1,UTC,8,1200,en", None),
        ("setup_start:1,UTC,4,1200,xx", None),
        ("setup_start:1,UTC,4,1200", None),
        ("setup_zone:1,UTC,4,1200,en", ["Mars"]),
        ("admin_language", ["de\n"]),
        ("standings:1:wins:all\n:0", None),
        ("standings:1:wins:tall:0", None),
    ):
        answer = await send(world, world.admin, f"ship:{id}", values)
        assert refused(world.shown(answer), "I do not know that one"), (id, values)
        assert world.store.servers[world.guild.id] == before, (id, values)


async def test_only_its_sailor_shares_a_voyage_and_only_a_finished_one(world):
    await world.slash(world.anne, "daily")
    share = f"ship:share:{next(iter(world.tables)).table.id}"
    assert refused(world.shown(await send(world, world.ben, share)), "not playing")
    assert refused(world.shown(await send(world, world.anne, share)), "do not know")


async def test_bad_settings_that_were_once_stored_break_nothing(world):
    await world.store.servers.change(world.guild.id, format="poker", language="xx", turn_seconds=-5)
    await world.restart()
    board = await world.duel()
    await world.wait(20)
    assert "3 rolls left" in board
    await world.play_out(board)
    assert "Luckiest" in await world.slash(world.anne, "leaderboard", board="luckiest")


async def test_a_refusal_that_leaves_a_member_without_a_game_offers_one(world):
    board = await world.duel()
    assert (await world.press(world.cleo, board, "Roll")).buttons == ["Play"]
    assert (await world.press(world.ben, board, "Roll")).buttons == []
