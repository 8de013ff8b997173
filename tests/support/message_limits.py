"""Discord's limits on a message, which every test on SimCord holds all its requests to."""

from bot.demo import text_of, walk
from cogs.ui.components import size


def check_requests(env):
    """Return how many messages were sent or edited."""
    bodies = (request.json for request in env.http_requests if isinstance(request.json, dict))
    messages = [each for body in bodies if (each := body.get("data", body)).get("components")]
    for message in messages:
        check(message)
    return len(messages)


def check(message):
    parts, words = list(walk(message["components"])), text_of(message["components"])
    assert size(message.get("content") or "") <= 2000
    assert len(parts) <= 40
    assert size(words) <= 4000
    assert len(words.encode()) <= 10_000
    ids = [part["custom_id"] for part in parts if "custom_id" in part]
    assert len(ids) == len(set(ids))
    assert all(len(id) <= 100 for id in ids)
    for part in parts:
        assert size(part.get("label", "")) <= 80
        assert size(part.get("placeholder") or "") <= 150
        assert len(part.get("options", ())) <= 25
        for option in part.get("options", ()):
            assert size(option["label"]) <= 100
            assert "…" not in option.get("description", "")
