"""For hosting panels: `python main.py` is `shipbot run`, and it takes the other commands too."""

import sys

from bot.cli import main

main(sys.argv[1:] or ["run"])
