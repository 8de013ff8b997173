"""For hosting panels: `python main.py` is `shipbot run`, and it takes the other commands too."""

import sys

# A panel runs this file even when the install has failed, so every Python must be able to read it.
if sys.version_info < (3, 11):  # noqa: UP036
    found = sys.version.split()[0]
    sys.exit("This is Python " + found + ", and the bot needs 3.11 to 3.14. Choose one of those.")

try:
    from bot.cli import main

    main(sys.argv[1:] or ["run"])
except ModuleNotFoundError as error:
    sys.exit(str(error) + ". Upload the whole repository, and run: pip install -r requirements.txt")
