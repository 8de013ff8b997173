import re

import pytest

from bot.demo import walk
from tests.cogs.tournaments.test_plans import MINUTE, calls
from tests.cogs.tournaments.test_tournaments import hold, live_boards
from tests.support.world import ms, refused


@pytest.fixture
async def berlin(world):
    await world.slash(world.admin, "shipadmin", time_zone="Europe/Berlin")


def start_of(screen):
    return int(re.search(r"<t:(\d+):R>", screen.plain)[1]) * 1000


def value_of(panel, action, label):
    return next(each["value"] for each in panel.menu(action)["options"] if each["label"] == label)


async def suggested(world, typed):
    offered = await world.anne.autocomplete(world.channel, "tournament", "starts_in", typed)
    return {each["name"]: each["value"] for each in offered}


async def test_suggestions_show_each_reading_and_picking_one_asks_nothing(world, berlin):
    assert len(await suggested(world, "")) == 4
    assert "could not read" in next(iter(await suggested(world, "x" * 300)))
    time, length = (await suggested(world, "20h30")).items()
    assert time[0] == "Thursday, Jan 1, 20:30 (Europe/Berlin) · In 19 h 30 min"
    assert length == ("In 20 h 30 min · Thursday, Jan 1, 21:30 (Europe/Berlin)", "1230m")
    sign_up = await world.slash(world.anne, "tournament", starts_in=time[1])
    assert (start_of(sign_up), "Signed up" in sign_up) == (ms("2026-01-01 19:30"), False)
    assert "Signed up (1): Anne" in await world.press(world.anne, sign_up, "Join")


@pytest.mark.parametrize(
    ("label", "start"),
    [("At 20:00", "2026-01-01 19:00"), ("In 1 d 9 h 20 min", "2026-01-02 09:20")],
)
async def test_figures_that_could_be_either_are_asked_about(world, berlin, label, start):
    asked = await world.slash(world.anne, "tournament", starts_in="2000", format="total", length=7)
    assert (asked.ephemeral, len(asked.buttons), world.posts()) == (True, 2, [])
    sign_up = await world.press(world.anne, asked, label)
    assert 0 <= start_of(sign_up) - ms(start) < 10_000
    assert "7 rounds" in sign_up
    assert refused(await world.press(world.anne, asked, label), "already has a tournament")
    await world.press(world.ben, sign_up, "Join")
    assert [post.id for post in world.posts()] == [sign_up.id]


async def test_with_no_zone_a_time_of_day_says_so(world):
    assert refused(await world.slash(world.anne, "tournament", starts_in="8pm"), "time zone")
    assert ["time zone" in name for name in await suggested(world, "20h")] == [False, True]
    asked = await world.slash(world.anne, "tournament", starts_in="20h30")
    assert (refused(asked, "time zone"), asked.buttons) == (True, ["In 20 h 30 min"])


async def test_a_plan_that_nobody_joins_ends_with_no_call(world):
    sign_up = await world.slash(world.anne, "tournament", starts_in="20m")
    await world.restart()
    await world.wait(21 * MINUTE)
    assert ("fewer than 4" in sign_up, calls(world)) == (True, [])


@pytest.mark.both_databases
@pytest.mark.parametrize("called", [False, True])
async def test_the_call_and_the_draw_follow_a_moved_start(world, berlin, called):
    bracket, entrants = await hold(world, 4, start=False, starts_in="1:30am")
    await world.wait(26 * MINUTE * called)
    assert len(calls(world)) == called
    assert refused(await world.slash(world.ben, "tournament", starts_in="2am"), "already has")
    asked = await world.slash(entrants[0], "tournament", starts_in="2am")
    assert start_of(bracket) == ms("2026-01-01 00:30")
    await world.press(entrants[0], asked, "At 02:00")
    await world.restart()
    await world.wait_until("2026-01-01 00:54")
    assert (start_of(bracket), calls(world), live_boards(world)) == (ms("2026-01-01 01:00"), [], [])
    await world.wait(2 * MINUTE)
    (call,) = calls(world)
    assert (start_of(call), set(call.pinged)) == (start_of(bracket), {e.id for e in entrants})
    await world.wait(5 * MINUTE)
    assert len(live_boards(world)) == 2


async def test_a_start_moves_by_steps_and_never_too_near_for_a_call(world):
    bracket, _ = await hold(world, 4, start=False, starts_in="1h")
    first = start_of(bracket)
    for label, shift in (("15 min later", 15), ("15 min earlier", 0)):
        panel = await world.press(world.admin, bracket, "More")
        await world.pick(world.admin, panel, "cup_shift", value_of(panel, "cup_shift", label))
        await world.wait(5)
        assert start_of(bracket) == first + shift * 60_000
    asked = await world.slash(world.admin, "tournament", starts_in="2m")
    assert refused(await world.press(world.admin, asked, "In 2 min"), "at least 5 minutes")
    asked = await world.slash(world.admin, "tournament", starts_in="5m")
    await world.press(world.admin, asked, "In 5 min")
    await world.wait(5 * MINUTE + 5)
    assert (len(calls(world)), len(live_boards(world))) == (1, 2)


@pytest.mark.both_databases
async def test_only_the_organiser_or_an_admin_removes_an_entrant(world):
    bracket, (organiser, guest, *_) = await hold(world, 5, start=False, starts_in="30m")
    await world.wait(26 * MINUTE)
    listed = await world.press(guest, bracket, "More")
    assert refused(listed, "Sailor 4")
    assert not any("options" in part for part in walk(listed.components))
    panels = [await world.press(each, bracket, "More") for each in (organiser, world.admin)]
    said = await world.pick(organiser, panels[0], "cup_remove", str(guest.id))
    assert "I have removed Sailor 1" in said
    assert "left already" in await world.pick(world.admin, panels[1], "cup_remove", str(guest.id))
    await world.restart()
    await world.wait(11)
    assert ("(4)" in bracket, "Sailor 1" in bracket) == (True, False)
    assert guest.mention not in calls(world)[0].content
    await world.wait(4 * MINUTE)
    late = await world.pick(organiser, panels[0], "cup_remove", str(organiser.id))
    assert refused(late, "has started")


async def test_a_full_sign_up_has_no_greyed_button_and_anyone_on_it_can_be_removed(world):
    bracket, entrants = await hold(world, 32, start=False)
    assert not any(part.get("disabled") for part in walk(bracket.components))
    assert re.search(r"Signed up \(32\): Sailor 0, .* and \d+ more", bracket.plain)
    listed = await world.press(world.ben, bracket, "More")
    assert all(each.name in listed for each in entrants)
    panel = await world.press(world.admin, bracket, "More")
    offered = [o["value"] for part in walk(panel.components) for o in part.get("options", ())]
    assert sorted(offered) == sorted(str(each.id) for each in entrants)
