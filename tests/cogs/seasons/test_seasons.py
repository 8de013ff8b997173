import pytest

from data.queries.seasons import BEST
from data.schema import posts, season_scores, seasons
from tests.support.all_hands import take
from tests.support.game_night import crownings, hold_nights, match_id, nights, post_daily, void


@pytest.fixture
async def last_day(world):
    """31 January, in a server with a daily post."""
    await world.restart(down=30 * 86_400)
    await post_daily(world)


@pytest.fixture
async def crowned(world, last_day):
    """The voyages of Anne, who is crowned, and of Ben and Cleo."""
    crew = ((world.anne, 9), (world.ben, 8), (world.cleo, 7))
    boards = [await world.sail(member, cargo) for member, cargo in crew]
    await world.wait_until("2026-02-01 00:01")
    return list(map(match_id, boards))


async def season(world, member=None, **options):
    return await world.slash(member or world.anne, "leaderboard", board="season", **options)


async def hide(world, member, hidden=True):
    await world.inside(world.store.corrections.hide(world.guild.id, member.id, hidden))
    await world.wait(40)


async def test_the_best_fifteen_add_up_and_each_voyage_says_what_it_did(world):
    for day in range(BEST):
        board = await world.sail(world.anne, 4)
        assert f"Season: +20, now {20 * day + 20} · place 1" in board
        await world.wait(86_400)
    assert "Season: still 300" in await world.sail(world.anne, 3)
    await world.wait(86_400)
    best = await world.sail(world.anne, 9)
    assert "Season: +25, now 325" in best
    assert "Season: +10, now 10 · place 2" in await world.sail(world.ben, 2)
    page = await season(world, world.ben)
    assert "Season · January 2026\n🥇 Anne · 325\n🥈 Ben · 10 ◂" in page
    assert "1 of your 15 best scores is in. From Jan 17, 15 days are left" in page
    assert "15 of your 15" in await season(world)
    await void(world, match_id(best))
    assert "Anne · 300" in await season(world)


async def test_an_upgrade_takes_in_the_voyages_of_the_running_month_alone(world, last_day):
    for _day in range(3):
        for member, cargo in ((world.anne, 9), (world.ben, 8)):
            await world.sail(member, cargo)
        await world.restart(down=86_400)
    await world.store.database.execute(*(t.delete() for t in (posts, seasons, season_scores)))
    await world.store.set_note("first season", "")
    await world.restart()
    assert "February 2026\n🥇 Anne · 90 ◂\n🥈 Ben · 80" in await season(world)
    assert "Champion" not in await world.slash(world.anne, "stats")


@pytest.mark.both_databases
async def test_one_message_crowns_the_champion(world, crowned):
    await world.restart(down=3600)
    (crowning,) = crownings(world)
    assert "Anne is the champion, with 45!\n🥇 Anne · 45\n🥈 Ben · 40\n🥉 Cleo · 35" in crowning
    assert not crowning.pinged
    assert "Champion of January 2026" in await world.slash(world.anne, "stats")
    assert "January 2026\n🥇 Anne · 45" in await world.press(world.ben, crowning, "Season")
    for page in (await season(world), await world.slash(world.anne, "leaderboard", period="past")):
        assert "👑 January 2026: Anne · 45" in page


@pytest.mark.parametrize(
    ("cargoes", "said"), [((9,), None), ((9, 9, 3), "Anne and Ben share the title, with 45")]
)
async def test_it_takes_two_and_a_tie_shares_it(world, last_day, cargoes, said):
    for member, cargo in zip(world.members, cargoes, strict=False):
        await world.sail(member, cargo)
    await world.restart(down=70 * 86_400)
    await world.wait(5)
    assert [said in each for each in crownings(world)] == [True] * bool(said)


async def test_the_month_waits_for_a_voyage_in_play_and_then_the_clock_finishes_it(world, last_day):
    await world.sail(world.anne, 7)
    await world.wait_until("2026-01-31 23:58")
    late, left, idle = [await world.slash(m, "daily") for m in (world.ben, world.cleo, world.dev)]
    await world.turns(late, 8, 8, 8, 8)
    await world.turns(left, 12, 12, 12, 12)
    await world.wait_until("2026-02-01 00:05")
    await world.turns(late, 8)
    assert len(world.posts()) == 1
    world.dice.load((6, 5, 4, 1, 1))
    await world.wait_until("2026-02-01 00:11")
    (crowning,) = crownings(world)
    assert "🥇 Cleo · 50\n🥈 Ben · 40\n🥉 Anne · 35" in crowning
    assert ["Cleo won Jan 31 with 50" in post for post in world.posts()].count(True) == 1
    assert "closed before your first roll" in idle
    assert len(world.tables) == 0


async def test_the_day_closes_as_soon_as_its_last_voyage_ends(world, last_day):
    await world.turns(board := await world.slash(world.anne, "daily"), 8, 8, 8, 8)
    await world.wait_until("2026-02-01 00:02")
    await world.turns(board, 8)
    await world.wait(5)
    assert "Anne won Jan 31 with 40" in world.posts()[-1]


async def test_the_crowning_waits_for_a_game_night_that_opened_in_the_month(world, last_day):
    await hold_nights(world, night_weekday=5, night_time=23 * 60 + 30)
    await world.sail(world.anne, 9)
    await world.wait_until("2026-02-01 00:15")
    assert crownings(world) == []
    for member in (world.ben, world.cleo):
        await take(world, member, nights(world)[0], 10, 10, 10, 10, 10)
    await world.wait_until("2026-02-01 00:31")
    for member, cargo in ((world.ben, 12), (world.cleo, 2)):
        await take(world, member, nights(world)[0], cargo)
    await world.wait(5)
    (crowning,) = crownings(world)
    assert "Ben and Cleo share the title, with 50" in crowning
    assert "Nobody is on this board" in await season(world)


@pytest.mark.both_databases
@pytest.mark.parametrize("how", ["void", "hide", "forget", "void the others"])
async def test_a_title_falls_and_passes_to_nobody(world, crowned, how):
    if how == "hide":
        await hide(world, world.anne)
    elif how == "forget":
        await world.inside(world.bot.services.forgetting.forget(world.anne.id))
    for id in {"void": crowned[:1], "void the others": crowned[1:]}.get(how, ()):
        await void(world, id)
    await world.wait(40)
    (crowning,) = crownings(world)
    assert "The title of January 2026 no longer stands" in crowning
    for member in (world.anne, world.ben):
        assert "Champion" not in await world.slash(member, "stats")


async def test_a_title_outlasts_what_it_does_not_rest_on(world, crowned):
    await void(world, crowned[1])
    await world.inside(world.bot.services.forgetting.forget(world.cleo.id))
    await hide(world, world.anne)
    await hide(world, world.anne, False)
    await world.sail(world.dev, 9)
    await world.inside(world.store.corrections.reset(world.guild.id))
    (crowning,) = crownings(world)
    assert "Anne is the champion" in crowning
    assert "Ben" not in crowning
    assert "Cleo" not in crowning
    page = await season(world)
    assert "Nobody is on this board" in page
    assert "👑 January 2026: Anne" in page


async def test_hiding_ranks_a_running_season_again(world, last_day):
    for member, cargo in ((world.anne, 9), (world.ben, 8), (world.cleo, 6)):
        await world.sail(member, cargo)
    await world.wait(40)
    (post,) = world.posts()
    assert "Anne leads the season by 5." in post
    await hide(world, world.anne)
    assert "Ben leads the season by 10." in post
    await world.wait_until("2026-02-01 00:01")
    await hide(world, world.anne, False)
    (crowning,) = crownings(world)
    assert "Ben is the champion, with 40" in crowning
    assert "Anne" not in crowning


async def test_the_post_names_the_crew_a_streak_and_a_record(world):
    await post_daily(world)
    for _day in range(6):
        await world.sail(world.anne, 7)
        await world.wait(86_400)
    for member, cargo in zip(world.members, (7, 6, 5, 4, 3), strict=False):
        await world.sail(member, cargo)
    await world.wait(86_401)
    crew = "Ben 30 · Cleo 25 · Dev 20 · Emre 15"
    assert f"Anne won Jan 7 with 35.\n-# {crew}" in world.posts()[-1].plain.replace("\xa0", " ")
    assert "Anne has sailed 7 days in a row" in world.posts()[-1]
    await world.sail(world.ben, 8)
    await world.wait(86_400)
    assert "Ben won Jan 8 with 40.\n⭐ That is this server's record!" in world.posts()[-1]
    assert ["record" in post for post in world.posts()].count(True) == 1


async def test_a_zone_applies_at_once_until_someone_has_sailed(world):
    await world.wait_until("2026-01-02 04:00")
    await post_daily(world)
    await world.slash(world.admin, "shipadmin", time_zone="America/Los_Angeles")
    await world.wait(40)
    assert ["Jan 1" in post for post in world.posts()] == [True]
    await world.sail(world.anne, 7)
    await world.slash(world.admin, "shipadmin", time_zone="Asia/Tokyo")
    await world.wait(40)
    assert ["Jan 1" in post for post in world.posts()] == [True]
    assert "35 cargo" in await world.slash(world.anne, "daily")
