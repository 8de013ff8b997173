"""A round for all hands, from the call to the podium."""

import asyncio

import pytest

from bot.all_hands.field import MOST_HANDS
from bot.rules import Reason, Refusal
from cogs.all_hands.card import Card
from data.records import Player
from tests.support.all_hands import (
    TAKE,
    announcements,
    assert_won,
    call,
    pings,
    play,
    run_out,
    take,
    tie,
)
from tests.support.world import cargo, refused

pytestmark = pytest.mark.usefixtures("restless_card")
REST = Card.rest_seconds


@pytest.mark.both_databases
async def test_a_round_from_the_call_to_again(world):
    card = await world.slash(world.anne, "allhands", house_rule=True)
    assert (card.ephemeral, card.buttons[0]) == (False, TAKE)
    assert "3 turns" in card
    (round,) = world.bot.services.contests
    assert f"<t:{round.row.closes_at // 1000}:" in card

    board = await take(world, world.anne, card, 8, 0, 9)
    assert refused(board, "Place 1 of 1")
    first = await take(world, world.ben, card, 12)
    assert "to beat: 17" in first
    resumed = await take(world, world.ben, card)
    assert "Turn 2 of 3" in resumed
    assert not first.exists
    await world.turns(resumed, 5, 5)
    assert "Place 3 of 3" in await take(world, world.cleo, card, 2, 2, 2)
    again = await world.press(world.anne, card, TAKE)
    assert refused(again, "Place 2 of 3")
    assert "Roll" not in again.buttons

    assert "🥇 Ben · 22\n🥈 Anne · 17\n🥉 Cleo · 6" in card
    assert "3 have played" in card
    assert refused(await world.press(world.cleo, card, "Ranking"), "Cleo · 6 ◂")
    await world.wait(170)
    assert TAKE in card.buttons
    await world.wait(10)
    assert TAKE not in card.buttons
    assert "🥇 Ben · 22" in card
    assert not [post for post in world.posts() if "Closed early" in post or "<t:" in post]
    await assert_won(world, world.ben)
    assert "Anne · 17 ◂" in await world.press(world.anne, board, "Ranking")

    (announcement,) = announcements(world)
    assert TAKE in (await world.press(world.dev, announcement, "Again")).buttons
    assert refused(await world.press(world.emre, card, "Again"), "already has")
    (row,) = (each.row for each in world.bot.services.contests)
    assert (row.host_id, row.turns, row.minutes, row.house_rule) == (world.dev.id, 3, 3, True)


async def test_the_deadline_finishes_those_who_rolled_and_ranks_nobody_else(world):
    card = await call(world, turns=2, minutes=1)
    before = card.components
    idle = await take(world, world.anne, card)
    await take(world, world.ben, card, 5, 5)
    halfway = await take(world, world.cleo, card)
    world.dice.load(cargo(3))
    await world.press(world.cleo, halfway, "Roll")
    world.dice.load(cargo(9))
    await world.wait(60)
    assert "Not ranked" in idle
    assert "Place 1 of 2" in halfway
    assert "🥇 Cleo · 12\n🥈 Ben · 10" in card
    assert "Anne" not in card
    assert "Not counted" in card
    await assert_won(world, world.cleo, counted=False)
    assert refused(await world.press_stale(world.dev, card, before, TAKE), "has closed")
    assert refused(await world.press_stale(world.ben, card, before, TAKE), "Place 2 of 2")


async def test_a_round_that_nobody_plays_ends_quietly(world):
    card = await call(world)
    await run_out(world)
    assert "Nobody played" in card
    assert "<t:" not in card
    assert (len(world.posts()), list(world.bot.services.contests)) == (1, [])


async def test_a_rush_with_double_taps_seats_each_once_and_no_more_than_the_limit(world):
    card = await call(world)
    await take(world, world.anne, card)
    contests = world.bot.services.contests
    (round,) = contests
    taps = [Player(1 + tap // 2, "Hand") for tap in range(2 * MOST_HANDS)]
    with world.env._bot_scope():
        entering = (contests.entries.enter(round, player, "en") for player in taps)
        *seated, late, too = await asyncio.gather(*entering, return_exceptions=True)
    assert seated[::2] == seated[1::2]
    assert len(set(seated)) + 1 == len(world.tables) == 500
    assert {(type(each), each.reason) for each in (late, too)} == {(Refusal, Reason.TABLE_FULL)}
    assert refused(await world.press(world.ben, card, TAKE), "All 500 places")
    assert "Roll" in (await take(world, world.anne, card)).buttons


async def test_a_long_ranking_has_pages_and_always_shows_the_reader(world):
    card = await call(world)
    *_, last = (world.member(f"Hand{n}") for n in range(6))
    await play(world, card, *range(12, 1, -1), 0)
    ranking = await world.press(last, card, "Ranking")
    assert "`10.` Hand3 · 3\n…\n`12.` Hand5 · 0 ◂" in ranking
    await world.press(last, ranking, "▶")
    assert ("Hand3" in ranking, "Hand4 · 2" in ranking) == (False, True)


async def test_a_channel_has_one_beside_its_table_which_points_a_crowd_to_it(world):
    table = await world.slash(world.anne, "ship")
    await call(world)
    second = await call(world, world.ben)
    assert refused(second, "already has")
    assert "Place 1" in await take(world, world.ben, second, 7)
    assert not (await call(world, world.ben, world.guild.create_text_channel("deck"))).ephemeral

    *guests, spare = [*world.members[1:], *(world.member(f"Hand{n}") for n in range(5))]
    open_seats = table.components
    for seats, guest in enumerate(guests, 2):
        await world.press(guest, table, "Join")
        assert ("/allhands" in table) == (seats >= 5)
    assert refused(await world.press_stale(spare, table, open_seats, "Join"), "/allhands")


@pytest.mark.parametrize("who", ["anne", "admin"])
async def test_the_host_or_an_admin_closes_it_early(world, who):
    closer, card = getattr(world, who), await call(world, minutes=1440)
    await play(world, card, 4, 9, 5)
    assert refused(await world.press(world.ben, card, "Close"), "Only whoever")
    first, second = [await world.press(closer, card, "Close") for _ in range(2)]
    await world.press(closer, first, "Yes, close it")
    await assert_won(world, world.ben)
    await world.restart()
    for screen in (card, *announcements(world), await world.press(world.dev, card, "Ranking")):
        assert "3 have played · Closed early" in screen
    assert refused(await world.press(closer, second, "Yes, close it"), "has closed")
    await world.wait(86400)
    await assert_won(world, world.ben)


async def test_the_card_is_edited_at_most_once_in_two_seconds(world, monkeypatch):
    monkeypatch.setattr(Card, "rest_seconds", 100 * REST)  # so 200 s stand for two
    card = await call(world, minutes=60)
    await take(world, world.anne, card, 4)
    for member, score in ((world.ben, 6), (world.cleo, 8)):
        shown = card.text
        await take(world, member, card, score)
        await world.wait(190)
        assert card.text == shown
        await world.wait(10)
        assert f"🥇 {member.name} · {score}" in card


@pytest.mark.both_databases
async def test_tied_leaders_roll_off_until_one_leads(world):
    card = await tie(world, 9, 9, 9, 4)
    assert (pings(world), announcements(world)) == ([[m.id for m in world.members[:3]]], [])
    assert refused(await world.press(world.dev, card, TAKE), "Place 4 of 4")
    assert refused(await world.press(world.emre, card, TAKE), "Only the tied leaders")
    assert refused(await call(world, world.emre), "already has")
    await play(world, world.posts()[-1], 7, 0, 7)
    assert pings(world) == [[world.anne.id, world.cleo.id]]
    assert refused(await world.press(world.ben, card, TAKE), "Place 3 of 4")
    await take(world, world.anne, card, 3)
    board = await take(world, world.cleo, card)
    assert "to beat: 3" in board
    await world.turns(board, 5)
    assert (
        "🥇 Cleo · 9 · roll-off 7, 5\n🥈 Anne · 9 · roll-off 7, 3\n🥉 Ben · 9 · roll-off 0" in card
    )
    await assert_won(world, world.cleo)
    assert "7, 5" in await world.press(world.dev, card, "Ranking")


async def test_an_empty_hold_in_a_roll_off_beats_those_who_stay_away(world):
    card = await tie(world, 9, 9, 9)
    await take(world, world.anne, card)
    await take(world, world.cleo, card, 0)
    await world.wait(50)
    assert not announcements(world)
    await world.wait(10)
    await assert_won(world, world.cleo)


async def test_the_clock_rolls_off_for_all_if_nobody_comes(world):
    card = await tie(world, 9, 9, 4)
    await take(world, world.anne, card)
    world.dice.load(*map(cargo, (6, 6, 3, 8)))
    await world.wait(60)
    await assert_won(world, world.ben)
    assert "🥇 Ben · 9 · roll-off 6, 8" in card
    assert "A tie at 9 went to a roll-off, which ended 8–3." in announcements(world)[0]


async def test_an_entry_has_a_review_and_no_way_to_a_second_try(world):
    card = await call(world, turns=2)
    board = await take(world, world.anne, card, 9)
    panel = await world.press(world.anne, board, "More")
    assert not {"Forfeit", "Hint"} & {*panel.buttons, *board.buttons}
    await world.turns(board, 4)
    assert "Rerolling was better" in await world.press(world.anne, board, "Review")
    assert "fingerprint" in await world.more(world.anne, board, "Verify")
    assert len(world.posts()) == 1


async def test_boards_that_the_deadline_finishes_show_their_final_place(world):
    card, boards = await call(world), []
    for score in range(2, 13):
        member = world.member(f"Sailor{score}")
        boards.append(await take(world, member, card))
        world.dice.load(cargo(score))
        await world.press(member, boards[-1], "Roll")
    await run_out(world)
    for place, board in enumerate(reversed(boards), 1):
        assert f"Place {place} of 11" in board
        assert "so far" not in board


async def test_whoever_rolls_first_in_a_roll_off_and_loses_never_reads_place_1(world):
    card = await call(world)
    before = card.components
    entry, *_ = await play(world, card, 9, 9, 4)
    assert "🥇" not in entry
    await run_out(world)
    loser = await take(world, world.anne, card, 3)
    assert "Place" not in loser
    await take(world, world.ben, card, 8)
    assert "Place 1" not in loser
    for member, place in ((world.ben, "🥇 Place 1 of 3"), (world.anne, "🥈 Place 2 of 3")):
        assert place in await world.press_stale(member, card, before, TAKE)
    (announcement,) = announcements(world)
    assert "Ben wins all hands!\n⚔️ A tie at 9 went to a roll-off, which ended 8–3." in announcement


@pytest.mark.parametrize("scores", [(0,), (0, 0)])
async def test_nobody_wins_with_0(world, scores):
    card = await tie(world, *scores)
    if len(scores) > 1:
        await take(world, world.anne, card, 0)
        await world.wait(60)
    (announcement,) = announcements(world)
    assert "Anne wins all hands!" in announcement
    assert ("nobody else finished" in announcement) == (len(scores) > 1)


async def test_a_crowded_podium_counts_the_tied_that_it_cannot_name(world):
    card = await tie(world, 12, 7, 7, 7, 7, 7)
    assert "🥇 Anne · 12\n🥈 Ben, Cleo, Dev and 2 more · 7\n-# 6 have played" in card
    assert (await world.press(world.ben, card, "Ranking")).plain.count("🥈") == 5


async def test_a_round_that_is_closed_before_anyone_plays_says_so(world):
    card = await call(world)
    await world.press(world.anne, await world.press(world.anne, card, "Close"), "Yes, close it")
    assert "Nobody played.\n-# Closed early" in card
