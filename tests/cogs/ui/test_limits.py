"""Every screen, in every language, with the worst names, stays within Discord's limits."""

import json

import pytest
import simcord.interactions

from bot.demo import text_of, walk
from bot.i18n import LANGUAGES, speaking
from bot.i18n import _ as say
from cogs.coach.views.rules import Topic as RulesTopic
from cogs.standings.views.stats import Topic as StatsTopic
from cogs.ui.components import size
from cogs.ui.words import escape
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


def check(components):
    parts, words = list(walk(components)), text_of(components)
    assert len(parts) <= 40
    assert size(words) <= 4000
    assert len(words.encode()) <= 10_000
    ids = [part["custom_id"] for part in parts if "custom_id" in part]
    assert len(ids) == len(set(ids))
    assert all(len(id) <= 100 for id in ids)
    for part in parts:
        assert size(part.get("label", "")) <= 80
        assert size(part.get("placeholder") or "") <= 150
        for option in part.get("options", ()):
            assert size(option["label"]) <= 100
            assert "…" not in option.get("description", "")


@pytest.mark.parametrize("typed", AWKWARD)
async def test_any_name_shows_as_typed_and_pings_nobody(world, typed):
    member = world.member("someone", nick=typed)
    board = await world.beat(member, world.ben)
    screens = [
        *world.posts(),
        await world.slash(member, "leaderboard"),
        await world.slash(member, "stats"),
        await world.press(world.cleo, board, "Review"),
    ]
    for screen in screens:
        assert escape(typed) in screen.text
        assert set(screen.pinged) <= {world.ben.id}
        assert not screen._message.mention_everyone
    async with world.env.preview(world.channel, viewers=[member]) as preview:
        await preview.show(screens[1])
        shown = json.dumps(await preview.snapshot(), ensure_ascii=False)
    assert json.dumps(typed.lstrip("\u202e"), ensure_ascii=False)[1:-1] in shown


@pytest.mark.parametrize("code", LANGUAGES)
async def test_every_screen_fits_with_ten_long_names(world, monkeypatch, code):
    plain_payload = simcord.interactions.base_payload

    def localised(*arguments, **options):
        record, payload = plain_payload(*arguments, **options)
        return record, payload | {
            "locale": {"en": "en-GB", "es": "es-ES"}.get(code, code.replace("_", "-"))
        }

    monkeypatch.setattr(simcord.interactions, "base_payload", localised)
    await world.setting("admin_language", code)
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
    with speaking(code):
        assert say("Roll-off") in board
    world.dice.load(cargo(3))
    mover = world.mover(board)
    await press(mover, board, "roll:")
    await press(mover, board, "keep:")
    review = await press(host, board, "review")
    for page in range(1, 6):
        id = review.menu("review_page")["custom_id"].rpartition(":")[0] + f":{page}"
        if any(each.get("custom_id") == id for each in walk(review.components)):
            await host.click(review, custom_id=id)
    await press(host, board, "verify")
    await press(host, board, "rematch")

    for command in ("rules", "stats", "privacy", "daily", "leaderboard"):
        await world.slash(host, command)
    for command, topics in (("stats", StatsTopic), ("rules", RulesTopic)):
        page = await world.slash(crew[1], command)
        for topic in list(topics)[1:]:
            await world.pick(crew[1], page, command, topic.value)
    await world.slash(host, "leaderboard", board="unluckiest")
    await world.slash(host, "odds", cargo=7, rolls_left=1, house_rule=True, high_die=5)
    await world.slash(world.anne, "ship")
    for action in ("admin_end", "admin_void", "admin_members", "admin_reset"):
        await press(world.admin, await world.slash(world.admin, "shipadmin"), action)
    bracket = await world.slash(host, "tournament")
    for member in crew[1:]:
        await press(member, bracket, "cup_join")
    await press(host, bracket, "cup_start")

    bodies = [request.json for request in world.env.http_requests if isinstance(request.json, dict)]
    sent = [body.get("data", body).get("components") for body in bodies]
    assert len(list(filter(None, sent))) > 100
    for components in filter(None, sent):
        check(components)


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
