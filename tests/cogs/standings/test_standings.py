import pytest

from tests.support.world import cargo, refused

pytestmark = pytest.mark.both_databases

DAY = 86400


async def board_of(world, reader=None, **options):
    return await world.slash(reader or world.anne, "leaderboard", **options)


async def skip_days(world, days):
    await world.restart(lambda: world.env.backend.advance_clock(days * DAY))


async def test_equal_records_share_a_rank_across_pages_and_the_reader_is_always_shown(world):
    pairs = [(world.member(f"W{n}"), world.member(f"L{n}")) for n in range(6)]
    for winner, loser in pairs:
        await world.beat(winner, loser)
    await world.beat(pairs[0][0], pairs[1][0])
    reader = pairs[-1][1]

    board = await board_of(world, reader)
    assert "🥇 W0 · 2–0" in board
    assert board.plain.count("🥈") == 4
    assert "`6.` W1 · 1–1" in board
    assert "`7.` L1 · 0–1\n`7.` L5 · 0–1 ◂" in board
    await world.press(reader, board, "▶")
    assert "`7.` L4 · 0–1\n`7.` L5" in board
    assert "W0" not in board

    copy = await world.press(world.anne, board, "◀")
    assert refused(copy, "You are not on it yet")
    assert "W0" not in board


async def test_win_rate_needs_five_matches_and_streaks_break(world):
    for winner, loser in ["ab", "ab", "ba", "ab", "ab", "cd"]:
        members = {"a": world.anne, "b": world.ben, "c": world.cleo, "d": world.dev}
        await world.beat(members[winner], members[loser])
    board = await board_of(world, world.cleo, board="rate")
    assert "🥇 Anne · 80%" in board
    assert "Cleo · not ranked here" in board
    await world.pick(world.cleo, board, "board", "streak")
    assert "🥇 Anne · 2 in a row\n🥈 Ben · 1 in a row\n🥈 Cleo · 1 in a row" in board
    await world.pick(world.cleo, board, "board", "luckiest")
    assert "🥇 Anne · +" in board
    await world.pick(world.cleo, board, "board", "unluckiest")
    assert "🥇 Ben · -" in board


async def test_accuracy_leaves_out_the_clock_and_hinted_matches(world):
    await world.press(
        world.admin, await world.admin_page("admin_hints:1"), "Hints between people: off"
    )
    board = await world.duel(format="total", length=10)
    await world.turns(board, *[12, 11, 11, 12] * 5)  # Anne's lead soon leaves nothing at stake
    first = await world.store.stats.totals(world.guild.id, world.anne.id, ["all"])
    assert first["all"].accuracy == 1

    board = await world.duel(format="single")
    world.dice.load(cargo(2), cargo(2))
    await world.wait(60)  # the clock keeps a 2 for Anne
    await world.press(world.ben, board, "Roll")
    await world.press(world.ben, board, "Hint")
    await world.press(world.ben, board, "Keep")
    await world.turns(board, 2, 12)
    for member in (world.anne, world.ben):
        assert "Against people 100.0%" in await world.stats(member, "accuracy")

    await world.beat(world.anne, world.ben)  # Ben keeps a 2 against a 12
    board = await board_of(world, board="accuracy")
    assert "🥇 Anne · 100.0%" in board
    assert "picks Keep or Reroll" in board
    assert "Against people 100.0%" not in await world.stats(world.ben, "accuracy")


async def test_periods_start_afresh_and_months_before_the_first_season_have_champions(world):
    await world.beat(world.anne, world.ben)
    await skip_days(world, 7)
    await world.beat(world.cleo, world.dev)
    week = await board_of(world, period="week")
    assert "Cleo" in week
    assert "Ben" not in week
    await skip_days(world, 55)
    await world.beat(world.ben, world.anne)
    assert "January 2026: no champion" in await board_of(world, period="past")
    await world.store.set_note("first season", "")  # as an upgrade does
    await world.restart()

    board = await board_of(world)
    assert "🥇 Ben · 1–0" in board
    await world.pick(world.anne, board, "period", "all")
    assert "🥇 Cleo" in board
    await world.pick(world.anne, board, "period", "past")
    assert "February 2026: no champion\n👑 January 2026: Anne and Cleo · 1 win" in board
    await world.pick(world.anne, board, "period", "m-2026-01")
    assert "Wins · January 2026" in board
    assert "👑 January 2026: Anne and Cleo" in board
    for other in ("rate", "accuracy", "streak", "luckiest", "unluckiest", "allhands"):
        await world.pick(world.anne, board, "board", other)
        assert ("January 2026" in board, "👑" in board) == (True, False)


async def test_only_the_first_five_a_day_among_the_same_players_count(world):
    for number in range(6):
        pair = (world.anne, world.ben) if number else (world.ben, world.anne)
        board = await world.duel(*pair, format="single")
        await world.turns(board, 9, 2)
        assert ("Not counted: the leaderboard takes 5 a day" in board) == (number == 5)
        assert (f"Matches won: Anne {number}, Ben 1" in board) == (0 < number < 5)
    assert "Anne · 4–1" in await board_of(world)
    stats = await world.slash(world.anne, "stats", versus=world.ben)
    for line in ("Anne 5–1 Ben", "Won 4 · lost 1", "1 more match is left out: the record takes 5"):
        assert line in stats
    assert "Not counted" not in await world.beat(world.anne, world.cleo)
    assert "left out" not in await world.slash(world.cleo, "stats")
    await skip_days(world, 1)
    assert "Not counted" not in await world.beat(world.anne, world.ben)


async def test_a_forfeit_before_anyone_has_rolled_counts_for_nothing(world):
    board = await world.duel()
    await world.forfeit(world.ben, board)
    assert "Not counted, because nobody had rolled" in board
    assert "Nobody is on this board" in await board_of(world)

    board = await world.table(world.anne, world.ben, world.cleo)
    await world.forfeit(world.cleo, board)
    await world.turns(board, 9, 3)
    assert "Cleo" not in await board_of(world)


async def test_stats(world):
    board = await world.duel(length=1)
    await world.turns(board, 6, 6, 0, 9)
    board = await world.table(world.anne, format="single", level="deckhand")
    world.dice.load(cargo(12))
    await world.turns(board, 3)

    stats = await world.slash(world.cleo, "stats", member=world.anne, versus=world.ben)
    assert refused(stats, "Head to head: Anne 1–0 Ben")
    for line in ("Won 1 · lost 0", "Wins in a row: 1 now · 1 at best", "Deckhand\xa00–1"):
        assert line in stats
    assert ("Mate" in stats, "left out" in stats) == (False, False)

    await world.pick(world.cleo, stats, "stats", "dice")
    assert (
        "Average cargo 6.00 a turn (fair dice: 4.08), with a crew in 100% of turns (54%)" in stats
    )
    assert "15 dice averaged 4.20 (fair dice: 3.50). That is too few to judge." in stats
    assert stats.file().startswith(b"\x89PNG")
    await world.pick(world.cleo, stats, "stats", "record")
    assert "Head to head: Anne 1–0 Ben" in stats

    await world.pick(world.cleo, stats, "stats", "matches")
    for line in ("Lost against Computer (Deckhand)", "Won against Ben", "won 1 · lost 0 · tied 1"):
        assert line in stats
    review = await world.cleo.click(stats, custom_id=stats.menu("review")["custom_id"])
    assert "Computer won." in world.shown(review)
    assert "No matches here yet" in await world.slash(world.cleo, "stats")


async def test_stats_count_voyages_and_keep_the_streak_until_the_day_is_over(world):
    for score in (4, 7):
        voyage = await world.slash(world.anne, "daily")
        await world.turns(voyage, *[score] * 5)
        assert f"Today: cargo {5 * score}" in await world.slash(world.anne, "stats")
        await skip_days(world, 1)
    await world.slash(world.anne, "daily")  # and it is left unfinished
    stats = await world.slash(world.anne, "stats")
    assert "2 voyages · 2 days in a row\nBest cargo 35 · average 27.5\n-# Sail today's" in stats
    assert "Sail today's" not in await world.slash(world.ben, "stats", member=world.anne)
    await skip_days(world, 1)
    assert "2 voyages\nBest" in await world.slash(world.anne, "stats")


async def test_whoever_has_no_place_yet_is_offered_a_game(world):
    assert (await world.slash(world.anne, "stats")).buttons == ["Play", "How to play"]
    assert (await board_of(world)).menu("play")
    assert (await board_of(world, board="daily")).menu("voyage")
    await world.beat(world.anne, world.ben)
    assert "Play" in (await board_of(world, world.cleo)).buttons
    assert "Play" not in (await board_of(world)).buttons


async def test_a_new_name_shows_before_its_member_plays_again(world):
    await world.beat(world.anne, world.ben)
    for member, nick in ((world.anne, "Bonny"), (world.ben, "Gunn")):
        world.env.backend.edit_member(world.guild.id, member.id, {"nick": nick})
    assert "🥇 Bonny · 1–0" in await board_of(world)
    stats = await world.slash(world.cleo, "stats", member=world.ben)
    assert "📊 Gunn · Matches" in await world.pick(world.cleo, stats, "stats", "matches")
    assert await world.store.members.name(world.guild.id, world.cleo.id) == ""


async def test_names_are_refreshed_and_outlast_their_members(world):
    await world.beat(world.anne, world.ben)
    world.env.backend.edit_member(world.guild.id, world.anne.id, {"nick": "Bonny"})
    await world.beat(world.anne, world.cleo)
    world.guild.remove_member(world.anne)
    assert "🥇 Bonny · 2–0" in await board_of(world, world.ben)


async def test_no_server_sees_anothers_members(world):
    await world.beat(world.anne, world.ben)
    other = world.env.create_guild("Other")
    channel, anne = other.create_text_channel("games"), other.add_member(world.anne.user)
    assert "Nobody is on this board" in await world.slash(
        anne, "leaderboard", channel, period="all"
    )
    assert "No matches here yet" in await world.slash(anne, "stats", channel)
