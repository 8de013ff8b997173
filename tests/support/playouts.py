"""Matches played through the rules engine alone."""

from hypothesis import strategies as st

from bot.rules import REROLL, Begin, Forfeit, Format, Keep, Match, Roll, Rules

SHORT = {Format.SINGLE: (1, 1), Format.TOTAL: (1, 4), Format.WINS: (1, 2), Format.TARGET: (10, 25)}

any_rules = st.sampled_from(Format).flatmap(
    lambda format: st.builds(Rules, st.just(format), st.integers(*SHORT[format]), st.booleans())
)


def play_out(rules, seats, rng, choose=None, forfeits=0.0):
    events = [Begin(rng.randrange(seats))]
    match = Match.begin(rules, seats, events[0].seat)
    while not match.over:
        choice = REROLL
        if match.choices:
            choice = choose(match) if choose else rng.choice(match.choices)
        if rng.random() < forfeits:
            event = Forfeit(rng.choice(match.playing))
        elif choice.reroll:
            dice = rng.choices(range(1, 7), k=match.turn.dice_to_throw(choice.hold))
            event = Roll(match.mover, tuple(dice), choice.hold)
        else:
            event = Keep(match.mover)
        events.append(event)
        match = match.apply(event)
    return match, events
