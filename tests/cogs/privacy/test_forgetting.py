import pytest

from tests.cogs.admin.test_admin import everything_stored, panel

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
    assert "Matches won" not in await world.beat(world.anne, world.ben)
    assert "Matches won: Anne 2, Ben 0" in await world.beat(world.anne, world.ben)


async def test_putting_back_a_member_who_was_forgotten_meanwhile_stores_nothing(world):
    await panel(world, member=world.anne)
    screen = await panel(world, "Hide a member")
    await forget(world, world.anne)
    await world.pick(world.admin, screen, "admin_unhide", str(world.anne.id))
    assert str(world.anne.id) not in await everything_stored(world)
