"""Describes the commands and the CLI, the same way for the release and for today."""

import click

from bot.cli import main


def commands(world):
    """What the bot has registered with Discord, by name."""
    return {
        command["name"]: {
            "type": int(command["type"]),
            "contexts": sorted(command["contexts"]),
            "installs": sorted(command["integration_types"]),
            "permissions": command["default_member_permissions"],
            "options": {
                option["name"]: {
                    "type": option["type"],
                    "required": option.get("required", False),
                    "choices": [choice["value"] for choice in option.get("choices", ())],
                }
                for option in command["options"]
            },
        }
        for command in world.env.backend.commands[None].values()
    }


def cli():
    """Each command's flags by their spelling, and its arguments by their position."""
    root = click.Context(main, **main.context_settings)
    described = {}
    for name, command in {"shipbot": main, **main.commands}.items():
        parameters = command.get_params(click.Context(command, root))
        arguments = [each for each in parameters if isinstance(each, click.Argument)]
        described[name] = {
            spelling: {
                "type": "flag" if getattr(each, "is_flag", False) else "value",
                "required": each.required,
                "choices": list(getattr(each.type, "choices", ())),
            }
            for each in parameters
            for spelling in (
                [f"argument {arguments.index(each) + 1}"] if each in arguments else each.opts
            )
        }
    return described
