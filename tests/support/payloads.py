"""The least of Discord's JSON that discord.py accepts."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import discord

from tests.support.clock import SERIALS

Json = dict[str, Any]

BOT_ID = 1_000_000_000_000_000_001
EPHEMERAL, LAYOUT = 1 << 6, 1 << 15
JOINED = "2026-01-01T00:00:00+00:00"
EVERYTHING = discord.Permissions.all().value & ~discord.Permissions(administrator=True).value


class Place(NamedTuple):
    """A channel, and how the app got there."""

    guild_id: int | None
    channel_id: int
    guest: bool = False  # through a user install
    permissions: int = EVERYTHING  # the member's
    context: int = 0
    locale: str = "en-US"
    guild_locale: str = "en-US"  # any other makes a server without the bot a Community
    kind: discord.ChannelType = discord.ChannelType.text  # in a server
    parent_id: int | None = None  # of a thread
    name: str = "games"

    @property
    def private(self) -> bool:
        return self.kind is discord.ChannelType.private_thread


@dataclass(slots=True)
class ChannelState:
    """What can change about a channel or a thread."""

    denied: int = 0  # to the bot, by an overwrite
    owner: int = 1
    archived: bool = False
    locked: bool = False


@dataclass(slots=True)
class Message:
    id: int
    place: Place
    components: list[Json] = field(default_factory=list)
    flags: int = 0
    pings: list[int] = field(default_factory=list)
    installer: int | None = None  # whose own install posted it
    content: str = ""
    author: int = BOT_ID

    @property
    def own(self) -> bool:
        return self.author == BOT_ID

    @property
    def private(self) -> bool:
        return bool(self.flags & EPHEMERAL)


def user(id: int) -> Json:
    return {
        "id": str(id),
        "username": f"sailor{id % SERIALS}",
        "discriminator": "0",
        "avatar": None,
        "bot": id == BOT_ID,
    }


def member(id: int, permissions: int = EVERYTHING) -> Json:
    return {
        "user": user(id),
        "roles": [],
        "joined_at": JOINED,
        "flags": 0,
        "permissions": str(permissions),
    }


def application() -> Json:
    """With both kinds of install on. Delete "1" from their settings to turn User Install off."""
    for_servers = {"scopes": ["applications.commands", "bot"], "permissions": str(EVERYTHING)}
    for_users = {"scopes": ["applications.commands"], "permissions": "0"}
    return {
        "id": str(BOT_ID),
        "name": "Ship",
        "icon": None,
        "description": "",
        "bot_public": True,
        "bot_require_code_grant": False,
        "verify_key": "",
        "owner": user(1),
        "integration_types_config": {
            "0": {"oauth2_install_params": for_servers},
            "1": {"oauth2_install_params": for_users},
        },
    }


def channel(place: Place, state: ChannelState | None = None) -> Json:
    state = state or ChannelState()
    if place.guild_id is None:
        kind = 1 if place.context == 1 else 3
        return {"id": str(place.channel_id), "type": kind, "recipients": [], "owner_id": "1"}
    common = {
        "id": str(place.channel_id),
        "guild_id": str(place.guild_id),
        "type": place.kind.value,
        "name": place.name,
    }
    if place.parent_id is None:
        overwrite = {"id": str(BOT_ID), "type": 1, "allow": "0", "deny": str(state.denied)}
        overwrites = [overwrite] if state.denied else []
        return common | {"position": 0, "permission_overwrites": overwrites}
    metadata = {
        "archived": state.archived,
        "locked": state.locked,
        "auto_archive_duration": 60,
        "archive_timestamp": JOINED,
    }
    return common | {
        "parent_id": str(place.parent_id),
        "owner_id": str(state.owner),
        "message_count": 0,
        "member_count": 1,
        "thread_metadata": metadata,
    }


def unavailable(guild_id: int) -> Json:
    return {"id": str(guild_id), "unavailable": True}


def guild(id: int, channels: Collection[Json], roles: Collection[int] = ()) -> Json:
    everyone = {"id": str(id), "name": "@everyone", "permissions": str(EVERYTHING)}
    return {
        "id": str(id),
        "name": "Harbour",
        "unavailable": False,
        "roles": [everyone, *({"id": str(role), "name": "Crew"} for role in roles)],
        "members": [member(BOT_ID)],
        "member_count": 1,
        "channels": [each for each in channels if "thread_metadata" not in each],
        "threads": [each for each in channels if "thread_metadata" in each],
    }


def message(stored: Message) -> Json:
    return {
        "id": str(stored.id),
        "channel_id": str(stored.place.channel_id),
        "author": user(stored.author),
        "content": stored.content,
        "timestamp": JOINED,
        "edited_timestamp": None,
        "tts": False,
        "mention_everyone": False,
        "mentions": [],
        "mention_roles": [],
        "attachments": [],
        "embeds": [],
        "pinned": False,
        "type": 0,
        "flags": stored.flags,
        "components": stored.components,
    }


def interaction(
    id: int, user_id: int, installer: int | None, place: Place, data: Json, source: Message | None
) -> Json:
    payload = {
        "id": str(id),
        "application_id": str(BOT_ID),
        "type": 5 if "components" in data else 3 if source else 2,
        "token": f"t{id}",
        "version": 1,
        "data": data,
        "locale": place.locale,
        "context": place.context,
        "attachment_size_limit": 10 << 20,
        "authorizing_integration_owners": {"1": str(installer)}
        if place.guest
        else {"0": str(place.guild_id or 0)},
    }
    if source:
        payload["message"] = message(source)
    if place.guild_id is None:
        return payload | {"user": user(user_id)}
    in_guild = {"guild_id": str(place.guild_id), "guild_locale": place.guild_locale}
    features = [] if place.guild_locale == "en-US" else ["COMMUNITY"]
    payload["guild"] = {"id": str(place.guild_id), "features": features}
    return payload | in_guild | {"member": member(user_id, place.permissions)}


def command(name: str, place: Place, options: Json) -> Json:
    data: Json = {"id": "1", "name": name, "type": 1, "options": []}
    resolved: Json = {"users": {}, "members": {}}
    data["resolved"] = resolved
    for option, value in options.items():
        kind = {str: 3, int: 4, bool: 5}[type(value)]
        if option in ("opponent", "member", "versus"):
            resolved["users"][str(value)] = user(value)
            if place.guild_id:
                resolved["members"][str(value)] = member(value)
            kind, value = 6, str(value)
        data["options"].append({"name": option, "type": kind, "value": value})
    return data
