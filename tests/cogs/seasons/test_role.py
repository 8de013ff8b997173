import discord
import pytest
from simcord.backend.models import Overwrite

from tests.cogs.admin.test_admin import everything_stored
from tests.cogs.privacy.test_forgetting import forget
from tests.cogs.seasons.test_seasons import hide
from tests.support.game_night import crownings, match_id, post_daily, void

ROLES = "/guilds/*/members/*/roles/*"


def allow(world, member, **permissions):
    """Set the permissions of a member's first role."""
    backend, guild_id = world.env.backend, world.guild.id
    role_id = backend.get_member(guild_id, member.id).role_ids[0]
    backend.edit_role(guild_id, role_id, {"permissions": discord.Permissions(**permissions).value})


@pytest.fixture
async def role(world):
    """Below the admin and the bot, who may both manage roles, on 31 January."""
    await world.restart(down=30 * 86_400)
    await post_daily(world)
    allow(world, world.admin, manage_guild=True, manage_roles=True)
    allow(world, world.us, manage_roles=True)
    return world.guild.create_role("Champion")


async def choose(world, *role):
    return await world.setting("admin_champion", *role)


async def crown(world, *cargoes, month="02"):
    """Anne, Ben and so on sail on a month's last day. Return the ids of their voyages."""
    crew = zip(world.members, cargoes, strict=False)
    ids = [match_id(await world.sail(member, cargo)) for member, cargo in crew]
    await world.wait_until(f"2026-{month}-01 00:01")
    return ids


def holders(world, role):
    present = world.env.backend.get_guild(world.guild.id).members
    return [m.name for m in world.members if m.id in present and role.id in present[m.id].role_ids]


async def stored(world):
    return await world.store.role_holders.in_server(world.guild.id)


@pytest.mark.both_databases
async def test_it_passes_on_and_outlasts_a_month_with_no_title(world, role):
    assert "⚠️" not in await choose(world, role)
    assert role.mention in await world.slash(world.admin, "shipadmin")
    await crown(world, 9, 9, 3)
    assert holders(world, role) == ["Anne", "Ben"]
    await world.restart(down=27 * 86_400)
    await crown(world, 9, month="03")
    assert holders(world, role) == ["Anne", "Ben"]
    await world.restart(down=30 * 86_400)
    await crown(world, 3, 9, 9, month="04")
    assert holders(world, role) == ["Ben", "Cleo"]
    for member in (world.ben, world.cleo):
        await forget(world, member)
    assert (holders(world, role), await stored(world)) == ([], [])


async def test_it_follows_the_setting_and_the_title(world, role):
    anne, *_ = await crown(world, 9, 8, 7)
    other = world.guild.create_role("Other")
    await choose(world, role)
    assert holders(world, role) == ["Anne"]
    await choose(world, other)
    assert (holders(world, role), holders(world, other)) == ([], ["Anne"])
    await choose(world)
    assert holders(world, other) == []
    await choose(world, role)
    await hide(world, world.anne)
    assert holders(world, role) == []
    await hide(world, world.anne, False)
    assert holders(world, role) == ["Anne"]
    await void(world, anne)
    assert holders(world, role) == []


@pytest.mark.parametrize("after_a_refusal", [False, True])
async def test_it_is_never_taken_from_someone_who_has_it_otherwise(world, role, after_a_refusal):
    if after_a_refusal:
        world.env.inject_error("PUT", ROLES, status=403, code=60003)
    await crown(world, 9, 8)
    if after_a_refusal:
        await choose(world, role)
        assert "two-factor" in await world.admin_page("admin_champion")
    for member in (world.anne, world.dev):
        world.env.backend.add_member_role(world.guild.id, member.id, role.id)
    await choose(world, role)
    await world.wait(3600)
    await forget(world, world.anne)
    await choose(world)
    assert holders(world, role) == ["Anne", "Dev"]


async def test_what_cannot_be_chosen(world, role):
    backend, guild, new = world.env.backend, world.guild, world.guild.create_role
    opens = new("Cabin")
    seeing = discord.Permissions(view_channel=True).value
    backend.set_overwrite(world.channel.id, Overwrite(opens.id, 0, seeing, 0))
    for unfit, said in (
        (guild.default_role, "Discord or an app decides"),
        (new("Booster", managed=True), "Discord or an app decides"),
        (new("Loud", permissions=discord.Permissions(mention_everyone=True)), "not everyone has"),
        (opens, f"as {world.channel.mention} gives it permissions"),
        (new("High", position=50), "a role above it"),
    ):
        assert said in await choose(world, unfit)
    allow(world, world.admin, manage_guild=True)
    managing = discord.Permissions(manage_roles=True).value
    backend.set_overwrite(world.channel.id, Overwrite(world.admin.id, 1, managing, 0))
    assert "you need Manage Roles" in await choose(world, role)
    assert world.store.servers[guild.id].champion_role is None


@pytest.mark.parametrize("obstacle", ["permission", "position", "grants"])
async def test_it_is_given_once_nothing_is_in_the_way(world, role, obstacle):
    def edit(**changes):
        world.env.backend.edit_role(world.guild.id, role.id, changes)

    await choose(world, role)
    if obstacle == "permission":
        allow(world, world.us)
    else:
        edit(**{"position": 50} if obstacle == "position" else {"permissions": 8})
    await crown(world, 9, 8)
    assert (len(crownings(world)), holders(world, role)) == (1, [])
    assert not [each for each in world.env.http_requests if "/members/" in each.path]
    assert "needs a look" in await world.slash(world.admin, "shipadmin")
    page = await world.admin_page("admin_champion")
    said = {"permission": "Manage Roles for me", "position": "my own role", "grants": "cannot get"}
    assert said[obstacle] in page
    assert ("permissions=" in str(page.components)) == (obstacle == "permission")
    edit(position=1, permissions=0)
    allow(world, world.us, manage_roles=True)
    await world.wait(1)
    assert holders(world, role) == ["Anne"]


@pytest.mark.parametrize("gone", ["champion", "role"])
async def test_what_has_gone_holds_nothing_up(world, role, gone):
    await choose(world, role)
    for member in (world.anne, world.ben):
        await world.sail(member, 9)
    if gone == "role":
        world.env.backend.delete_role(world.guild.id, role.id)
    else:
        world.guild.remove_member(world.anne)
    await crown(world)
    assert (len(crownings(world)), holders(world, role)) == (1, ["Ben"] * (gone != "role"))
    assert ("has been deleted" in await world.admin_page("admin_champion")) == (gone == "role")


@pytest.mark.both_databases
@pytest.mark.parametrize("landed", [False, True])
async def test_a_kill_while_it_is_given_and_another_while_it_is_taken(world, role, landed):
    backend = world.env.backend
    await choose(world, role)
    world.env.inject_error("PUT", ROLES, status=503, times=None)
    await crown(world, 9, 8)
    if landed:
        backend.add_member_role(world.guild.id, world.anne.id, role.id)
    await world.restart(backend.faults.clear)
    assert holders(world, role) == ["Anne"]
    world.env.inject_error("DELETE", ROLES, status=503, times=None)
    await forget(world, world.anne)
    assert holders(world, role) == ["Anne"]
    await world.restart(backend.faults.clear)
    assert holders(world, role) == []
    assert str(world.anne.id) not in await everything_stored(world)


@pytest.mark.parametrize("impossible", [False, True])
async def test_a_forgotten_holders_id_goes_though_the_role_stays(world, role, impossible):
    await choose(world, role)
    await crown(world, 9, 8)
    if impossible:
        allow(world, world.us)
    else:
        world.env.inject_error("DELETE", ROLES, status=503, times=None)
    await forget(world, world.anne)
    if not impossible:
        await world.restart(down=22.9 * 3600)
        assert len(await stored(world)) == 1
        await world.wait(900)
    assert holders(world, role) == ["Anne"]
    assert str(world.anne.id) not in await everything_stored(world)
