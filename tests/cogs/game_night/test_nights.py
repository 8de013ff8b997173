import asyncio

import pytest

from cogs.delivery.pacer import Pacer
from tests.support.all_hands import announcements, call, pings, take
from tests.support.game_night import hold_nights, nights, stamp
from tests.support.world import ms

FRIDAY, NEXT_FRIDAY = "2026-01-02 20:00", "2026-01-09 20:00"


async def plan(world):
    return await world.inside(world.bot.services.game_nights.plan(world.guild.id))


@pytest.mark.both_databases
async def test_a_night_from_its_ping_to_word_of_the_next(world):
    role = world.guild.create_role("Crew", mentionable=True)
    await hold_nights(world, night_role=role.id)
    await world.wait_until("2026-01-02 19:59")
    own = await call(world, minutes=30)
    await world.wait(61)
    _own, card, ping = world.posts()
    assert "Game night · Jan 2" in card
    assert "5 turns each" in card
    assert f"Closes {stamp('2026-01-02 21:00', 'R')}" in card
    assert (card.buttons, card.pinged) == (["Take my turn", "Ranking"], [])
    assert ping._message.ping_role_ids == [role.id]
    assert not ping._message.mention_everyone
    assert "Take my turn" in own.buttons

    await take(world, world.anne, ping, 9, 9, 9, 9, 9)
    await world.restart()
    await take(world, world.ben, card, 5, 5, 5, 5, 5)
    await world.wait_until("2026-01-02 21:01")
    (winner,) = announcements(world)
    assert "Anne wins game night with 45" in winner
    assert all(f"Next game night: {stamp(NEXT_FRIDAY)}" in each for each in (card, winner))
    assert not ping.exists
    assert "🥇 Anne · 45\n🥈 Ben · 25" in await world.press(world.cleo, winner, "Season")

    await hold_nights(world, night_weekday=5)
    await world.wait(5)
    assert all(stamp("2026-01-10 20:00") in each for each in (card, winner))
    await hold_nights(world, night_channel=None)
    await world.wait_until("2026-01-11 00:00")
    assert "Next game night" not in card
    assert len(nights(world)) == 1


@pytest.mark.parametrize("role", ["everyone", "deleted"])
async def test_it_never_pings_everyone_or_a_role_that_is_gone(world, role):
    await hold_nights(world, night_role=world.guild.id if role == "everyone" else 12345)
    await world.wait_until("2026-01-02 20:05")
    assert len(world.posts()) == len(nights(world)) == 1


async def test_it_speaks_the_servers_language(world):
    await hold_nights(world, language="de")
    await world.wait_until("2026-01-02 20:01")
    assert "Spieleabend · 2. Jan" in world.posts()[0]


async def test_a_time_that_has_just_passed_waits_for_next_week(world):
    await world.wait_until("2026-01-02 20:10")
    await hold_nights(world)
    await world.wait(60)
    assert world.posts() == []
    assert stamp(NEXT_FRIDAY) == f"<t:{(await plan(world)).next.starts_at // 1000}:f>"


async def test_one_is_skipped_and_a_move_does_not_bring_it_back(world):
    await hold_nights(world)
    week = (await plan(world)).next.week
    await world.inside(world.bot.services.game_nights.skip(world.guild.id, week))
    await hold_nights(world, night_weekday=5)
    await world.wait_until("2026-01-11 00:00")
    assert ["Jan 10" in night for night in nights(world)] == [True]


@pytest.mark.parametrize(("late", "opens"), [(29, True), (31, False), (7 * 24 * 60 + 40, False)])
async def test_after_downtime_it_opens_if_half_its_time_is_left(world, late, opens):
    await hold_nights(world)
    await world.wait_until("2026-01-02 19:59")
    await world.restart(down=60 + late * 60)
    await world.wait(5)
    assert len(nights(world)) == opens
    if opens:
        assert stamp("2026-01-02 21:29", "R") in nights(world)[0]


@pytest.mark.parametrize(("shut", "opens"), [(20, True), (40, False)])
async def test_its_time_starts_with_a_card_that_had_to_wait(world, shut, opens):
    await hold_nights(world)
    world.deny(send_messages=True)
    await world.wait_until(f"2026-01-02 20:{shut}")
    world.deny()
    await world.wait(5)
    assert len(nights(world)) == opens
    if opens:
        assert stamp("2026-01-02 21:20", "R") in nights(world)[0]
    await world.wait_until("2026-01-09 20:01")
    assert len(nights(world)) == opens + 1


async def test_it_rests_after_three_that_nobody_played_until_someone_sails(world):
    await hold_nights(world)
    await world.wait_until("2026-01-25 00:00")
    *_, last = held = nights(world)
    assert len(held) == 3
    assert "Nobody played." in last
    assert "rests until someone sails" in last
    await world.restart()
    assert (await plan(world)).resting
    await world.sail(world.anne, 7)
    await world.wait(5)
    assert f"Next game night: {stamp('2026-01-30 20:00')}" in last
    await world.wait_until("2026-02-07 00:00")
    assert len(nights(world)) == 5


@pytest.mark.parametrize(("minutes", "winner"), [(59, "Ben"), (60, "Anne")])
async def test_in_a_long_round_the_clock_rolls_for_a_leader_who_is_asleep(world, minutes, winner):
    card = await call(world, minutes=minutes)
    for member in (world.anne, world.ben):
        await take(world, member, card, 9)
    await world.wait(minutes * 60 + 1)
    await take(world, world.ben, card, 0)
    world.dice.load((6, 5, 4, 2, 2))
    await world.wait(600)
    (announcement,) = announcements(world)
    assert f"{winner} wins" in announcement
    assert pings(world) == []


@pytest.mark.parametrize(("restart", "opens"), [(None, True), ("20:04", True), ("20:06", False)])
async def test_a_wait_behind_other_servers_is_no_downtime(world, monkeypatch, restart, opens):
    async def long_queue(pacer):
        while world.bot.services.now() < ms("2026-01-02 20:45"):
            await asyncio.sleep(30)

    await hold_nights(world, night_minutes=10)
    await world.wait_until("2026-01-02 19:59")
    monkeypatch.setattr(Pacer, "room", long_queue)
    if restart:
        await world.wait_until(f"2026-01-02 {restart}")
        await world.restart()
    await world.wait_until("2026-01-02 20:44")
    assert nights(world) == []
    await world.wait_until("2026-01-02 20:47")
    assert ["Take my turn" in night.buttons for night in nights(world)] == [True] * opens
