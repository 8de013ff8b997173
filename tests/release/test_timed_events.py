"""What a release left under way carries on, and each message that was due stands exactly once.

`make_revision_3.py` shows how each snapshot came about.
"""

import shutil
from datetime import UTC, datetime, timedelta

import pytest

from tests.release import snapshots
from tests.support.world import Screen, refused

pytestmark = pytest.mark.both_databases

MINUTE = 60
MIDNIGHT_IN_TOKYO = datetime(2026, 1, 1, 15, tzinfo=UTC)
TAKE = "Take my turn"
CALL = "your tournament"
# The words of the message that each kind of snapshot ends with.
DUE = {
    "duel": "🏆 Anne wins",
    "round": "🏆 Anne wins all hands with 9",
    "tournament": "Anne wins the tournament",
    "daily": "Anne won Jan 1 with 40",
}


@pytest.fixture
def draw():
    """Loaded dice."""
    return


@pytest.fixture
def migrated_url(tmp_path, migrated_file):
    """A spare database for the world to start on, which leaves `database_url` empty."""
    return f"sqlite:///{shutil.copy(migrated_file, tmp_path / 'spare.db')}"


@pytest.fixture
def upgrade(world, database_url):
    """Starts today's bot where a snapshot left off, and returns the public messages that stood."""

    async def upgrade(name, *, away=5, chat=0):
        await snapshots.restore(name, world, nonces, database_url)
        stood = all_posts(world)
        await world.wait(away)
        for _ in range(chat):
            world.env.backend.create_message(world.channel.id, world.emre.id, "Ahoy")
        world.database_url = database_url
        await world.restart()
        await world.wait(15)  # for the redraws after a start
        return stood

    with snapshots.honouring_nonces() as nonces:
        yield upgrade


def all_posts(world):
    """The bot's public messages in the channel, and then those in its threads."""
    return [
        post for place in (world.channel, *world.channel.threads) for post in world.posts(place)
    ]


def ids(posts):
    return [post.id for post in posts]


def new_posts(world, stood):
    return [post for post in all_posts(world) if post.id not in ids(stood)]


def private_board(world, member):
    messages = world.env.backend.messages[world.channel.id].values()
    (board,) = (each for each in messages if each.is_ephemeral and each.visible_to(member.id))
    return Screen(world.env, board)


def live_boards(world):
    return [post for post in all_posts(world) if "Roll" in post.buttons]


async def restart_and_wait(world):
    """Give the bot every chance to post something again."""
    await world.wait(5 * MINUTE)
    await world.restart()
    await world.wait(5 * MINUTE)


async def test_a_half_played_entry_is_played_out_and_wins_the_round(world, upgrade):
    (card,) = await upgrade("round_live")
    assert "🥇 Anne · 17" in card
    assert refused(await world.press(world.anne, card, TAKE), "Place 1 of 1")
    board = private_board(world, world.ben)
    await world.press(world.ben, board, "Keep 7")
    assert "Place 1 of 2" in board
    await world.turns(await world.press(world.cleo, card, TAKE), 2, 3)

    await snapshots.wait_until(world, snapshots.FOUNDED + timedelta(minutes=9, seconds=55))
    assert TAKE in card.buttons
    await world.wait(15)
    assert TAKE not in card.buttons
    assert "🥇 Ben · 19\n🥈 Anne · 17\n🥉 Cleo · 5" in card
    await restart_and_wait(world)
    (announcement,) = new_posts(world, [card])
    assert "Ben wins all hands with 19" in announcement


async def test_a_roll_off_ends_and_its_ping_is_removed(world, upgrade):
    card, ping = await upgrade("round_in_roll_off")
    assert ids(all_posts(world)) == [card.id, ping.id]
    assert ping.pinged == [world.anne.id, world.ben.id]
    await world.turns(await world.press(world.anne, ping, TAKE), 5)
    await world.turns(await world.press(world.ben, ping, TAKE), 8)
    await world.wait(15)
    assert not ping.exists
    assert "🥇 Ben · 9 · roll-off 8\n🥈 Anne · 9 · roll-off 5\n🥉 Cleo · 4" in card
    await restart_and_wait(world)
    (announcement,) = new_posts(world, [card])
    assert "Ben wins all hands" in announcement


@pytest.mark.parametrize(("name", "called"), [("tournament_planned", 0), ("tournament_called", 1)])
async def test_a_planned_tournament_starts_on_time_after_one_call(world, upgrade, name, called):
    bracket, *_ = stood = await upgrade(name)
    assert (len(stood), new_posts(world, stood)) == (1 + called, [])
    await snapshots.wait_until(world, snapshots.FOUNDED + timedelta(minutes=29, seconds=50))
    _, call = all_posts(world)
    assert CALL in call
    assert set(call.pinged) == {member.id for member in world.members[:4]}
    assert "Join" in bracket.buttons

    await world.wait(20)
    assert "Semi-finals" in bracket
    assert len(live_boards(world)) == 2
    for _ in range(3):
        await world.turns(live_boards(world)[0], 12, 2)
        await world.wait(5)
    *others, champion = world.posts()
    assert "wins the tournament" in champion
    assert set(ids(others)) <= {bracket.id, call.id}


async def test_the_daily_post_follows_a_voyage_and_the_next_comes_at_midnight(world, upgrade):
    post, _share = stood = await upgrade("daily_posted")
    await world.turns(await world.slash(world.ben, "daily"), *[9] * 5)
    await world.wait(MINUTE)
    assert "🥇 Ben · 45\n-# 2 have sailed" in post

    await snapshots.wait_until(world, MIDNIGHT_IN_TOKYO - timedelta(seconds=10))
    assert new_posts(world, stood) == []
    await world.wait(MINUTE)
    (tomorrows,) = new_posts(world, stood)
    assert "Ben won Jan 1 with 45" in tomorrows
    await restart_and_wait(world)
    await world.wait(10 * 60 * MINUTE)  # past midnight in UTC
    assert ids(all_posts(world)) == ids([*stood, tomorrows])


async def test_a_shared_voyage_cannot_be_shared_again(world, upgrade):
    stood = await upgrade("daily_posted")
    voyage = private_board(world, world.anne)
    assert refused(await world.press(world.anne, voyage, "Share"), "already shared")
    assert "40 cargo · " in await world.slash(world.anne, "daily")
    assert ids(all_posts(world)) == ids(stood)


@pytest.mark.parametrize("kind", ["duel", "round", "tournament"])
async def test_an_event_that_was_over_is_not_announced_again(world, upgrade, kind):
    stood = await upgrade(f"{kind}_retired", away=10 * MINUTE, chat=3)
    await restart_and_wait(world)
    assert ids(all_posts(world)) == ids(stood)
    _, announcement = world.posts()
    assert DUE[kind] in announcement


# Discord drops a repeat only for as long as it remembers the nonce.
either_downtime = pytest.mark.parametrize("away", [5, 130], ids=["soon", "late"])


@either_downtime
@pytest.mark.parametrize("kind", DUE)
async def test_a_post_that_went_out_unrecorded_is_not_repeated(world, upgrade, kind, away):
    stood = await upgrade(f"{kind}_sent", away=away, chat=3)
    await restart_and_wait(world)
    assert ids(all_posts(world)) == ids(stood)
    _, post = world.posts()
    assert DUE[kind] in post


@either_downtime
@pytest.mark.parametrize("name", [*(f"{kind}_unsent" for kind in DUE), "round_unclaimed"])
async def test_a_post_that_had_not_gone_out_goes_out_once(world, upgrade, name, away):
    stood = await upgrade(name, away=away, chat=3)
    await restart_and_wait(world)
    assert [DUE[name.partition("_")[0]] in post for post in new_posts(world, stood)] == [True]
    assert all(post.exists for post in stood)


@either_downtime
async def test_a_daily_post_that_went_out_unrecorded_follows_a_voyage(world, upgrade, away):
    _yesterdays, post = await upgrade("daily_sent", away=away, chat=3)
    await world.turns(await world.slash(world.ben, "daily"), *[9] * 5)
    await world.wait(MINUTE)
    assert "🥇 Ben · 45\n-# 1 has sailed" in post
