"""What a round for all hands counts for, and what an admin or a member can do about that."""

import asyncio
import json

import pytest
from click.testing import CliRunner

from bot.cli.records import export, verify
from bot.rules import dice
from bot.tables.result_notes import evening_tally
from data.records import Player
from tests.cogs.admin.test_admin import everything_stored, panel
from tests.cogs.admin.test_corrections import void_latest
from tests.cogs.privacy.test_forgetting import forget
from tests.support.all_hands import (
    TAKE,
    announcements,
    assert_won,
    call,
    play,
    run_out,
    take,
    tie,
    wins,
)
from tests.support.world import refused

both_databases = pytest.mark.both_databases


async def hold(world, *scores):
    card = await call(world)
    await play(world, card, *scores)
    await run_out(world)
    return card


async def entry_ids(world, member):
    return [str(stored.row.id) async for stored in world.store.matches.of_member(member.id)]


async def void(world, match_id):
    assert "is void" in await panel(world, "Yes, void it", match=match_id)


async def leaderboard(world, **options):
    return await world.slash(world.emre, "leaderboard", board="allhands", **options)


@both_databases
async def test_a_win_has_its_own_leaderboard_until_it_is_hidden_or_reset(world):
    await world.beat(world.ben, world.anne)
    scopes = ["all", "every"]
    before = await world.store.stats.totals(world.guild.id, world.anne.id, scopes)
    ordinary = (await world.slash(world.emre, "leaderboard")).text
    await hold(world, 3, 2, 0)
    await hold(world, 3, 2, 4)
    assert await world.store.stats.totals(world.guild.id, world.anne.id, scopes) == before
    assert (await world.slash(world.emre, "leaderboard")).text == ordinary
    for period in ("week", "month", "all"):
        board = await leaderboard(world, period=period)
        assert ("Anne · 1 win" in board, "Cleo · 1 win" in board) == (True, True)
        assert "Ben" not in board
    assert "1 all-hands win" in await world.slash(world.cleo, "stats")
    assert "Won against" not in await world.stats(world.anne, "matches")
    await world.slash(world.dev, "ship")
    (session,) = world.tables
    assert await evening_tally(world.store, session.table) == {world.ben.id: 1}

    await panel(world, member=world.anne)
    assert "Anne" not in await leaderboard(world)
    await world.press(world.admin, await panel(world, "Reset the leaderboards"), "Yes, reset")
    assert await wins(world) == {}


@both_databases
async def test_five_wins_count_in_a_day_and_a_void_one_frees_its_place(world):
    await world.wait(-world.env.now().timestamp() % 86400 + 1)
    cards = [await hold(world, 9, 2, 3) for _ in range(6)]
    assert ["Not counted" in card for card in cards] == [False] * 5 + [True]
    assert await wins(world) == {"Anne": 5}
    first, second, *_ = await entry_ids(world, world.anne)
    await void(world, first)
    assert await wins(world) == {"Anne": 5}
    await void(world, second)
    assert await wins(world) == {"Anne": 4}
    await hold(world, 9, 2, 3)
    await world.wait(86400)
    await hold(world, 9, 2, 3)
    assert await wins(world) == {"Anne": 6}


@both_databases
async def test_a_void_entry_leaves_a_live_round_and_gives_no_second_try(world):
    card = await call(world)
    await play(world, card, 12, 9, 5, 4)
    await void(world, *await entry_ids(world, world.anne))
    assert ("Anne" in card, "🥇 Ben" in card) == (False, True)
    await world.restart()
    assert refused(await world.press(world.anne, card, TAKE), "No result")
    await run_out(world)
    await assert_won(world, world.ben)


@both_databases
async def test_the_picker_offers_the_winner_first_and_that_takes_back_the_win(world):
    card = await hold(world, 9, 5, 4, 3)
    await void(world, *await entry_ids(world, world.cleo))
    assert await wins(world) == {"Anne": 1}
    await void_latest(world)
    assert await wins(world) == {}
    assert "Anne" not in await world.press(world.ben, card, "Ranking")
    assert ("Anne" in card, len(announcements(world))) == (False, 1)


@both_databases
async def test_a_void_roll_off_is_lost_while_it_runs_and_afterwards(world):
    card = await tie(world, 9, 9, 9)
    await play(world, card, 12, 8)
    await void(world, (await entry_ids(world, world.anne))[-1])
    await take(world, world.cleo, card, 5)
    await assert_won(world, world.ben)
    await void(world, (await entry_ids(world, world.ben))[-1])
    assert await wins(world) == {}


async def assert_forgotten(world, *members):
    stored = await everything_stored(world)
    assert not [m for m in members if str(m.id) in stored or m.name in stored]


@both_databases
async def test_the_host_the_leader_and_a_player_at_sea_are_forgotten(world):
    card = await call(world, world.admin, turns=2)
    for member, score in zip(world.members, (12, 9, 5, 4), strict=False):
        await take(world, member, card, score, score)
    await take(world, world.emre, card, 12)
    privacy = await world.slash(world.admin, "privacy")
    download = await world.press(world.admin, privacy, "Download my data")
    (round,) = world.bot.services.contests
    assert str(round.row.id).encode() in download.file()
    gone = world.admin, world.anne, world.emre
    for member in gone:
        await forget(world, member)
    assert ("Anne" in card, "🥇 Ben" in card, "playing now" in card) == (False, True, False)
    await run_out(world)
    await assert_won(world, world.ben)
    await assert_forgotten(world, *gone)
    await forget(world, world.ben)
    await assert_forgotten(world, world.ben)
    assert "Ben" not in await world.press(world.cleo, card, "Ranking")


@both_databases
async def test_a_roll_off_ends_when_all_but_one_of_its_players_are_forgotten(world):
    card = await tie(world, 9, 9, 4, 3)
    await take(world, world.anne, card, 12)
    await forget(world, world.anne)
    await assert_won(world, world.ben)
    await assert_forgotten(world, world.anne)


async def test_allowed_channels_and_rate_limits_apply(world):
    card = await hold(world, 9)
    decks = [world.guild.create_text_channel(f"deck{n}") for n in range(4)]
    await world.setting("admin_channels", *decks)
    assert refused(await call(world), decks[0].mention)
    assert refused(await world.press(world.anne, *announcements(world), "Again"), decks[0].mention)
    *cards, fourth = [await call(world, world.ben, deck) for deck in decks]
    assert [TAKE in card.buttons for card in cards] == [True] * 3
    assert refused(fourth, "<t:")
    for _ in range(20):
        assert "Anne · 9" in await world.press(world.cleo, card, "Ranking")
    assert "Roll" not in (await world.press(world.cleo, cards[0], TAKE)).buttons


@pytest.mark.parametrize("draw", [dice.fair_draw], ids=["fair"])
async def test_every_entry_is_exported_with_its_group_and_verifies(world, database_url):
    card = await call(world, turns=2)
    (round,) = world.bot.services.contests
    await world.play_out(await take(world, world.anne, card))
    await world.press(world.ben, await take(world, world.ben, card), "Roll")
    await take(world, world.cleo, card)
    services = world.bot.services
    with world.env._bot_scope():  # as in a roll-off to which nobody comes
        unseen = await services.contests.entries.enter(round, Player(world.dev.id, "Dev"), "en")
        await world.tables.change(
            await world.tables.find(unseen), lambda table: services.referee.play_out(table, card.id)
        )
    await run_out(world)
    await world.wait(60)

    def run(command, *arguments, input=None):
        return CliRunner(env={"DATABASE_URL": database_url}).invoke(command, arguments, input)

    assert (await asyncio.to_thread(run, export)).stdout == ""
    lines = (await asyncio.to_thread(run, export, "--all")).stdout
    records = [json.loads(line) for line in lines.splitlines()]
    assert {(r["kind"], r["group"]) for r in records} == {("allhands", str(round.row.id))}
    assert [r["ending"] for r in records if not r["roll_off"]] == ["won", "won", "expired", "won"]
    assert all(turn["by_clock"] for turn in records[3]["turns"])
    assert f"All {len(records)} matches hold" in run(verify, "-", input=lines).stdout


@both_databases
async def test_a_hidden_member_plays_and_is_not_ranked(world):
    await panel(world, member=world.anne)
    card = await call(world)
    hidden, *_ = await play(world, card, 12, 11, 9, 5, 4)
    assert ("12" in hidden, "Place" in hidden) == (True, False)
    assert ("Anne" in card, "🥇 Ben" in card) == (False, True)
    await panel(world, member=world.ben)
    assert "🥇 Cleo" in card
    await world.restart()
    await run_out(world)
    await assert_won(world, world.cleo)
    assert "Ben" not in await world.press(world.cleo, card, "Ranking")


@both_databases
async def test_the_picker_offers_a_live_rounds_leader_above_older_matches(world):
    await world.beat(world.dev, world.emre)
    await play(world, await call(world), 12, 9)
    options = (await panel(world, "Void a match")).menu("admin_void_pick")["options"]
    assert [option["label"].split()[1] for option in options] == ["Anne", "Dev", "Ben"]


async def test_play_on_its_leaderboard_calls_a_round_or_points_to_the_open_one(world):
    board = await leaderboard(world)
    card = await world.press(world.emre, board, "Play")
    assert (card.ephemeral, card.buttons[0], len(world.tables)) == (False, TAKE, 0)
    assert "3 turns each" in card
    second = await world.press(world.ben, board, "Play")
    assert refused(second, "already has a round")
    assert "Roll" in (await take(world, world.ben, second)).buttons
