"""Every screen, in every language, with the worst names, stays within Discord's limits."""

import ast
import gettext
import itertools
import json
import re
import sys
import traceback
from pathlib import Path

import pytest
import simcord

import cogs
from bot import i18n
from bot.demo import walk
from bot.platform.internals import JsonView
from cogs.all_hands.views import MOST_PINGED
from cogs.ui.components import size
from cogs.ui.words import escape
from scripts.screens.scenes import all_scenes
from scripts.screens.tour import fresh_tour
from tests.support.message_limits import check_requests
from tests.support.world import cargo

AWKWARD = [
    "**bold** __under__ ~~x~~ ||y||",
    "`tick` ```block``` [a](b) # -# >",
    "@everyone <@1> <#2> <t:3> :gem:",
    "https://example.com discord.gg/x",
    "\u202eשלום עולם مرحبا",
    "🦜" * 32,
]
LONG = ["*" * 30 + f"{n:02}" if n % 2 else "🦜" * 30 + f"{n:02}" for n in range(32)]


class Longest(gettext.NullTranslations):
    """A language in which each text is as long as it is in any."""

    def __init__(self):
        self._catalogues = [i18n.catalogue(code) for code in i18n.LANGUAGES]

    def gettext(self, message):
        return max((each.gettext(message) for each in self._catalogues), key=size)

    def ngettext(self, one, many, count):
        return max((each.ngettext(one, many, count) for each in self._catalogues), key=size)


@pytest.fixture
def longest(monkeypatch):
    language = Longest()
    monkeypatch.setattr(i18n, "catalogue", lambda code: language)


def screens():
    """Every function of a view module that returns a whole screen."""
    for path in Path(cogs.__file__).parent.glob("**/*.py"):
        if "views" in (path.stem, path.parent.name):
            for node in ast.parse(path.read_text("utf-8")).body:
                returns = getattr(node, "returns", None)
                if returns and re.search(r"\b(View|Drawing)\b", ast.unparse(returns)):
                    yield str(path), node.name


@pytest.mark.usefixtures("longest", "unpaced")
async def test_the_scenes_show_every_screen_and_each_fits_with_the_longest_words(monkeypatch):
    drawn, names = set(), itertools.cycle(LONG)
    new_view, new_user = JsonView.__init__, simcord.Env.create_user

    def note_view(*arguments, **options):
        codes = (frame.f_code for frame, _line in traceback.walk_stack(sys._getframe()))
        drawn.update((code.co_filename, code.co_name) for code in codes)
        new_view(*arguments, **options)

    monkeypatch.setattr(JsonView, "__init__", note_view)
    monkeypatch.setattr(simcord.Env, "create_user", lambda env, name: new_user(env, next(names)))
    for scene in all_scenes().values():
        async with fresh_tour("en") as tour:
            await scene(tour)
            assert check_requests(tour.env)
    wanted = set(screens())
    assert len(wanted) > 40
    assert not (unseen := [name for _path, name in wanted - drawn]), f"{unseen} need a scene"


def shortenings(name):
    return [name, *(f"{name[:end].rstrip()}…" for end in range(6, len(name)))]


@pytest.mark.parametrize("typed", AWKWARD)
async def test_any_name_shows_as_typed_and_pings_nobody(world, typed):
    member = world.member("someone", nick=typed)
    board = await world.beat(member, world.ben)
    screens = [
        *world.posts(),
        await world.slash(member, "stats"),
        await world.press(world.cleo, board, "Review"),
    ]
    for screen in screens:
        assert escape(typed) in screen.text
    ranked = await world.slash(member, "leaderboard")
    assert any(f"🥇 **{escape(name)}** · " in ranked.text for name in shortenings(typed))
    for screen in (*screens, ranked):
        assert set(screen.pinged) <= {world.ben.id}
        assert not screen._message.mention_everyone
    async with world.env.preview(world.channel, viewers=[member]) as preview:
        await preview.show(screens[1])
        shown = json.dumps(await preview.snapshot(), ensure_ascii=False)
    assert json.dumps(typed.lstrip("\u202e"), ensure_ascii=False)[1:-1] in shown


@pytest.mark.usefixtures("longest", "restless_card")
async def test_the_largest_table_tournament_and_tie_fit(world):
    crew = [world.member(f"m{n}", nick=name) for n, name in enumerate(LONG)]
    host = crew[0]

    async def press(member, screen, action):
        return world.shown(
            await member.click(screen, custom_id=screen.menu(f"{action}")["custom_id"])
        )

    async def keep_twos(board, turns):
        for _ in range(turns):
            mover = world.mover(board)
            world.dice.load(cargo(2))
            await press(mover, board, "roll:")
            await press(mover, board, "keep:")

    board = await world.slash(host, "ship", format="single", house_rule=True)
    for member in crew[1:10]:
        await press(member, board, "join")
    await press(host, board, "start")
    world.deny(view_channel=True)
    await keep_twos(board, 19)  # a roll-off of ten, under a warning
    world.deny()
    assert i18n._("Roll-off") in board
    world.dice.load(cargo(3))
    mover = world.mover(board)
    await press(mover, board, "roll:")
    await press(mover, board, "keep:")
    review = await press(host, board, "review")
    for page in range(1, 6):
        id = review.menu("review_page")["custom_id"].rpartition(":")[0] + f":{page}"
        if any(each.get("custom_id") == id for each in walk(review.components)):
            await host.click(review, custom_id=id)
    await press(host, await press(host, board, "more"), "verify")
    await press(host, board, "rematch")

    await world.slash(host, "leaderboard")
    await world.slash(world.anne, "ship")
    for action in ("admin_end", "admin_void", "admin_reset"):
        await press(world.admin, await world.admin_page(action), action)
    bracket = await world.slash(host, "tournament")
    for member in crew[1:]:
        await press(member, bracket, "cup_join")
    await press(host, bracket, "cup_start")
    await press(host, bracket, "cup_matches")

    card = await world.slash(host, "allhands", turns=1)
    for member in crew + [world.member(f"n{n}", nick=LONG[1]) for n in range(MOST_PINGED - 31)]:
        await keep_twos(await press(member, card, "hands_turn"), 1)
    await world.wait(181)
    assert len(world.posts()[-1].pinged) == MOST_PINGED
    await press(host, card, "hands_ranking")
    assert check_requests(world.env) > 300


async def test_command_descriptions_are_translated_and_names_are_not(world):
    commands = world.env.backend.commands[None].values()
    (ship,) = (command for command in commands if command["name"] == "ship")
    assert set(ship["description_localizations"]) == {"de", "es-ES", "es-419", "fr", "pt-BR"}
    assert ship["integration_types"] == [0, 1]
    for command in commands:
        assert not command.get("name_localizations")
        for part in (command, *command["options"]):
            texts = list(part.get("description_localizations", {}).values())
            assert part["description"] not in texts
            texts += [
                name
                for choice in part.get("choices", ())
                for name in choice["name_localizations"].values()
            ]
            assert all(len(words) <= 100 for words in (part["description"], *texts))
