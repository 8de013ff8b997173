"""The board while a match is played: who has what, the latest news, and the turn in hand."""

from bot.i18n import _, ngettext
from bot.play.absence import as_contested
from bot.play.table import Table
from bot.rules import Format, Match, PlayedTurn
from bot.rules.turn import SLOTS
from bot.solver.coach import is_exact, win_chances
from cogs.views import dice, words
from cogs.views.components import (
    PRIMARY,
    SUCCESS,
    Item,
    button,
    row,
    separator,
    small,
    text,
    timestamp,
)
from data.records import COMPUTER

BAR = 5


def in_play(
    table: Table, emoji: dice.Emoji, deadline: int | None, hints: bool
) -> list[Item | None]:
    match = table.live_match()
    return [
        text(*_heading(table, match), *players(table, match, emoji)),
        separator(),
        text(_news(table, match), *_turn(table, match, emoji, deadline)),
        *_buttons(table, match, hints),
    ]


def players(table: Table, match: Match, emoji: dice.Emoji) -> list[str]:
    """Each player's score and win chance, and the dice that ended their latest turn."""
    if table.mode.solo:
        total = _("Total **{total}**").format(total=match.standings[0])
        return [*(dice.ending_line(emoji, played.turn) for played in match.turns), total]
    chances = win_chances(as_contested(table)) if not table.ending and is_exact(match) else None
    standings, lines = match.standings, []
    for seat, player in enumerate(table.players):
        name = f"**{words.seat_name(table, seat)}**"
        if seat in match.forfeited:
            lines.append(words.dotted(name, _("forfeited")))
            continue
        state = None
        if seat not in match.playing:
            state = _("out")
        elif chances:
            state = _bar(chances[seat])
        lines.append(words.dotted(name, _score(match, standings[seat]), state))
        if player.id == COMPUTER:
            lines += _computer_turns(match, seat, emoji)
        elif latest := match.latest_turn(seat):
            lines.append(dice.ending_line(emoji, latest.turn) + " ⏰" * latest.by_clock)
    return lines


def _heading(table: Table, match: Match) -> tuple[str, str | None]:
    rules = match.rules
    if table.mode.solo:
        turn = _("Turn {number} of {count}").format(number=match.round, count=rules.length)
        return f"### {table.mode.icon} {turn}", small(_(table.mode.title))
    if match.roll_off:
        title = _("Roll-off")
    elif rules.format is Format.TOTAL:
        title = _("Round {number} of {count}").format(number=match.round, count=rules.length)
    else:
        title = _("Round {number}").format(number=match.round)
    return f"### ⚓ {title}", small(words.rules_line(rules))


def _score(match: Match, score: int) -> str | None:
    if match.rules.format is Format.SINGLE:
        return None
    if match.rules.format is Format.WINS:
        return ngettext("**{n}** win", "**{n}** wins", score).format(n=score)
    return f"**{score}**"


def _bar(chance: float) -> str:
    filled = round(chance * BAR)
    return f"{'▰' * filled}{'▱' * (BAR - filled)} {words.chance(chance)}"


def _computer_turns(match: Match, seat: int, emoji: dice.Emoji) -> list[str]:
    """The computer's turns since its opponent's last, roll by roll. There may be two."""
    fresh: list[PlayedTurn] = []
    for played in reversed(match.turns):
        if played.seat != seat:
            break
        fresh.insert(0, played)
    if not fresh:
        latest = match.latest_turn(seat)
        return [dice.ending_line(emoji, latest.turn)] if latest else []
    lines = []
    for played in fresh:
        if len(fresh) > 1:
            lines.append("-# " + _("Round {number}").format(number=played.round))
        lines += dice.roll_by_roll(emoji, played.turn)
    return lines


def _news(table: Table, match: Match) -> str | None:
    if not match.rounds:
        return None
    last = match.rounds[-1]
    if match.roll_off:
        score = match.scores[match.playing[0]] if match.roll_off == 1 else last.cargo
        return "⚔️ " + _("**Roll-off!** {names} tied at **{score}** and roll again.").format(
            names=words.names(table.players[seat] for seat in match.playing), score=score
        )
    if match.rules.format is not Format.WINS:
        return None
    if len(last.top) > 1:
        return "🤝 " + _(
            "**Tie at {score}!** That round counts for nobody, and everyone rolls again."
        ).format(score=last.cargo)
    return _("**{name}** took round {number} with **{score}**.").format(
        name=words.name(table.players[last.top[0]]), number=last.number, score=last.cargo
    )


def _turn(table: Table, match: Match, emoji: dice.Emoji, deadline: int | None) -> list[str]:
    turn = match.turn
    ship, captain, crew = (
        f"**{face}**" if slot < turn.held else "–" for slot, face in enumerate(SLOTS)
    )
    call = _("{player}, your turn").format(player=words.mention(table.players[match.mover]))
    clock = _("Time runs out {when}").format(when=timestamp(deadline or 0))
    timed = deadline is not None and table.mode.timed
    return [
        f"{call}\n-# ⏳ {clock}" if timed else call,
        f"## {dice.tray(emoji, turn)}",
        _("Ship {ship} · Captain {captain} · Crew {crew}").format(
            ship=ship, captain=captain, crew=crew
        ),
        _("Free dice {dice} · Cargo {cargo}").format(
            dice=dice.numbers(turn.free) or "–", cargo=f"**{turn.cargo}**" if turn.cargo else "–"
        ),
        words.dotted(
            _("Rolls left **{rolls}**").format(rolls=turn.rolls_left), _to_beat(as_contested(table))
        ),
    ]


def _to_beat(match: Match) -> str | None:
    best = match.to_beat
    if best is None:
        return None
    behind = best - match.scores[match.mover] if match.counts_totals else 0
    if behind < 0:
        return _("Ahead by **{lead}**").format(lead=-behind)
    line = _("To beat **{score}** ({behind} behind)") if behind else _("To beat **{score}**")
    return line.format(score=best, behind=behind)


def _buttons(table: Table, match: Match, hints: bool) -> list[Item | None]:
    """The moves. Each keeps its place, so a second tap on Roll cannot land on Keep or Reroll."""
    at, choices = (table.id, match.version), match.choices
    deciding = bool(choices)
    holds = [
        button(words.choice_name(choice, match.turn), "hold", *at, choice.hold)
        for choice in choices
        if choice.hold
    ]
    if match.rules.house_rule and not holds:
        holds = [button(_("Reroll one die"), "hold", *at, 0, enabled=False)]
    return [
        row(
            button(_("Roll"), "roll", *at, style=PRIMARY, enabled=not deciding),
            button(_("Keep"), "keep", *at, style=SUCCESS, enabled=deciding),
            button(_("Reroll"), "reroll", *at, style=PRIMARY, enabled=deciding),
        ),
        row(*holds),
        row(
            button(_("Hint"), "hint", *at, enabled=deciding) if hints else None,
            None if table.mode.solo else button(_("Forfeit"), "forfeit", table.id),
        ),
    ]
