"""`shipbot`, but an idle table rests within seconds, as no life in the soak lasts five minutes."""

from bot.cli import main
from bot.client import DEFAULT_TIME_LIMITS

REST_SECONDS = 2

if __name__ == "__main__":
    object.__setattr__(DEFAULT_TIME_LIMITS, "rest", REST_SECONDS)
    main()
