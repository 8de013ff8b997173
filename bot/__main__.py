"""`python -m bot` is `shipbot`."""

from bot.cli import main

main()
