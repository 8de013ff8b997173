"""A list of subscribers to call when something happens."""

from collections.abc import Callable
from typing import Generic, ParamSpec, TypeVar

P = ParamSpec("P")
R = TypeVar("R")


class Signal(Generic[P, R]):
    """Call it to call every subscriber, in order. It returns what they return."""

    def __init__(self) -> None:
        self._subscribers: list[Callable[P, R]] = []

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> list[R]:
        return [subscriber(*args, **kwargs) for subscriber in self._subscribers]

    def subscribe(self, subscriber: Callable[P, R]) -> None:
        self._subscribers.append(subscriber)
