"""Names that stand for many people. They are counted and marked, and never called the leader."""

import re
from functools import cache

from ..web.languages import any_word

MANY_PEOPLE = "Many people"  # starts the pseudonym of such a name


@cache
def _shared_names() -> re.Pattern[str]:
    return re.compile(rf"{any_word('guest', 'nobody')}|{MANY_PEOPLE} \w+")


def is_many_people(name: str) -> bool:
    """Tell whether a name is one such as "Anonymous"."""
    return bool(_shared_names().fullmatch(name))
