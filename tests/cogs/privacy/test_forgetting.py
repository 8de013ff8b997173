import pytest
from sqlalchemy import select

from data.schema import spent_tries
from tests.cogs.admin.test_admin import everything_stored, panel
from tests.support.all_hands import TAKE, call, run_out, take
from tests.support.world import refused

pytestmark = pytest.mark.both_databases


async def forget(world, member):
    card = await world.slash(member, "privacy")
    for label in ("Forget me", "Yes, forget me"):
        await world.press(member, card, label)


async def test_a_forgotten_members_matches_use_up_nobodys_daily_cap(world):
    for _ in range(5):
        await world.beat(world.anne, world.ben)
    await forget(world, world.anne)
    assert "Not counted" not in await world.beat(world.cleo, world.ben)
    assert (await world.store.stats.totals(world.guild.id, world.cleo.id, ["all"]))["all"].won == 1


async def test_a_forgotten_member_can_start_afresh_at_once(world):
    await world.beat(world.anne, world.ben)
    await forget(world, world.anne)
    await world.beat(world.anne, world.ben)
    assert "Anne 1–0 Ben" in await world.slash(world.anne, "stats", versus=world.ben)


async def test_putting_back_a_member_who_was_forgotten_meanwhile_stores_nothing(world):
    await panel(world, member=world.anne)
    screen = await world.admin_page("admin_hide")
    await forget(world, world.anne)
    await world.pick(world.admin, screen, "admin_unhide", str(world.anne.id))
    assert str(world.anne.id) not in await everything_stored(world)


async def marks(world):
    return await world.store.database.rows(select(spent_tries))


async def test_being_forgotten_buys_no_second_entry_in_a_round(world):
    card = await call(world, turns=2)
    await take(world, world.anne, card, 2, 2)
    await take(world, world.ben, card, 2)
    for member in (world.anne, world.ben):
        await forget(world, member)
    await world.restart()
    for member in (world.anne, world.ben):
        assert refused(await world.press(member, card, TAKE), "your one try")
        assert str(member.id) not in await everything_stored(world)
    await take(world, world.cleo, card, 5, 5)
    assert len(await marks(world)) == 2
    await run_out(world)
    assert not await marks(world)
    assert "Roll" in (await take(world, world.anne, await call(world))).buttons


@pytest.mark.parametrize("restart", [False, True])
async def test_being_forgotten_buys_no_second_voyage_until_the_servers_day_ends(world, restart):
    await world.slash(world.admin, "shipadmin", time_zone="Asia/Tokyo")
    await world.turns(await world.slash(world.anne, "daily"), 2, 2, 2, 2, 2)
    await world.turns(await world.slash(world.ben, "daily"), 2)
    for member in (world.anne, world.ben):
        await forget(world, member)
    if restart:
        await world.restart()
    await world.wait(15 * 3600 - 60)
    for member in (world.anne, world.ben):
        assert refused(await world.slash(member, "daily"), "today's one try")
        assert str(member.id) not in await everything_stored(world)
    await world.wait(61)
    assert not await marks(world)
    assert "Roll" in (await world.slash(world.anne, "daily")).buttons
