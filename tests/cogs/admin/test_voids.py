"""Every message that told of a match follows when it is voided."""

import pytest

from tests.cogs.admin.test_admin import panel
from tests.cogs.admin.test_corrections import void_latest
from tests.cogs.all_hands.test_standings import entry_ids, hold, leaderboard, void
from tests.cogs.daily.test_post import choose, next_day, sail
from tests.cogs.privacy.test_forgetting import forget
from tests.cogs.tournaments import test_tournaments as cups
from tests.support.all_hands import announcements, assert_won, call, play, run_out, take, wins

both_databases = pytest.mark.both_databases


@both_databases
@pytest.mark.parametrize("killed", [False, True])
async def test_a_duels_board_and_its_winners_message(world, killed):
    await world.beat(world.anne, world.ben)
    await world.wait(86400)
    if killed:
        world.env.inject_error("PATCH", "/channels/*", status=503, times=None)
    await void_latest(world)
    if killed:
        await world.restart(world.env.backend.faults.clear)
    told = [("An admin voided this match" in post, "wins" in post) for post in world.posts()]
    assert told == [(True, False)] * 2


async def test_the_board_of_a_match_that_counts_in_its_place(world):
    boards = [await world.beat(world.anne, world.ben) for _ in range(6)]
    assert "Not counted" in boards[-1]
    await void(world, (await entry_ids(world, world.anne))[0])
    assert "Not counted" not in boards[-1]


@both_databases
async def test_a_bracket_and_its_champions_message(world):
    bracket, _ = await cups.hold(world, 4)
    await cups.play_all(world)
    _, crowning = world.posts()
    final, semi_final, _ = await world.store.matches.latest(world.guild.id, "won", 3)
    await void(world, str(semi_final.row.id))
    for post in (bracket, crowning):
        assert ("wins the tournament!" in post, "An admin voided 1 match." in post) == (True, True)
    await void(world, str(final.row.id))
    assert (await cups.all_matches(world, bracket)).count("was voided") == 2
    for post in (bracket, crowning):
        assert ("There is no champion" in post, "🥇" in post) == (True, False)


async def test_a_bracket_that_is_still_running(world):
    bracket, _ = await cups.hold(world, 4)
    await world.turns(cups.live_boards(world)[0], 12, 2)
    await void_latest(world)
    assert "An admin voided 1 match." in bracket


async def test_a_share_and_the_daily_posts_of_its_day_and_the_next(world):
    await choose(world, world.channel)
    await world.press(world.anne, await sail(world, world.anne, 8), "Share")
    await next_day(world, 2)
    assert ["Anne" in post for post in world.posts()] == [True] * 4  # the last for the season
    await void_latest(world)
    await world.wait(40)
    assert not [post for post in world.posts() if "Anne" in post]
    assert "voided the voyage" in world.posts()[1]


async def screens(world, card):
    return card, await world.press(world.emre, card, "Ranking"), *announcements(world)


@both_databases
async def test_a_win_falls_with_the_last_of_three_entries(world):
    card = await hold(world, 9, 5, 4)
    await void(world, *await entry_ids(world, world.cleo))
    for screen in await screens(world, card):
        assert "2 have played\n-# Not counted, because it takes 3 players." in screen
    assert "Anne" not in await leaderboard(world)


@both_databases
async def test_a_win_that_is_voided_passes_to_nobody(world):
    card = await hold(world, 9, 5, 4, 3)
    await void(world, *await entry_ids(world, world.anne))
    for screen in await screens(world, card):
        assert ("passes to nobody" in screen, "Anne" in screen, "wins" in screen) == (1, 0, 0)
    assert await wins(world) == {}


@both_databases
async def test_a_closed_ranking_keeps_its_places_when_members_are_hidden_or_forgotten(world):
    await panel(world, member=world.anne)
    card = await hold(world, 12, 9, 5, 4)
    await world.store.corrections.hide(world.guild.id, world.anne.id, False)
    await panel(world, member=world.cleo)
    await forget(world, world.cleo)
    *lists, announcement = await screens(world, card)
    for screen in lists:
        assert "🥇 Ben · 9\n🥈 Former player · 5\n🥉 Dev · 4\n-# 3 have played" in screen
    assert "3 have played" in announcement
    await assert_won(world, world.ben)


async def test_a_hidden_member_who_is_forgotten_is_ranked_like_any_newcomer(world):
    await panel(world, member=world.dev)
    card = await call(world)
    await play(world, card, 9, 5, 4)
    await forget(world, world.dev)
    await take(world, world.dev, card, 12)
    await run_out(world)
    assert ["Dev" in screen for screen in await screens(world, card)] == [True] * 3
    await assert_won(world, world.dev)
