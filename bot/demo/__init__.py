"""The real bot on SimCord's model of Discord, with no token and a throwaway database."""

from bot.demo.page import serve
from bot.demo.reading import labels_of, text_of, walk, words_of
from bot.demo.server import DemoServer, artwork, demo_server
from bot.demo.text import transcript

__all__ = [
    "DemoServer",
    "artwork",
    "demo_server",
    "labels_of",
    "serve",
    "text_of",
    "transcript",
    "walk",
    "words_of",
]
