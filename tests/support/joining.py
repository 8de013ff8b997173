"""SimCord adds the bot to a server only as it makes one."""

from simcord import Env, GuildHandle
from simcord.backend import serializers


def add_bot_again(env: Env, guild: GuildHandle) -> None:
    backend = env.backend
    backend.emit("GUILD_DELETE", {"id": str(guild.id)})
    stored = backend.guilds[guild.id]
    stored.members[backend.bot_user.id].joined_at = backend.now_iso()
    joined = serializers.guild_create_payload(backend, stored)
    backend.emit("GUILD_CREATE", {key: joined[key] for key in joined if key != "unavailable"})
