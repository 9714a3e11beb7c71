"""Numbers as people write them. One that can be read in two ways is refused, not guessed."""

import re
from decimal import Decimal
from typing import Literal

_NUMBER = re.compile(r"(?:(?<!\w)[.,])?\d+(?:[.,]\d+|[ '’]\d{3}(?!\d))*")
_OUT_OF = re.compile(
    r"(?i)(?<=\d)(?: ?[^\W\d]* (?:out of|of|von|sur|de|su|из) | ?/ ?)(?:5|10|20|100)(?:[.,]0)?(?!\d|[.,/]\d)"
)
_SCALED = re.compile(
    r"(?i)(?:[kmb]|bn)\b| ?(?:[½¼¾⅓⅔万萬千億亿만천억]|(?:k|(?-i:[MB])|bn|ml?n|mil|mio|mrd|mld|tsd|tys)\b"
    r"|thousand|tausend|[mb]il[lhij]+[aoóõi]|milione|lakh|crore|тыс|млн|млрд)"
)
_AS_IN_ACCOUNTS = re.compile(r"\D{0,4}\(\D{0,4}[\d.,]*[.,]\d\d\D{0,4}\)|\D*[\d.,]*\d[-−]\D{0,4}")  # may be negative
_NEGATIVE = re.compile(r"(?<![\w-])[-−–‑‒](?:(?:[A-Za-z]{0,3}[^\w\s]|[A-Za-z]{2,3}) ?)?$")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:_\d{3})+|[1-9]\d?(?:_\d\d)+_\d{3}")  # the second is India's


def read_number(text: str, decimal: Literal[".", ","] | None = None) -> Decimal | None:
    """Give the number in a text such as "4,5", "1,299.00" or "€12", or None if it has none.

    It raises `ValueError` for two numbers, for a scale as in "12k", and for "1,299" unless the `decimal` sign is given.
    """
    text = _OUT_OF.sub("", " ".join(text.split()))
    found = list(_NUMBER.finditer(text))
    if not found:
        return None
    if len(found) > 1 or _SCALED.match(text, found[0].end()) or _AS_IN_ACCOUNTS.fullmatch(text):
        raise ValueError(f"{text[:60]!r} is not one plain number")
    readings = {value for sign in decimal or ".," if (value := _with_decimal_sign(found[0][0], sign)) is not None}
    if len(readings) != 1:
        problem = (
            "can be read in two ways, unless `decimal` names its sign"
            if readings
            else "has its points and commas in odd places"
        )
        raise ValueError(f"{text[:60]!r} {problem}")
    return -readings.pop() if _NEGATIVE.search(text[: found[0].start()]) else readings.pop()


def _with_decimal_sign(written: str, sign: str) -> Decimal | None:
    whole, _, fraction = written.partition(sign)
    marks = set(re.findall(r"\D", whole))
    groups = re.sub(r"\D", "_", whole)
    if (fraction and not fraction.isdecimal()) or len(marks) > 1 or (marks and not _THOUSANDS.fullmatch(groups)):
        return None
    return Decimal(f"{groups.replace('_', '') or 0}.{fraction or 0}")
