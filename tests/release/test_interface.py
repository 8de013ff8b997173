"""Every command, id, flag and setting of the release still works. More may be added."""

from bot.settings import load_settings
from tests.release import surface
from tests.release.server import fixture
from tests.support.world import Screen


def check_options(command, released, now):
    for name, was in released.items():
        assert name in now, f"{command} has lost {name}"
        assert now[name]["type"] == was["type"], (command, name)
        choices = now[name]["choices"]
        assert not choices or set(choices) >= set(was["choices"] or [None]), (command, name)
    required = {name for name, was in released.items() if was["required"]}
    assert {name for name, option in now.items() if option["required"]} <= required, command


async def unknown_answer(server):
    """What the bot says to something that it does not know, in today's words."""
    message = server.message(server.channels["past"].id, 1)
    pressed = await server.press(server.members["Anne"].id, message, "ship:never_released")
    return server.world.shown(pressed).text


async def test_every_command_is_registered_and_answers_with_all_its_options(server):
    released, now = fixture("commands.json"), surface.commands(server.world)
    for name, was in released.items():
        assert (now[name]["type"], now[name]["permissions"]) == (was["type"], was["permissions"])
        for places in ("contexts", "installs"):
            assert set(now[name][places]) >= set(was[places]), name
        check_options(name, was["options"], now[name]["options"])

    admin, anne, ben, cleo, *_ = server.members.values()
    terms = {"format": "total", "length": 3, "house_rule": True}
    position = {"round": 2, "mine": 7, "theirs": 9, "facing": 6, "high_die": 5}
    calls = {
        "ship": {"opponent": server.world.us, "level": "mate", **terms},
        "challenge": {"opponent": ben, **terms},
        "tournament": terms,
        "odds": {"cargo": 8, "rolls_left": 2, **terms, **position},
        "leaderboard": {"board": "rate", "period": "all"},
        "stats": {"member": anne, "versus": ben},
        "shipadmin": {"match": fixture("records.jsonl")[0]["id"], "member": cleo},
        **{name: {} for name in ("daily", "rules", "privacy", "Challenge")},
    }
    assert {n: set(c) for n, c in calls.items()} == {
        n: set(c["options"]) for n, c in released.items()
    }
    unknown, before = await unknown_answer(server), await server.live_tables()
    for name, options in calls.items():
        if name == "Challenge":
            thread, _ = server.channels["cup"].threads  # its match is over
            result = await anne.context_menu(thread, name, cleo)
        else:
            result = await admin.slash(server.channels["past"], name, **options)
        assert server.world.shown(result).text != unknown, name
    opened = (await server.live_tables())[len(before) :]
    assert [table.kind for table in opened] == ["computer", "challenge", "daily", "challenge"]
    assert [table.terms[:3] for table in opened[:2]] == [tuple(terms.values())] * 2


async def test_every_button_and_menu_is_accepted(server):
    """The presses follow on from each other. One that changed the store must change it again."""
    unknown, state = await unknown_answer(server), await server.state()
    for press in fixture("presses.jsonl"):
        message = server.message(*press["message"])
        result = await server.press(
            press["member"], message, press["id"], press["type"], press["values"]
        )
        assert result.acknowledged, press
        sent = [each._message for each in (result.response, *result.followups) if each]
        answers = [Screen(server.world.env, each).text for each in (message, *sent)]
        assert any(answers), press
        assert unknown not in answers, press
        if press["changes"]:
            before, state = state, await server.state()
            assert state != before, press


def test_every_cli_command_takes_its_flags_and_arguments():
    now = surface.cli()
    for command, released in fixture("cli.json").items():
        check_options(command, released, now[command])


def test_every_setting_is_read(tmp_path):
    released = fixture("settings.json")
    settings, warnings = load_settings(released, tmp_path / ".env")
    assert warnings == []
    for name, typed in released.items():
        value = getattr(settings, name.lower())
        assert (",".join(map(str, value)) if isinstance(value, tuple) else str(value)) == typed
