"""What each question says will go is what then goes."""

import re

import pytest

from bot.seasons.seasons import FIRST
from tests.cogs.admin.test_admin import panel
from tests.cogs.all_hands.test_standings import entry_ids, hold
from tests.cogs.privacy.test_forgetting import forget
from tests.cogs.tournaments import test_tournaments as cups
from tests.support.all_hands import take, wins
from tests.support.game_night import hold_nights, match_id, nights
from tests.support.world import refused

END = "End this channel's table"


async def latest(world):
    """The ids of the finished matches, newest first."""
    return [each.row.id for each in await world.store.matches.latest(world.guild.id, "won", 25)]


async def void(world, id):
    """Return the consequences that the question listed."""
    question = await panel(world, match=str(id))
    listed = [line[2:] for line in question.plain.splitlines() if line.startswith("- ")]
    assert "The match is void" in await world.press(world.admin, question, "Yes, void it")
    return " ".join(listed)


async def played(world, member, *scopes):
    totals = await world.store.stats.totals(world.guild.id, member.id, scopes)
    return [totals[scope].played for scope in scopes]


async def champions(world):
    (entries,) = (await world.store.leaderboards.champions(world.guild.id, ["m-2026-01"])).values()
    return [entry.name for entry in entries]


async def begin_seasons_in(world, month):
    """As an upgrade in that month leaves it."""
    await world.store.set_note(FIRST, month)


async def test_a_reset(world):
    await begin_seasons_in(world, "m-2026-02")
    _, entrants = await cups.hold(world, 4)
    await cups.play_all(world)
    bout, *_ = await latest(world)
    await hold(world, 9, 5, 4)
    await world.play_out(await world.table(world.anne, format="single"))
    await world.restart(lambda: world.env.backend.advance_clock(31 * 86400))

    async def state():
        titles = [await world.store.stats.titles(world.guild.id, each.id) for each in entrants]
        kept = sum(titles), await played(world, world.anne, "captain")
        return len(await champions(world)), await wins(world), kept

    assert await state() == (1, {"Anne": 1}, (1, [1]))
    question = await panel(world, "Reset the leaderboards")
    assert "- The champions on Wins, from before seasons\n- Every win among all hands" in question
    assert "tournament titles, voyage records and streaks, and records against the" in question
    await world.press(world.admin, question, "Yes, reset")
    assert await state() == (0, {}, (1, [1]))
    assert "in nobody's record" in await void(world, bout)


@pytest.mark.both_databases
@pytest.mark.parametrize("forgotten", [False, True])
async def test_a_void_among_more_than_the_days_five(world, forgotten):
    for _ in range(7):
        await world.beat(world.ben, world.anne)
    seventh, _, _, _, _, second, first = await latest(world)
    await world.beat(world.ben, world.cleo)
    with_cleo, *_ = await latest(world)
    if forgotten:
        for member in (world.anne, world.cleo):
            await forget(world, member)
    plain = "It leaves the leaderboards and `/stats`."
    for id, said, counts in (
        (with_cleo, plain, [5, 7]),
        (seventh, "It leaves `/stats`. It never counted on the leaderboards.", [5, 6]),
        (
            first,
            f"{plain} These players' first uncounted match of that day counts instead.",
            [5, 5],
        ),
        (second, plain, [4, 4]),
    ):
        listed = await void(world, id)
        assert re.sub(r"<(/\w+):\d+>", r"`\1`", listed) == said
        assert await played(world, world.ben, "all", "every") == counts


@pytest.mark.parametrize("first", ["m-2026-01", "m-2026-02"])
async def test_a_void_in_a_month_that_is_over(world, first):
    await begin_seasons_in(world, first)
    await world.beat(world.anne, world.ben)
    await world.restart(lambda: world.env.backend.advance_clock(31 * 86400))
    before_seasons = first == "m-2026-02"
    assert ("Anne" in await world.slash(world.ben, "leaderboard", period="past")) == before_seasons
    assert ("champions on Wins" in await panel(world, "Reset the leaderboards")) == before_seasons
    assert ("can change the champion" in await void(world, *await latest(world))) == before_seasons
    assert await champions(world) == []


async def reigning(world):
    ids = await world.store.seasons.reigning(world.guild.id)
    return [member.name for member in world.members if member.id in ids]


@pytest.mark.both_databases
@pytest.mark.parametrize(
    ("cargoes", "voided", "warning", "left"),
    [
        ((9, 8, 7), 0, "Anne loses that title, and it passes to nobody.", []),
        ((9, 8, 7), 1, "", ["Anne"]),
        ((9, 9, 7), 1, "Ben loses that title, and it passes to nobody.", ["Anne"]),
        ((9, 8), 1, "Anne loses that title, and it passes to nobody.", []),
        ((9, 9), 1, "Anne and Ben lose that title, and it passes to nobody.", []),
    ],
)
async def test_a_void_of_a_voyage_in_a_closed_season(world, cargoes, voided, warning, left):
    ids = [match_id(await world.sail(*each)) for each in zip(world.members, cargoes, strict=False)]
    await world.restart(down=32 * 86400)
    _, leaves, rest = (await void(world, ids[voided])).partition("the season of January 2026.")
    assert (bool(leaves), rest.strip(), await reigning(world)) == (True, warning, left)


@pytest.mark.parametrize(("cargo", "left"), [(2, ["Anne"]), (9, [])])
async def test_a_void_of_a_game_nights_entry(world, cargo, left):
    """Without her entry, Anne is above Ben or below him."""
    await hold_nights(world)
    voyage = await world.sail(world.anne, 8 if left else 6)
    await world.sail(world.ben, 7)
    await world.wait_until("2026-01-02 20:01")
    await take(world, world.anne, nights(world)[0], *[cargo] * 5)
    await world.wait(3600)
    await world.restart(down=31 * 86400)
    (entry,) = set(await entry_ids(world, world.anne)) - {str(match_id(voyage))}
    said = await void(world, entry)
    assert "It leaves the season of January 2026." in said
    assert ("Anne loses that title" in said, await reigning(world)) == (not left, left)


async def test_a_reset_clears_the_running_season_and_keeps_its_titles(world):
    for member, cargo in ((world.anne, 9), (world.ben, 8)):
        await world.sail(member, cargo)
    await world.restart(down=32 * 86400)
    voyage = await world.sail(world.cleo, 9)
    question = await panel(world, "Reset the leaderboards")
    assert "- Every score of the running season" in question
    assert "Season and tournament titles" in question
    await world.press(world.admin, question, "Yes, reset")
    assert "Cleo" not in await world.slash(world.ben, "leaderboard", board="season")
    assert await reigning(world) == ["Anne"]
    assert "season" not in await void(world, match_id(voyage))


async def test_a_void_against_the_computer_and_of_a_voyage(world):
    await world.play_out(await world.table(world.anne, format="single"))
    assert "record against the computer" in await void(world, *await latest(world))
    assert await played(world, world.anne, "captain") == [0]
    await world.turns(board := await world.slash(world.anne, "daily"), *[8] * 5)
    said = await void(world, *await latest(world))
    assert "cannot be shared" in said and "no second try" in said
    assert refused(await world.press(world.anne, board, "Share"), "cannot be shared")
    assert "Roll" not in (await world.slash(world.anne, "daily")).buttons


@pytest.mark.both_databases
@pytest.mark.parametrize(
    ("scores", "voided", "warning"),
    [
        ((9, 5, 4, 3), "anne", "The round's win goes with it, and passes to nobody."),
        ((9, 5, 4, 3), "ben", ""),
        (
            (9, 5, 4),
            "ben",
            "That leaves fewer than 3 players, so the round's win no longer counts.",
        ),
    ],
)
async def test_a_void_of_an_entry(world, scores, voided, warning):
    await hold(world, *scores)
    said = await void(world, *await entry_ids(world, getattr(world, voided)))
    assert said.partition("no second try.")[2].strip() == warning
    assert await wins(world) == ({} if warning else {"Anne": 1})


@pytest.mark.parametrize("walkover", [False, True])
async def test_a_void_in_a_tournament(world, walkover):
    _, entrants = await cups.hold(world, 4)
    for board in cups.live_boards(world)[: 1 if walkover else 2]:
        await world.turns(board, 12, 2)
    await (world.wait(130) if walkover else cups.play_all(world))
    await world.wait(3)
    await cups.play_all(world)

    async def holders():
        return [m.name for m in entrants if await world.store.stats.titles(world.guild.id, m.id)]

    (champion,), (last_win, *others) = await holders(), await latest(world)
    for id in others:
        assert f"{champion} keeps the tournament's title" in await void(world, id)
        assert await holders() == [champion]
    assert f"{champion} loses the tournament's title" in await void(world, last_win)
    assert await holders() == []


async def test_a_void_in_a_tournament_that_is_running(world):
    await cups.hold(world, 4)
    one, other = cups.live_boards(world)
    winner = world.mover(one)
    await world.turns(one, 12, 2)
    assert "Its winner still goes through" in await void(world, *await latest(world))
    await world.turns(other, 12, 2)
    await world.wait(3)
    (final,) = (each.table for each in world.tables if not each.table.over)
    assert final.seat_of(winner.id) is not None


async def test_ending_a_tournaments_match(world):
    await cups.hold(world, 4, format="total")
    board, _ = cups.live_boards(world)
    await world.turns(board, 12)
    thread = next(each for each in world.channel.threads if each.id == board.channel_id)
    players = world.tables.at(thread.id).table.players
    question = await world.press(world.admin, await world.admin_page(END, thread), END)
    assert f"play it again from the start in {world.channel.mention}" in question
    assert "will be played again" in await world.press(world.admin, question, "Yes, end it")
    await world.wait(3)
    again = world.tables.at(world.channel.id).table
    assert (again.players, again.match.throws) == (players, 0)


async def test_ending_a_match_against_the_computer(world):
    await world.turns(board := await world.table(world.anne), 2)
    question = await panel(world, END)
    assert "of Anne against the computer? It is neither a win nor a loss" in question
    await world.press(world.admin, question, "Yes, end it")
    assert "An admin ended it." in board
    assert await played(world, world.anne, "captain") == [0]


async def test_of_several_tables_only_the_one_that_is_picked_ends(world):
    solo = await world.table(world.cleo)
    offer = await world.slash(world.dev, "challenge", opponent=world.emre)
    duel = await world.duel()
    picker, stale = await panel(world, END), await panel(world, END)
    options = picker.menu("admin_end_pick")["options"]
    assert [each["label"] for each in options] == ["Anne · Ben", "Cleo · Computer", "Dev · Emre"]
    await world.pick(world.admin, picker, "admin_end_pick", options[2]["value"])
    assert "Close the table of Dev and Emre? Its match has not begun." in picker
    await world.press(world.admin, picker, "Yes, end it")
    assert ["An admin ended it" in each for each in (solo, duel, offer)] == [False, False, True]
    again = await world.pick(world.admin, stale, "admin_end_pick", options[2]["value"])
    assert refused(again, "closed")


async def test_cancelling_a_tournament(world):
    bracket, (organiser, *_) = await cups.hold(world, 4, start=False)
    assert "nothing is played" in await world.press(organiser, bracket, "Cancel")
    await world.press(organiser, bracket, "Start")
    await world.wait(3)
    board, _ = cups.live_boards(world)
    winner = world.mover(board)
    await world.turns(board, 12, 2)
    question = await world.press(organiser, bracket, "Cancel")
    assert "Finished matches keep their results" in question
    await world.press(organiser, question, "Yes, cancel it")
    assert (cups.live_boards(world), await played(world, winner, "all")) == ([], [1])
