"""Everything that happens at a table before the first roll."""

from bot.rules import Reason, Refusal, Rules
from bot.tables.modes import Kind
from bot.tables.table import THE_COMPUTER, Ending, Table, Terms
from data.records import Player


def check_terms(terms: Terms) -> Terms:
    if terms.format:
        Rules.of(terms.format, terms.length)
    elif terms.length is not None:
        raise Refusal(Reason.LENGTH_NEEDS_FORMAT)
    return terms


def join(table: Table, player: Player) -> Table:
    """Take a free seat, or the one that was kept for this player."""
    _check_open(table)
    if player.id in table.invited:
        return accept(table, player)
    if not table.mode.open_seats:
        raise Refusal(Reason.NOT_INVITED)
    if any(seated.id == player.id for seated in table.players):
        raise Refusal(Reason.ALREADY_SEATED)
    if len(table.players) == table.mode.seats:
        raise Refusal(Reason.TABLE_FULL if table.guest else Reason.CROWDED, most=table.mode.seats)
    return table._replace(players=(*table.players, player))


def leave(table: Table, user_id: int) -> Table:
    """Give up a seat. If it is the host's, the next player who is ready becomes host."""
    _check_open(table)
    seat = table.seat_of(user_id)
    if seat is None:
        raise Refusal(Reason.SPECTATOR)
    rest = table.players[:seat] + table.players[seat + 1 :]
    too_few = len(rest) < 2 and not table.mode.open_seats
    if too_few or not any(player.ready for player in rest):
        return table.call_off(Ending.DECLINED if seat else Ending.WITHDRAWN)
    return table._replace(players=tuple(sorted(rest, key=lambda player: not player.ready)))


def accept(table: Table, player: Player) -> Table:
    assert player.id is not None
    _check_invited(table, player.id)
    players = tuple(player if seated.id == player.id else seated for seated in table.players)
    return table._replace(players=players)


def decline(table: Table, user_id: int) -> Table:
    """Turn down an invitation, or back out of one that was accepted."""
    if not has_accepted(table, user_id):
        _check_invited(table, user_id)
    return leave(table, user_id)


def withdraw(table: Table, user_id: int) -> Table:
    """Take back an invitation, or back out of one that was accepted."""
    if not has_accepted(table, user_id):
        check_host(table, user_id)
    return leave(table, user_id)


def set_terms(table: Table, user_id: int, terms: Terms) -> Table:
    check_host(table, user_id)
    return table._replace(terms=check_terms(terms))


def close_seats(table: Table, user_id: int, *, for_host: bool = False) -> Table:
    """Keep only those who are ready. The host does this, or someone else `for_host`."""
    _check_open(table)
    if not for_host:
        check_host(table, user_id)
    ready = tuple(player for player in table.players if player.ready)
    if len(ready) < 2:
        raise Refusal(Reason.TOO_FEW_PLAYERS, needed=2)
    return table._replace(players=ready)


def seat_computer(table: Table, user_id: int) -> Table:
    check_host(table, user_id)
    if len(table.players) > 1:
        raise Refusal(Reason.NOT_ALONE)
    players, terms = (*table.players, THE_COMPUTER), table.terms._replace(slow=False)
    return table._replace(kind=Kind.COMPUTER, players=players, terms=terms)


def has_accepted(table: Table, user_id: int) -> bool:
    """Whether a member other than the host is seated and ready."""
    return any(player.id == user_id and player.ready for player in table.players[1:])


def _check_open(table: Table) -> None:
    if table.ending:
        raise Refusal(Reason.MATCH_OVER if table.match else Reason.TABLE_CLOSED)
    if table.match:
        raise Refusal(Reason.ALREADY_STARTED)


def check_host(table: Table, user_id: int) -> None:
    _check_open(table)
    if table.players[0].id != user_id:
        raise Refusal(Reason.NOT_HOST, host=table.players[0].id)


def _check_invited(table: Table, user_id: int) -> None:
    _check_open(table)
    if user_id not in table.invited:
        accepted = has_accepted(table, user_id)
        raise Refusal(Reason.ALREADY_SEATED if accepted else Reason.NOT_INVITED)
