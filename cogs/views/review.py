"""The review of a finished match. Call it off the event loop."""

from bot.i18n import _, decimal, percent
from bot.play.table import Table
from bot.rules import Match
from bot.solver.review import MATTERS, Decision, Review, decisions, is_reviewable, review
from cogs.views import dice, words
from cogs.views.charts.chance import chance_chart
from cogs.views.components import Drawing, attachment, card, pager, pages, picture, small, text

PAGE_SIZE, PAGE_LINES = 3200, 32
CHART = "win-chance.png"


def review_view(table: Table, match: Match, emoji: dice.Emoji, page: int) -> Drawing:
    found = None
    if table.winner is not None and is_reviewable(match):
        found = review(match.rules, match.seats, table.events)
        summary = [*_splits(table, found), *_costs(table, match)]
        runs = pages(summary, PAGE_SIZE, PAGE_LINES)
        runs += pages(_turns(table, match, emoji), PAGE_SIZE, PAGE_LINES)
    else:
        opening = _costs(table, match) if table.mode.solo else [_why_no_more(table, match)]
        runs = pages([*opening, *_turns(table, match, emoji)], PAGE_SIZE, PAGE_LINES)
    page = min(page, len(runs) - 1)
    files, chart = [], None
    if found and not page:
        names = [words.plain_name(player) for player in table.players]
        files = [attachment(chance_chart(found, names), CHART)]
        chart = picture(CHART, _describe(table, found))
    view = card(
        text("### 🔍 " + _("Review"), small(words.rules_line(match.rules))),
        chart,
        text(*runs[page], small(_("Match {id}").format(id=table.id))),
        pager(page, len(runs), "review_page", table.id),
    )
    return Drawing(view, files)


def _splits(table: Table, found: Review) -> list[str]:
    dealt = _("Start {start} · luck **{luck}**")
    chosen = _("Choices: own **{own}** · others {others}")
    return [
        f"**{seat + 1} {words.seat_name(table, seat)}** → {percent(seat == table.winner)}\n"
        + f"{dealt}\n{chosen}".format(
            start=percent(split.start, 1),
            luck=percent(split.luck, 1, signed=True),
            own=percent(split.own_choices, 1, signed=True),
            others=percent(split.others_choices, 1, signed=True),
        )
        for seat, split in enumerate(found.splits)
    ]


def _costs(table: Table, match: Match) -> list[str]:
    costly = [d for d in decisions(match.rules, match.seats, table.events) if d.cost > MATTERS]
    if not costly:
        return ["✅ " + _("No decision cost anything.")]
    return ["**" + _("Decisions that cost something") + "**", *(_cost(table, d) for d in costly)]


def _cost(table: Table, decision: Decision) -> str:
    before = decision.before
    if table.mode.solo:
        cost = _("{points} cargo on average").format(points=decimal(decision.cost, 2))
    else:
        cost = words.chance(decision.cost, 1)
    line = _(
        "Round {round}, {name}, cargo {cargo}: **{better}** was better than {chosen}. Cost: {cost}."
    )
    return (
        "- "
        + line.format(
            round=before.round,
            name=words.seat_name(table, before.mover),
            cargo=before.turn.score,
            better=words.choice_name(decision.best, before.turn),
            chosen=words.choice_name(decision.chosen, before.turn),
            cost=cost,
        )
        + " ⏰" * decision.by_clock
        + " 💡" * before.hinted
    )


def _turns(table: Table, match: Match, emoji: dice.Emoji) -> list[str]:
    lines, round = [], 0
    for played in match.turns:
        if played.round != round:
            round = played.round
            lines.append("**" + _("Round {number}").format(number=round) + "**")
        ending = dice.turn_line(emoji, played, None)
        lines.append(f"{ending} · {words.seat_name(table, played.seat)}")
    return lines or [_("Nobody finished a turn.")]


def _why_no_more(table: Table, match: Match) -> str:
    if table.winner is None or not match.played_out:
        return _("This match was not played out, so there is no chart, luck or cost.")
    return _(
        "With three or more players only the single round is solved exactly, "
        "so there is no chart, luck or cost."
    )


def _describe(table: Table, found: Review) -> str:
    assert table.winner is not None
    curve = [chances[table.winner] for _round, chances in found.curve]
    line = _("Win chance roll by roll. {name} started at {start}, was at {low} at worst, and won.")
    name = words.plain_name(table.players[table.winner])
    return line.format(name=name, start=percent(curve[0]), low=words.chance(min(curve)))
