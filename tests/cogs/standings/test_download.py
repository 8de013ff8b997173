import codecs
import csv
import io
import re

import pytest

from data.queries.leaderboards import Ranking
from data.records import Player
from scripts.screens.tour import fresh_tour
from tests.support.standings import crowd
from tests.support.world import Screen, refused

FIRST_ID = 1_234_567_890_123_456_789
NAMES = ["Zoë Nguyễn", "=1+1", "+49 1", "-x", "@SUM(A1)", "007", "1/2", "Jan 5", "WAHR", "山田"]
NAMES += ['a "b"', "x,=1+1", "x;=1+1", '"&A1&"', "1e5"]
CREW = [Player(FIRST_ID + n, name) for n, name in enumerate(NAMES)]
STRING = r'"(?:[^"]|"")*"'


def cells(screen, separator=","):
    content = screen.file()
    assert screen.ephemeral
    assert content.startswith(codecs.BOM_UTF8)
    lines = io.StringIO(content.decode("utf-8-sig"), newline="")
    return list(csv.reader(lines, delimiter=separator))


def shown(cell):
    """What a spreadsheet shows. A formula may only join strings."""
    if not cell.startswith("="):
        return cell
    assert re.fullmatch(f"={STRING}(&{STRING})*", cell)
    return "".join(each[1:-1].replace('""', '"') for each in re.findall(STRING, cell))


async def download(world, page, member=None):
    member = member or world.member("Reader")
    return world.shown(await member.click(page, custom_id=page.menu("csv")["custom_id"]))


@pytest.fixture
async def crowded(world):
    await world.inside(crowd(world.store, world.guild.id, CREW, world.now))


@pytest.mark.both_databases
async def test_the_file_has_everyone_but_the_hidden_and_their_text_stays_text(world, crowded):
    await world.inside(world.store.corrections.hide(world.guild.id, CREW[-1].id, True))
    file = await download(world, await world.slash(world.anne, "leaderboard"))
    heading, *rows = cells(file)
    assert heading == ["Place", "Name", "Discord id", "Wins", "Losses"]
    assert [list(map(shown, row)) for row in rows] == [
        [str(n // 2 * 2 + 1), name, str(id), str(108 - n // 2), str(8 - n // 2)]
        for n, (id, name, *_) in enumerate(CREW[:-1])
    ]
    assert [row[1] for row in rows if row[1][0] != "="] == ["Zoë Nguyễn", "山田", 'a "b"']
    assert all(row[2].startswith('="') for row in rows)
    other = await world.press(world.members[-1], file, "With semicolons")
    assert cells(other, ";") == cells(file)
    for misread in (*cells(file, ";"), *cells(other, ",")):
        assert not any(cell.startswith("=1") for cell in misread)


@pytest.mark.both_databases
async def test_every_board_and_period_lists_what_its_page_shows(world, crowded):
    await world.sail(world.anne, 9)
    await world.wait(86_400)
    await world.sail(world.anne, 4)
    best = {"season": ["508"], "wins": ["108", "8"], "rate": ["99", "101", "1"], "streak": ["8"]}
    best |= {"accuracy": ["98.4"], "luckiest": ["5.75"], "unluckiest": ["-1.25"]}
    best |= {"allhands": ["108"], "daily": ["20"], "yesterday": ["45"], "voyage_streak": ["2"]}
    for board in Ranking:
        for period in ("month", "week", "all"):
            reader = world.member("Reader")
            page = await world.slash(reader, "leaderboard", board=board.value, period=period)
            heading, first, *_ = cells(await download(world, page, reader))
            assert (first[0], first[3:], len(heading)) == ("1", best[board], len(first))
            assert f"🥇 {shown(first[1])} · " in page.plain.replace("\\", "")


async def test_an_old_page_gives_its_own_dates_and_champions_have_a_file(world):
    await world.sail(world.anne, 9)
    await world.sail(world.ben, 4)
    await world.beat(world.anne, world.ben)
    asked = [{"board": "daily"}, {"board": "season"}, {"period": "week"}, {"period": "month"}]
    pages = [await world.slash(world.anne, "leaderboard", **options) for options in asked]
    await world.restart(down=32 * 86_400)
    await world.wait(5)
    for page in pages:
        assert [row[1] for row in cells(await download(world, page))] == ["Name", "Anne", "Ben"]
    page = await world.slash(world.anne, "leaderboard", period="past")
    _, champion = cells(await world.press(world.ben, page, "Download CSV"))
    assert list(map(shown, champion)) == ["January 2026", "Anne", str(world.anne.id), "45"]


async def test_it_shares_the_allowance_of_downloads(world, crowded):
    await world.press(world.ben, await world.slash(world.ben, "privacy"), "Download my data")
    page = await world.slash(world.anne, "leaderboard")
    answers = [await download(world, page, world.ben) for _ in range(3)]
    assert [refused(each, "Easy, sailor") for each in answers] == [False, False, True]


@pytest.mark.parametrize("language", ["de", "fr"])
async def test_where_the_comma_is_the_decimal_mark_semicolons_divide(language):
    async with fresh_tour(language) as tour:
        services = tour.env.bot.services
        await crowd(services.store, tour.env.guild.id, CREW, services.now())
        file = await tour.press(await tour.slash("leaderboard", board="luckiest"), "csv")
        first = cells(Screen(tour.env, file._message), ";")[1]
        assert first == ["1", "Zoë Nguyễn", f'="{FIRST_ID}"', "5,75"]
