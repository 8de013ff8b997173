"""Draws the dice and makes moves: a member's, the computer's and the clock's alike."""

from functools import reduce

from bot.rules import (
    KEEP,
    REROLL,
    Begin,
    Choice,
    Forfeit,
    Hint,
    Keep,
    Match,
    Reason,
    Refusal,
    Roll,
)
from bot.rules.dice import Draw, lead_off
from bot.rules.formats import Format
from bot.rules.turn import FACES
from bot.tables import absence, seating
from bot.tables.modes import OnTimeout
from bot.tables.table import FORGOTTEN, Ending, Table
from data.records import COMPUTER


class Referee:
    """Each method takes a table and returns the next one, or raises a `Refusal`."""

    def __init__(self, draw: Draw) -> None:
        self._draw = draw

    def show_in(self, table: Table, message_id: int) -> Table:
        """Record the message that shows the table, unless a newer one does.

        The dice need the first message's id, so a match that only waited for that begins here.
        """
        if table.ending or message_id <= (table.message_id or 0):
            return table
        table = table._replace(message_id=message_id, anchor_id=table.anchor_id or message_id)
        return self.begin(table) if table.begins_when_shown else table

    def begin(self, table: Table) -> Table:
        """Start the match, once everyone invited has accepted."""
        if table.match or table.ending or table.invited or not table.anchor_id:
            return table
        rules, seats = table.rules, len(table.players)
        leader = lead_off(self._draw, table.seed, table.anchor_id, seats)
        length = None if rules.format is Format.SINGLE else rules.length
        table = table._replace(
            kind=table.mode.played_as or table.kind,
            terms=table.terms._replace(format=rules.format, length=length),
            events=(Begin(leader),),
            match=Match.begin(rules, seats, leader),
        )
        return self._play_on(table)

    def move(self, table: Table, user_id: int, version: int, choice: Choice) -> Table:
        """Roll or keep for a member, who pressed a button that was drawn for `version`."""
        _check_move(table, user_id, version)
        return self._play_on(self._choose(table, choice))

    def quick_roll(self, table: Table, user_id: int, version: int) -> Table:
        """Roll for a member until they have a choice or their turn ends."""
        turns = len(_check_move(table, user_id, version).turns)
        while not table.ending and len((now := table.live_match()).turns) == turns:
            if now.choices:
                break
            table = self._choose(table, REROLL)
        return self._play_on(table)

    def hint(self, table: Table, user_id: int, version: int) -> Table:
        match = _check_move(table, user_id, version)
        return table if match.hinted else table.play(Hint(match.mover))

    def forfeit(self, table: Table, user_id: int) -> Table:
        return self._play_on(absence.play(table, Forfeit(seat_in_match(table, user_id))))

    def time_out(self, table: Table) -> Table:
        """Do what the table's mode calls for when its time is up."""
        if table.ending or not table.match:
            return table.call_off(Ending.EXPIRED)
        seat, number = table.match.mover, table.match.round
        missed_twice = absence.missed_latest_turn(table, seat)
        if table.mode.on_timeout is OnTimeout.FORFEIT or missed_twice:
            return self._play_on(absence.play(table, Forfeit(seat, by_clock=True)))
        while not table.ending and ((now := table.live_match()).mover, now.round) == (seat, number):
            table = self._choose(table, KEEP if now.choices else REROLL, by_clock=True)
        return self._play_on(table)

    def finish(self, table: Table) -> Table:
        """Close a table for one at its deadline. The clock plays on if its player has rolled."""
        if table.anchor_id and absence.has_rolled(table):
            return self.play_out(table, table.anchor_id)
        return table.call_off(Ending.EXPIRED)

    def play_out(self, table: Table, anchor_id: int) -> Table:
        """Have the clock play what is left at a table for one. It need never have been shown."""
        if not table.anchor_id and not table.ending:
            table = self.begin(table._replace(anchor_id=anchor_id))
        while not table.ending:
            table = self._choose(
                table, KEEP if table.live_match().choices else REROLL, by_clock=True
            )
        return table

    def take_out(self, table: Table, user_id: int) -> Table:
        """Take a member out of play, in whichever way the table allows."""
        if table.ending or not table.has_in_play(user_id):
            return table
        if table.mode.solo or (table.mode.assigned and not table.match):
            return table.call_off(Ending.WITHDRAWN)
        if table.match:
            return self.forfeit(table, user_id)
        table = seating.leave(table, user_id)
        return self.begin(table) if table.begins_when_shown else table

    def forget(self, table: Table, user_id: int) -> Table:
        """Take a member out of play, and their id and name off the table."""
        table = self.take_out(table, user_id)
        return table._replace(
            players=tuple(FORGOTTEN if p.id == user_id else p for p in table.players)
        )

    def drop_forgotten(self, table: Table) -> Table:
        """Take out of play the seats that were blanked in the store, by another process."""
        # A seat is left by its player's id, so each gets one that no member has.
        stand_ins = {seat: ~seat for seat, player in enumerate(table.players) if player.id is None}
        players = (p._replace(id=stand_ins.get(seat, p.id)) for seat, p in enumerate(table.players))
        return reduce(self.forget, stand_ins.values(), table._replace(players=tuple(players)))

    def _choose(self, table: Table, choice: Choice, *, by_clock: bool = False) -> Table:
        match = table.live_match()
        if not choice.reroll:
            return absence.play(table, Keep(match.mover, by_clock))
        assert table.anchor_id is not None
        count = match.turn.dice_to_throw(choice.hold)
        dice = self._draw(table.seed, table.anchor_id, match.throws + 1, len(FACES), count)
        return absence.play(table, Roll(match.mover, dice, choice.hold, by_clock))

    def _play_on(self, table: Table) -> Table:
        """Play the computer's turns, and end the match if everyone has left."""
        while (
            not table.ending and table.players[(match := table.live_match()).mover].id == COMPUTER
        ):
            table = self._choose(
                table, table.terms.level.choose(match) if match.choices else REROLL
            )
        return absence.end_if_deserted(table)


def seat_in_match(table: Table, user_id: int) -> int:
    match, seat = table.live_match(), table.seat_of(user_id)
    if seat is None:
        raise Refusal(Reason.SPECTATOR)
    if seat not in match.playing:
        raise Refusal(Reason.ALREADY_OUT)
    return seat


def _check_move(table: Table, user_id: int, version: int) -> Match:
    match, seat = table.live_match(), seat_in_match(table, user_id)
    # Before the turn is checked: a double tap that ended the turn deserves no scolding.
    if version != match.version:
        raise Refusal(Reason.OUTDATED)
    match.check_turn(seat)
    return match
