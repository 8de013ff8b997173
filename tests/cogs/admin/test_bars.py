import inspect

import pytest

from bot.tables.table import Terms
from cogs.core.cog import FeatureCog
from cogs.tables.views.terms import pack
from tests.cogs.admin.test_admin import everything_stored
from tests.cogs.core.test_router import send
from tests.cogs.privacy.test_forgetting import forget
from tests.cogs.tables.test_slow_matches import pinged, slow
from tests.cogs.tournaments import test_tournaments as cups
from tests.support.all_hands import announcements, call, run_out, take, tie
from tests.support.world import refused

BARRED = "barred you from play"
# Whatever is not listed here must refuse a barred member, so a new way in fails the test.
HARMLESS = {"AdminsOnly", "CoachCog", "PrivacyCog", "StandingsCog"}


async def bars_page(world):
    return await world.press(world.admin, await world.admin_page("admin_hide"), "Bar from play")


async def bar(world, member):
    question = await world.pick(world.admin, await bars_page(world), "admin_bar", member)
    assert "They forfeit their matches here" in question
    return await world.press(world.admin, question, "Yes, bar them")


def sample(kind):
    """Something that the router takes for an argument of this kind."""
    if kind is Terms:
        return pack(Terms())
    name = getattr(kind, "__name__", "")
    return (
        "mate" if name == "Level" else "total" if "total" in str(kind) or name == "Format" else "1"
    )


async def test_no_command_or_button_lets_them_in(world):
    await bar(world, world.anne)
    before, tried = await everything_stored(world), set()
    for cog in world.bot.cogs.values():
        if not isinstance(cog, FeatureCog) or HARMLESS & {c.__name__ for c in type(cog).__mro__}:
            continue
        for command in cog.get_app_commands():
            options = {each.name: world.ben for each in command.parameters if each.required}
            assert refused(await world.slash(world.anne, command.name, **options), BARRED)
            tried.add(command.name)
        for _name, handler in inspect.getmembers(cog, inspect.ismethod):
            for action in getattr(handler, "actions", ()):
                _reply, *parameters = inspect.signature(handler).parameters.values()
                given = {each.name: sample(each.annotation) for each in parameters}
                values = [given.pop("chosen")] if "chosen" in given else None
                await world.wait(2)  # for the limit on commands
                id = ":".join(["ship", action, *given.values()])
                assert refused(world.shown(await send(world, world.anne, id, values)), BARRED), id
                tried.add(action)
    assert {"ship", "daily", "join", "rematch", "share", "hands_turn", "cup_join"} <= tried
    from_menu = await world.anne.context_menu(world.channel, "Challenge", world.ben)
    assert refused(world.shown(from_menu), BARRED)
    assert await everything_stored(world) == before
    for command in ("privacy", "stats", "rules", "leaderboard"):
        assert BARRED not in await world.slash(world.anne, command)


async def test_nobody_can_challenge_them_and_nobody_is_told_why(world):
    board = await world.beat(world.anne, world.ben)
    await bar(world, world.anne)
    for answer in (
        await world.press(world.ben, board, "Rematch"),
        await world.slash(world.ben, "challenge", opponent=world.anne),
        await world.slash(world.ben, "ship", opponent=world.anne, pace="day"),
    ):
        assert refused(answer, "does not take challenges")


@pytest.mark.both_databases
async def test_it_holds_in_one_server_through_forgetting_until_it_is_lifted(world):
    await world.beat(world.anne, world.ben)
    await bar(world, world.anne)
    assert "1 member is barred" in await world.slash(world.admin, "shipadmin")
    question = await world.press(world.anne, await world.slash(world.anne, "privacy"), "Forget me")
    assert "A bar from play stays" in question
    await forget(world, world.anne)
    await world.restart()
    kept = await everything_stored(world)
    assert (kept.count(str(world.anne.id)), "Anne" in kept) == (1, False)
    assert refused(await world.slash(world.anne, "daily"), BARRED)
    await world.pick(world.admin, await bars_page(world), "admin_lift", str(world.anne.id))
    assert str(world.anne.id) not in await everything_stored(world)

    barred = await bar(world, world.anne)
    other = world.env.create_guild("Other")
    there = other.add_member(world.anne.user), "daily", other.create_text_channel("games")
    assert "Roll" in (await world.slash(*there)).buttons
    assert "can play again" in await world.press(world.admin, barred, "Lift the bar")
    await world.restart()
    assert "Roll" in (await world.slash(world.anne, "daily")).buttons


@pytest.mark.both_databases
@pytest.mark.parametrize("killed", [False, True])
async def test_they_are_taken_out_of_everything(world, killed):
    anne, deck = world.anne, world.guild.create_text_channel("deck")
    resting = await slow(world)
    offer = await world.slash(world.cleo, "challenge", opponent=anne, pace="day")
    await world.wait(3600)
    assert len(world.tables) == 0
    duel = await world.duel(anne, world.dev)
    await world.press(anne, lobby := await world.slash(world.emre, "ship", deck), "Join")
    await world.press(anne, cup := await world.slash(world.ben, "tournament"), "Join")
    await world.turns(await world.slash(anne, "daily"), 8)
    await take(world, anne, await call(world, world.cleo, turns=2), 8)
    if killed:  # just after the bar was stored
        await world.inside(world.store.bars.add(world.guild.id, anne.id))
        await world.restart()
    else:
        await bar(world, anne)
    await world.wait(10)
    assert ("Ben wins" in resting, "Dev wins" in duel, "declined" in offer) == (True,) * 3
    assert ("Anne" in lobby, "Anne" in cup, pinged(world)) == (False, False, [])
    assert [each.table.players[0].name for each in world.tables] == ["Emre"]
    await world.inside(world.store.bars.lift(world.guild.id, anne.id))
    assert "Roll" not in (await world.slash(anne, "daily")).buttons


async def test_a_press_that_was_under_way_does_not_leave_them_seated(world):
    lobby, cup = await world.slash(world.ben, "ship"), await world.slash(world.ben, "tournament")
    await bar(world, world.anne)
    cups_runner = world.bot.services.tournaments
    (table,), (signed,) = world.tables, cups_runner
    anne = table.table.players[0]._replace(id=world.anne.id, name="Anne")
    await world.inside(world.tables.change(table, lambda t: t._replace(players=(*t.players, anne))))
    await world.inside(cups_runner.change(signed, lambda each: each.join(anne)))
    await world.wait(10)
    assert ("Anne" in lobby, "Anne" in cup) == (False, False)


async def test_they_forfeit_a_tournaments_later_match_and_it_ends(world):
    bracket, _ = await cups.hold(world, 4)
    one, other = cups.live_boards(world)
    finalist, champion = world.mover(one), world.mover(other)
    await world.turns(one, 12, 2)
    await bar(world, finalist)
    await world.turns(other, 12, 2)
    await world.wait(10)
    assert f"{champion.name} wins the tournament" in bracket


async def test_a_roll_off_between_barred_members_ends(world):
    await tie(world, 9, 9, 4)
    for member in (world.anne, world.ben):
        await bar(world, member)
    await run_out(world)
    assert len(announcements(world)) == 1


async def test_they_go_with_the_servers_data(world):
    await bar(world, world.anne)
    assert world.guild.id in await world.store.servers.removals()
    await world.inside(world.store.servers.erase(world.guild.id))
    assert "Roll" in (await world.slash(world.anne, "daily")).buttons
