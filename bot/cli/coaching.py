"""The solver from a shell, with no token or database."""

import json

import click

from bot.cli.shared import BAD_INPUT, fail, say
from bot.rules import KEEP, REROLL, Format, Refusal
from bot.rules.turn import CARGOES


@click.command()
@click.option("--format", type=click.Choice([f.value for f in Format]), help="Default: single.")
@click.option("--length", type=int, help="Rounds, round wins or cargo. Default: the format's.")
@click.option("--round", type=int, help="The round being played.")
@click.option("--mine", default=0, help="Your sum or round wins before this round.")
@click.option("--theirs", default=0, help="Their sum or round wins before this round.")
@click.option("--facing", type=int, help="Their score in this round. Without it, you lead off.")
@click.option("--cargo", type=int, required=True, help="The cargo in hand.")
@click.option("--rolls-left", type=int, required=True, help="1 or 2.")
@click.option("--house-rule", is_flag=True, help="You may reroll one cargo die alone.")
@click.option("--high-die", type=int, help="The higher cargo die, for the house rule.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON at full precision.")
def odds(
    format: str | None, length: int | None, house_rule: bool, as_json: bool, **at: int
) -> None:
    """The win chance for Keep and for Reroll in a two-player position."""
    from bot import refusals
    from bot.solver.positions import Position
    from bot.solver.reasons import explain
    from bot.solver.sentences import why

    try:
        position = Position.typed(format, length, house_rule, **at)
        match = position.match()
    except Refusal as refusal:
        fail(refusals.explain(refusal), BAD_INPUT)
    names = {choice: f"hold_{choice.hold}" for choice in match.choices}
    names |= {KEEP: "keep", REROLL: "reroll"}
    if as_json:
        say(json.dumps({names[choice]: p for choice, p in position.odds().items()}))
        return
    explained = explain(match, digits=2)
    for choice, figure in explained.figures.items():
        mark = "  <- best" if choice in explained.ticked else ""
        say(f"{names[choice].replace('_', ' ').capitalize():<7}{figure:>8} to win{mark}")
    say(("" if explained.ticked else "The choice does not matter. ") + why(match, explained))


@click.command()
def strategy() -> None:
    """Print the lowest cargo worth keeping, as a Markdown table."""
    from bot.solver.strategy import keep_for_average, keep_for_round

    rows = {"For the best average": (keep_for_average(2), keep_for_average(1))}
    for facing in (None, 0, *CARGOES):
        seat = "leading off" if facing is None else f"facing {facing}"
        rows[f"One round, {seat}"] = keep_for_round(2, facing), keep_for_round(1, facing)
    say("| Position | Two rolls left | One roll left |\n|---|---|---|")
    for position, (two, one) in rows.items():
        say(f"| {position} | {two} | {one} |")


COMMANDS = (odds, strategy)
