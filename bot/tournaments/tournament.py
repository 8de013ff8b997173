"""A knockout as an immutable value. Its bracket follows from the draw and the matches played."""

import secrets
from enum import Enum, StrEnum, auto
from typing import NamedTuple

from bot.rules import Format, Reason, Refusal, Rules
from bot.tables.rows import Unreadable
from bot.tables.table import FORGOTTEN, Ending, Terms
from data.records import BoutRow, Player, StoredTournament, TournamentRow

MIN_ENTRANTS, MAX_ENTRANTS = 4, 32
FINAL = 1  # bout n is between the winners of bouts 2n and 2n + 1


class Stage(StrEnum):
    SIGN_UP = "sign_up"
    RUNNING = "running"
    FINISHED = "finished"
    CANCELLED = "cancelled"
    EXPIRED = "expired"
    MISSED = "missed"  # the bot was away for too long after its planned start


class State(Enum):
    WAITING = auto()  # for an earlier bout
    DUE = auto()
    LIVE = auto()
    PLAYED = auto()
    WALKOVER = auto()


class Bout(NamedTuple):
    """Sides and winner are slots in the draw. None is nobody, or nobody yet."""

    number: int
    sides: tuple[int | None, int | None]
    state: State
    winner: int | None = None
    channel_id: int | None = None  # of its latest match
    void: bool = False  # its winner has gone through all the same

    @property
    def decided(self) -> bool:
        return self.state in (State.PLAYED, State.WALKOVER)


class Tournament(NamedTuple):
    row: TournamentRow
    entrants: tuple[Player, ...]
    matches: tuple[BoutRow, ...] = ()

    @classmethod
    def read(cls, stored: StoredTournament) -> "Tournament":
        row = stored.row
        tournament = cls(row, tuple(stored.entrants), tuple(stored.bouts))
        try:
            Rules.of(Format(row.format), tournament.terms.length)
            if tournament.stage is Stage.RUNNING:
                tournament.bracket()
        except (Refusal, ValueError, TypeError, LookupError) as error:
            raise Unreadable(f"tournament {row.id} cannot be read: {error}") from error
        return tournament

    @property
    def id(self) -> int:
        return self.row.id

    @property
    def guild_id(self) -> int:
        return self.row.guild_id

    @property
    def channel_id(self) -> int:
        return self.row.channel_id

    @property
    def message_id(self) -> int | None:
        return self.row.message_id

    @property
    def stage(self) -> Stage:
        return Stage(self.row.stage)

    @property
    def over(self) -> bool:
        return self.stage not in (Stage.SIGN_UP, Stage.RUNNING)

    @property
    def named(self) -> set[int]:
        """The ids of its organiser and entrants."""
        return set(filter(None, (self.row.organiser_id, *(each.id for each in self.entrants))))

    @property
    def planned_for(self) -> int | None:
        """When it will start by itself, if that is still to come."""
        return self.row.starts_at if self.stage is Stage.SIGN_UP else None

    @property
    def rules(self) -> Rules:
        return Rules(Format(self.row.format), self.row.length, self.row.house_rule)

    @property
    def terms(self) -> Terms:
        format = self.rules.format
        return Terms(
            format, None if format is Format.SINGLE else self.row.length, self.row.house_rule
        )

    @property
    def mishap(self) -> Ending | None:
        """Why a match could not be shown in the home channel, where all replays would go."""
        at_home = (m.ending for m in self.matches if m.channel_id == self.row.channel_id)
        return next(
            (Ending(e) for e in at_home if e in (Ending.NO_ACCESS, Ending.THREAD_CLOSED)), None
        )

    @property
    def champion(self) -> int | None:
        """The slot of whoever holds the title."""
        return self.bracket()[FINAL].winner

    def placings(self) -> list[tuple[int, int]]:
        """The rank and slot of the champion, and of those beaten in the final and just before."""
        if (champion := self.champion) is None:
            return []
        bouts = self.bracket()
        beaten = [
            (rank, slot)
            for rank, bout in ((2, bouts[FINAL]), (3, bouts[2]), (3, bouts[3]))
            for slot in bout.sides
            if bout.winner is not None and slot is not None and slot != bout.winner
        ]
        return [(1, champion), *beaten]

    def with_void(self, bout: int) -> "Tournament":
        """As it would stand if a bout's result were voided."""
        return self._replace(
            matches=tuple(
                m._replace(ending=Ending.VOID) if (m.bout, m.ending) == (bout, Ending.WON) else m
                for m in self.matches
            )
        )

    def join(self, player: Player) -> "Tournament":
        self.check_sign_up()
        if any(entrant.id == player.id for entrant in self.entrants):
            raise Refusal(Reason.ALREADY_SEATED)
        if len(self.entrants) == MAX_ENTRANTS:
            raise Refusal(Reason.TABLE_FULL, most=MAX_ENTRANTS)
        return self._replace(entrants=(*self.entrants, player))

    def leave(self, user_id: int) -> "Tournament":
        if (without := self.remove(user_id)) == self:
            raise Refusal(Reason.NOT_SIGNED_UP)
        return without

    def remove(self, user_id: int) -> "Tournament":
        """Take a member off the sign-up, if they are on it."""
        self.check_sign_up()
        return self._replace(entrants=tuple(each for each in self.entrants if each.id != user_id))

    def start(self) -> "Tournament":
        self.check_sign_up()
        if len(self.entrants) < MIN_ENTRANTS:
            raise Refusal(Reason.TOO_FEW_PLAYERS, needed=MIN_ENTRANTS)
        draw = secrets.SystemRandom().sample(self.entrants, len(self.entrants))
        return self._replace(entrants=tuple(draw)).with_row(stage=Stage.RUNNING.value)

    def end(self, stage: Stage) -> "Tournament":
        return self if self.over else self.with_row(stage=stage.value)

    def cancel(self) -> "Tournament":
        if self.over:
            raise Refusal(Reason.TOURNAMENT_OVER)
        return self.end(Stage.CANCELLED)

    def forget(self, *user_ids: int) -> "Tournament":
        row = self.row
        kept = [FORGOTTEN if entrant.id in user_ids else entrant for entrant in self.entrants]
        if self.stage is Stage.SIGN_UP:
            kept = [entrant for entrant in kept if entrant.id]
        return self._replace(entrants=tuple(kept)).with_row(
            organiser_id=None if row.organiser_id in user_ids else row.organiser_id,
            champion_id=None if row.champion_id in user_ids else row.champion_id,
        )

    def with_matches(self, matches: tuple[BoutRow, ...]) -> "Tournament":
        """Take in the matches as they stand, and end if they say so."""
        updated = self._replace(matches=matches)
        if self.stage is not Stage.RUNNING:
            return updated
        final = updated.bracket()[FINAL]
        if final.decided:
            champion = None if final.winner is None else self.entrants[final.winner].id
            return updated.with_row(stage=Stage.FINISHED.value, champion_id=champion)
        return updated.end(Stage.CANCELLED) if updated.mishap else updated

    def with_row(self, **changes: object) -> "Tournament":
        return self._replace(row=self.row._replace(**changes))  # type: ignore[arg-type]

    def bracket(self) -> dict[int, Bout]:
        """Every bout by number, from the first round on."""
        latest = {match.bout: match for match in self.matches}
        slots = first_round(len(self.entrants))
        through: dict[int, int | None] = dict(enumerate(slots, len(slots)))
        bouts = {}
        for number in sorted(range(FINAL, len(slots)), key=lambda n: -n.bit_length()):
            sides = through.get(2 * number), through.get(2 * number + 1)
            if 2 * number in through and 2 * number + 1 in through:
                bouts[number] = self._bout(number, sides, latest.get(number))
            else:
                bouts[number] = Bout(number, sides, State.WAITING)
            if bouts[number].decided:
                through[number] = bouts[number].winner
        # A title rests on its champion's last win: byes and walkovers alone earn none.
        champion = bouts[FINAL].winner
        wins = [latest[n] for n in sorted(latest) if bouts[n].winner == champion]
        wins = [match for match in wins if match.winner is not None]
        if not any(match.rolled for match in wins) or wins[0].ending == Ending.VOID:
            bouts[FINAL] = bouts[FINAL]._replace(winner=None)
        return bouts

    def _bout(
        self, number: int, sides: tuple[int | None, int | None], match: BoutRow | None
    ) -> Bout:
        if match and match.ending is None:
            return Bout(number, sides, State.LIVE, channel_id=match.channel_id)
        if match and match.ending in (Ending.WON, Ending.VOID, Ending.ABSENT):
            winner = None if match.winner is None else sides[match.winner]
            return Bout(number, sides, State.PLAYED, winner, void=match.ending == Ending.VOID)
        present = [slot for slot in sides if slot is not None and self.entrants[slot].id]
        if len(present) < 2:
            return Bout(number, sides, State.WALKOVER, present[0] if present else None)
        return Bout(number, sides, State.DUE, channel_id=match.channel_id if match else None)

    def check_sign_up(self) -> None:
        if self.stage is not Stage.SIGN_UP:
            raise Refusal(Reason.TOURNAMENT_OVER if self.over else Reason.TOURNAMENT_STARTED)


def first_round(entrants: int) -> list[int | None]:
    """Slots in bracket order. Byes are spread evenly, and no two meet."""
    order = [0]
    while len(order) < entrants:
        order = [side for slot in order for side in (slot, 2 * len(order) - 1 - slot)]
    return [slot if slot < entrants else None for slot in order]
