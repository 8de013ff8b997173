"""The words for each refusal: what is wrong, and what to do about it."""

from bot.i18n import N_, _
from bot.rules import Reason, Refusal

WORDS = {
    Reason.MATCH_OVER: N_("This match is over."),
    Reason.NOT_YOUR_TURN: N_("It is not your turn yet. The board says whose it is."),
    Reason.ALREADY_OUT: N_("You are out of this match, and the others are playing on."),
    Reason.NO_CARGO: N_("You have no cargo yet. Roll a 6, a 5 and a 4 first."),
    Reason.CANNOT_HOLD: N_("Only the house rule lets you reroll one cargo die alone."),
    Reason.WRONG_DICE: N_("Those are not the dice that this turn had left to roll."),
    Reason.OUTDATED: N_("The match has moved on since you saw that button."),
    Reason.HINTS_OFF: N_("Hints are off in this match. An admin can allow them with `/shipadmin`."),
    Reason.LENGTH_OUT_OF_RANGE: N_(
        "In this format the length must be between {low} and {high}, not {length}."
    ),
    Reason.SINGLE_HAS_NO_LENGTH: N_("A single round takes no length."),
    Reason.LENGTH_NEEDS_FORMAT: N_("A length needs a `format` too, to say what it counts."),
    Reason.SPECTATOR: N_("You are not playing at this table, but you can have a game of your own."),
    Reason.TABLE_CLOSED: N_("This table is closed."),
    Reason.TABLE_FULL: N_("All {most} places are taken."),
    Reason.CROWDED: N_("All {most} places are taken. With `/allhands`, everyone can play at once."),
    Reason.ALREADY_SEATED: N_("You are already in."),
    Reason.ALREADY_STARTED: N_("This match has already started."),
    Reason.NOT_HOST: N_("Only the host, {host}, can do that."),
    Reason.WAIT_FOR_HOST: N_("Only the host, {host}, can start just now. You can too {when}."),
    Reason.TOO_FEW_PLAYERS: N_("It takes at least {needed} players to start."),
    Reason.NOT_ALONE: N_("Someone has joined you, so the computer sits this one out."),
    Reason.CHANNEL_BUSY: N_("This channel already has a table. Type `/ship` to find it."),
    Reason.PLAYING_COMPUTER: N_(
        "You already have a match against the computer here. Finish or forfeit it first."
    ),
    Reason.NOT_INVITED: N_("Only the member who was challenged can answer."),
    Reason.CHANNEL_TAKEN: N_(
        "Another table has taken this channel, and I cannot open a thread here. "
        "Accept again when that table is done."
    ),
    Reason.CHALLENGE_SELF: N_("You cannot challenge yourself. Challenge me to play the computer."),
    Reason.CHALLENGE_BOT: N_("Other bots do not play. Challenge me to play the computer."),
    Reason.REFUSES_CHALLENGES: N_("{member} does not take challenges."),
    Reason.OPPONENT_CANNOT_SEE: N_("{member} cannot see this channel, so they could not answer."),
    Reason.COMPUTER_ONLY: N_(
        "Only you can see my messages here, so you can only play the computer."
    ),
    Reason.NO_REMATCH: N_("Your opponents are gone, but you can open a new table."),
    Reason.SLOW_WITH_RIVAL: N_("You and {member} already have a slow match or challenge here."),
    Reason.TOO_MANY_SLOW: N_(
        "You have {most} slow matches and offers here, which is the most. Finish or withdraw one."
    ),
    Reason.IMPOSSIBLE_CARGO: N_("A cargo of {cargo} is impossible: two dice make 2 to 12."),
    Reason.IMPOSSIBLE_ROLLS: N_("There is a choice only with 1 or 2 rolls left, not {rolls}."),
    Reason.IMPOSSIBLE_FACING: N_("Facing {facing} is impossible: a turn scores 0, or 2 to 12."),
    Reason.IMPOSSIBLE_ROUND: N_(
        "Round {round} is impossible in a match of this format and length."
    ),
    Reason.NEEDS_FORMAT: N_(
        "Scores, rounds and a length need a `format` with several rounds. "
        "For total cargo, give the `round` too."
    ),
    Reason.NEEDS_HIGH_DIE: N_(
        "Under the house rule, give the `high_die` too. "
        "For a cargo of {cargo} it is one of: {faces}."
    ),
    Reason.NEEDS_ROUND: N_("Those scores are impossible in round 1. Give the `round` too."),
    Reason.IMPOSSIBLE_SCORE: N_(
        "`{name}` of {score} is impossible: before this round it can be 0 to {most}, "
        "and no sum of cargo is 1."
    ),
    Reason.IMPOSSIBLE_WINS: N_(
        "`mine` and `theirs` add up to {wins}: too many before round {round}."
    ),
    Reason.IMPOSSIBLE_HOLD: N_("For a cargo of {cargo}, the high die must be one of: {faces}."),
    Reason.SLOW_DOWN: N_("Easy, sailor: that was a lot at once. Try again {when}."),
    Reason.RESTARTING: N_("I am restarting, and every match is saved. Try again in a moment."),
    Reason.CUT_SHORT: N_("I could not finish that. Press the button again in a moment."),
    Reason.UNKNOWN_CONTROL: N_(
        "I do not know that one. Reload Discord, then try the command again."
    ),
    Reason.WRONG_CHANNEL: N_("This server plays in {channels}."),
    Reason.SERVER_ONLY: N_("That only works in a server that has added the bot."),
    Reason.BOT_NOT_ADDED: N_(
        "This server has my commands but not my bot, which this needs. "
        "An admin can [add the bot]({link})."
    ),
    Reason.NOT_IN_THREAD: N_(
        "I am not in this private thread, so I can only reply here. Mention me to add me."
    ),
    Reason.NO_THREADS_HERE: N_("Threads can only be opened in a text or announcement channel."),
    Reason.NOT_ADMIN: N_("That needs the Manage Server permission."),
    Reason.BARRED: N_("An admin has barred you from play in this server."),
    Reason.NO_SLOW_MATCH: N_("I found no slow match or challenge."),
    Reason.MISSING_PERMISSION: N_("That needs a permission which is missing here: {permissions}."),
    Reason.UNKNOWN_MATCH: N_("This server has no finished match with that id."),
    Reason.NO_TABLE: N_("This channel has no table at the moment."),
    Reason.FINISHED_FIRST: N_(
        "The match finished first, so its result stands. **Void a match** takes that away."
    ),
    Reason.ALREADY_CLOSED: N_("That table had already closed, with no result."),
    Reason.ALREADY_VOID: N_("That match is already void."),
    Reason.VOYAGE_VOID: N_("An admin voided this voyage, so it cannot be shared."),
    Reason.ROUND_CLOSED: N_("This round has closed. Anyone can call another with `/allhands`."),
    Reason.IN_ROLL_OFF: N_("Only the tied leaders play this roll-off. A new round can follow it."),
    Reason.ROUND_GONE: N_("I have no record of that round. Call another with `/allhands`."),
    Reason.CANNOT_CLOSE: N_("Only whoever called this round, or an admin, can close it early."),
    Reason.ALREADY_SHARED: N_("You have already shared this voyage."),
    Reason.ALREADY_SAILED: N_(
        "You had today's one try before you were forgotten. The next voyage opens {when}."
    ),
    Reason.ALREADY_ENTERED: N_("You had your one try in this round before you were forgotten."),
    Reason.UNKNOWN_ZONE: N_(
        "I do not know that time zone. Try your country, its capital, or an offset such as `UTC+2`."
    ),
    Reason.SEVERAL_ZONES: N_(
        "I am not sure which time zone you mean. Type it again, and pick from the list."
    ),
    Reason.NIGHT_NEEDS_BOT: N_("Game night needs my bot in this server. [Add the bot]({link})."),
    Reason.NIGHT_CANNOT_POST: N_("Game night needs {permissions} for me in {channel}."),
    Reason.NIGHT_NOT_ALLOWED: N_("Game night needs {channel} among the allowed channels."),
    Reason.CANNOT_PING: N_("I cannot ping {role} until its settings let anyone mention it."),
    Reason.PINGS_EVERYONE: N_("I never ping everyone. Pick another role."),
    Reason.POST_NEEDS_BOT: N_("The daily post needs my bot in this server. [Add the bot]({link})."),
    Reason.CANNOT_POST: N_("The daily post needs {permissions} for me in {channel}."),
    Reason.NOT_ALLOWED_THERE: N_("The daily post needs {channel} among the allowed channels."),
    Reason.ROLE_GONE: N_("The champion's role has been deleted. Pick another."),
    Reason.ROLE_MANAGED: N_("Discord or an app decides who has that role. Pick another."),
    Reason.ROLE_GRANTS: N_(
        "A champion cannot get {role}, as it has permissions that not everyone has."
    ),
    Reason.ROLE_OPENS: N_("A champion cannot get {role}, as {channel} gives it permissions."),
    Reason.ROLE_NOT_YOURS: N_("To choose {role}, you need **Manage Roles** and a role above it."),
    Reason.ROLE_NEEDS_PERMISSION: N_(
        "The champion's role needs **Manage Roles** for me. [Grant it]({link})."
    ),
    Reason.ROLE_ABOVE_BOT: N_("I can give {role} once you move my own role above it."),
    Reason.ROLE_REFUSED: N_(
        "Discord refused to pass on the champion's role. If this server requires two-factor "
        "authentication of its moderators, my host needs it too."
    ),
    Reason.TOURNAMENT_RUNNING: N_("This channel already has a tournament: {link}"),
    Reason.TOURNAMENT_OVER: N_("This tournament is over. Type `/tournament` to hold another."),
    Reason.TOURNAMENT_STARTED: N_("The tournament has started, so the sign-up is closed."),
    Reason.NOT_SIGNED_UP: N_("You have not signed up."),
    Reason.WAIT_FOR_ORGANISER: N_(
        "Only the organiser or an admin can start just now. You can too {when}."
    ),
    Reason.STARTS_BY_ITSELF: N_(
        "It starts by itself {when}. Only the organiser or an admin can start it sooner."
    ),
    Reason.UNREADABLE_START: N_(
        "I could not read `starts_in`. Try `45m`, `3d`, `20:30`, `8pm` or `fri 20:00`."
    ),
    Reason.START_OUT_OF_RANGE: N_("The start must be between a minute and a week from now."),
    Reason.START_NEEDS_ZONE: N_(
        "A time of day needs the server's time zone, which an admin can set in `/shipadmin`."
    ),
    Reason.MOVE_TOO_SOON: N_(
        "A new start must be at least {minutes} minutes away, so that I can ping the players."
    ),
    Reason.NOT_ORGANISER: N_("Only the organiser or an admin can do that."),
}
# How a user id or a time in seconds is shown, by the name of its placeholder.
MARKUP = {"host": "<@{}>", "member": "<@{}>", "when": "<t:{}:R>"}


def explain(refusal: Refusal) -> str:
    """Say what a refusal means, in the current language."""
    details = {
        name: MARKUP.get(name, "{}").format(value) if isinstance(value, int) else value
        for name, value in refusal.details.items()
    }
    return _(WORDS[refusal.reason]).format(**details)
