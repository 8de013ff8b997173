"""The board while a match is played: the score, the latest turn, the dice and the moves."""

from itertools import groupby

from bot.i18n import _, ngettext
from bot.rules import Format, Match
from bot.solver.coach import is_exact, win_chances
from bot.tables.absence import as_contested
from bot.tables.table import Table
from cogs.tables.views.sentence import keeping_loses, sentence
from cogs.tables.views.solo import Solo
from cogs.tables.views.turns import (
    round_name,
    round_verdict,
    since_last_press,
    turn_lines,
    was_unseen,
)
from cogs.ui import dice, words
from cogs.ui.components import (
    PLAIN,
    PRIMARY,
    SUCCESS,
    Item,
    button,
    row,
    small,
    text,
    timestamp,
)


def in_play(
    table: Table, emoji: dice.Emoji, deadline: int | None, hints: bool, solo: Solo
) -> list[Item | None]:
    match, contested = table.live_match(), as_contested(table)
    turn, to_beat = match.turn, solo.to_beat
    # Before a roll, the latest turn takes the room of the dice.
    show_dice = turn.rolls or not match.turns
    return [
        text(
            *_heading(table, contested),
            *([_own_total(match, to_beat)] if table.mode.solo else _scores(table, contested)),
            *_news(table, match, emoji),
            dice.in_hand(emoji, turn) if show_dice else None,
            sentence(contested, words.mention(table.players[match.mover]), to_beat),
            small(_footer(table, match, deadline, solo)),
            None if match.throws else small(_("Quick roll goes on until you can choose.")),
        ),
        *_buttons(table, contested, hints),
    ]


def roll_off_news(table: Table, match: Match) -> str:
    """Who tied and at what, for the latest roll-off."""
    number, seats, score = match.rounds[match.round - 2]
    line = _("{names} tied again, at **{score}**.")
    if match.roll_off == 1:
        line, score = _("{names} tied at **{score}**."), match.scores[match.playing[0]]
        # Not `playing`, as one of them may have forfeited since.
        finished = sorted(played.seat for played in match.turns if played.round == number)
        seats = tuple(seat for seat in finished if match.scores[seat] == score)
    names = words.names(table.players[seat] for seat in seats)
    return "⚔️ " + line.format(names=names, score=score)


def _heading(table: Table, match: Match) -> list[str | None]:
    rules, mode = match.rules, table.mode
    if mode.solo:
        title = _("Roll-off") if table.roll_off else _(mode.title)
        turn = _("Turn {number} of {count}").format(number=match.round, count=rules.length)
        if match.throws or table.roll_off:
            return [small(words.dotted(title, turn))]
        return [small(words.dotted(title, turn)), words.introduction()]
    if match.roll_off:
        stage = _("Roll-off")
    elif rules.format is Format.SINGLE:
        stage = _("One turn each")
    elif rules.format is Format.TOTAL:
        stage = _("Round {number} of {count}").format(number=match.round, count=rules.length)
    else:
        stage = words.goal(rules)
    return [small(words.dotted(stage, _chance(table, match)))]


def _chance(table: Table, match: Match) -> str | None:
    if not is_exact(match):
        return None
    chance = words.chance(win_chances(match)[match.mover])
    name = words.seat_name(table, match.mover)
    return _("{name} {chance} to win").format(name=name, chance=chance)


def _own_total(match: Match, to_beat: int | None) -> str:
    return words.dotted(
        _("**Total {total}**").format(total=match.standings[0]) if match.turns else None,
        None if to_beat is None else _("Total to beat: **{score}**").format(score=to_beat),
    )


def _scores(table: Table, match: Match) -> list[str | None]:
    scores = match.cargoes if match.sudden_death else {s: match.standings[s] for s in match.playing}
    if match.seats > 2:
        return [*_leaders(table, match, scores), _best_of_round(table, match)]
    if match.roll_off:
        return []
    if match.sudden_death:
        one, other = (f"**{words.seat_name(table, seat)}**" for seat in match.playing)
        return [_("{one} against {other}").format(one=one, other=other)]
    both = " · ".join(f"{words.seat_name(table, s)} **{score}**" for s, score in scores.items())
    return [both if match.counts_totals else _("Rounds won: {scores}").format(scores=both)]


def _leaders(table: Table, match: Match, scores: dict[int, int]) -> list[str | None]:
    """Who leads a table of three or more, and the rest in small print."""
    best = max(scores.values(), default=0)
    ranked = sorted(scores, key=lambda seat: -scores[seat])
    leaders = [table.players[seat] for seat in ranked if scores[seat] == best > 0]
    rest = [f"{words.seat_name(table, seat)} {scores[seat]}" for seat in ranked[len(leaders) :]]
    rest += [_("{name} forfeited").format(name=words.seat_name(table, s)) for s in match.forfeited]
    if not leaders:
        return [small(words.dotted(*rest))]
    score = str(best)
    if match.rules.format is Format.WINS:
        score = ngettext("{n} round", "{n} rounds", best).format(n=best)
    lead = ngettext("{names} leads with **{score}**", "{names} lead with **{score}**", len(leaders))
    return [
        "👑 " + lead.format(names=words.names(leaders), score=score),
        small(words.dotted(*rest)),
    ]


def _best_of_round(table: Table, match: Match) -> str | None:
    """Where rounds are what counts, the cargo to beat. The latest turn may not be it."""
    best = match.to_beat
    if not match.counts_rounds or not best or len(match.cargoes) < 2:
        return None
    names = words.names(table.players[s] for s, cargo in match.cargoes.items() if cargo == best)
    return small(_("Best this round: {names} with **{cargo}**").format(names=names, cargo=best))


def _news(table: Table, match: Match, emoji: dice.Emoji) -> list[str | None]:
    """What happened last, and any tie that led to this round."""
    turn = match.turn
    if turn.cargo and len(turn.rolls) > 1 and dice.in_one_press(turn):
        lines = [small(_("First roll: {dice}").format(dice=dice.roll_line(emoji, turn.rolls[0])))]
    else:
        lines = _latest_turns(table, match, emoji)
    if match.roll_off:
        decides = "" if match.cargoes else " " + _("One more turn each decides it.")
        at = 0 if match.cargoes or turn.rolls else len(lines)  # in the order that they happened
        lines.insert(at, roll_off_news(table, match) + decides)
    elif not lines and match.rounds and len(match.rounds[-1].top) > 1:
        lines = [small(round_verdict(table, match, match.round - 1))]
    return lines


def _latest_turns(table: Table, match: Match, emoji: dice.Emoji) -> list[str | None]:
    """An earlier round's turns say so, and are left out once the mover has rolled."""
    fresh = not match.turn.rolls
    lines: list[str | None] = []
    for number, turns in groupby(since_last_press(table, match), lambda played: played.round):
        if number != match.round and not fresh:
            continue
        verdict = round_verdict(table, match, number)
        if not verdict and (lines or number != match.round):
            lines.append(_round_label(table, match, number))
        for played in turns:
            lines += turn_lines(
                table, emoji, played, every_roll=fresh and was_unseen(table, played)
            )
        lines.append(verdict)
    return [small(line) for line in lines if line]


def _round_label(table: Table, match: Match, number: int) -> str | None:
    if table.mode.solo or (match.roll_off and not match.cargoes):  # other lines say when it was
        return None
    if number == match.round:
        return _("This round:")
    return _("{round} ended with:").format(round=round_name(table, match, number))


def _footer(table: Table, match: Match, deadline: int | None, solo: Solo) -> str:
    left = match.turn.rolls_left
    rolls = ngettext("{n} roll left", "{n} rolls left", left).format(n=left)
    clock = next_up = None
    if deadline is not None and table.mode.timed:
        clock = _("turn ends {when}").format(when=timestamp(deadline))
    elif solo.closes_at:
        clock = _("closes {when}").format(when=timestamp(solo.closes_at))
    if len(match.playing) > 2:
        following = match.waiting[1:]
        next_up = _("Last of this round")
        if following:
            names = ", ".join(words.seat_name(table, seat) for seat in following[:2])
            next_up = _("Next: {names}").format(names=names)
    return words.dotted(rolls, clock) + (f"\n{small(next_up)}" if next_up else "")


def _buttons(table: Table, match: Match, hints: bool) -> list[Item | None]:
    """The moves. Each keeps its place, so a second tap on a roll cannot land on a choice."""
    at, choices = (table.id, match.version), match.choices
    deciding = bool(choices)
    holds = [
        button(words.choice_name(choice, match.turn), "hold", *at, choice.hold)
        for choice in choices
        if choice.hold
    ]
    if match.rules.house_rule and not holds:
        holds = [button(_("Reroll one die"), "hold", *at, 0, enabled=False)]
    keep = _("Keep {cargo}").format(cargo=match.turn.cargo) if deciding else _("Keep")
    keep_style = PLAIN if keeping_loses(match) else SUCCESS  # green would read as advice
    return [
        row(
            button(_("Roll"), "roll", *at, style=PRIMARY, enabled=not deciding),
            button(keep, "keep", *at, style=keep_style, enabled=deciding),
            button(_("Reroll"), "reroll", *at, style=PRIMARY, enabled=deciding),
        ),
        row(*holds),
        row(
            button(_("Quick roll"), "quick", *at, enabled=not deciding),
            button(_("Hint"), "hint", *at, enabled=deciding) if hints else None,
            button(_("More"), "more", table.id),
        ),
    ]
