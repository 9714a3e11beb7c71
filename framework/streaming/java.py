"""Numbers and strings as Java reads and prints them, where Python differs."""

import math
import re
from decimal import Decimal

LONG_RANGE = range(-(2**63), 2**63)

_LONG = re.compile("[+-]?(?:(?![\U00010000-\U0010ffff])\\d)+")
_DOUBLE = re.compile(
    r"""([+-]? (?: NaN | Infinity ))
      | ([+-]? (?: \d+\.?\d* | \.\d+ ) (?: [eE][+-]?\d+ )?) [dDfF]?
      | ([+-]? 0[xX] (?: [\da-fA-F]+\.?[\da-fA-F]* | \.[\da-fA-F]+ ) [pP][+-]?\d+) [dDfF]?""",
    re.VERBOSE | re.ASCII,
)
_PADDING = bytes(range(0x21))
_ENCODED_SURROGATE = re.compile(rb"\xed[\xa0-\xbf][\x80-\xbf]?")


def decode(raw: bytes) -> str:
    try:
        return raw.decode()
    except UnicodeDecodeError:
        # Java replaces an encoded surrogate as a whole, and Python byte by byte.
        return _ENCODED_SURROGATE.sub(b"\xff", raw).decode(errors="replace")


def valid_utf8(raw: bytes) -> bytes:
    """What is left of `raw` after a trip through a Java string."""
    if raw.isascii():
        return raw
    try:
        raw.decode()
    except UnicodeDecodeError:
        return decode(raw).encode()
    return raw


def parse_long(raw: bytes) -> int:
    if len(raw) < 19 and raw.isdigit():
        return int(raw)
    text = decode(raw)
    if not _LONG.fullmatch(text) or len(text) > 4000 or int(text) not in LONG_RANGE:
        raise ValueError(f"{text!r:.60} is not a 64-bit whole number in plain digits")
    return int(text)


def parse_double(raw: bytes) -> float:
    found = _DOUBLE.fullmatch(decode(raw.strip(_PADDING)))
    if not found:
        raise ValueError(f"{decode(raw)!r:.60} is not a number as Java reads one")
    try:
        return float.fromhex(found[3]) if found[3] else float(found[1] or found[2])
    except OverflowError:
        return -math.inf if found[3].startswith("-") else math.inf


def format_double(number: float) -> str:
    if not math.isfinite(number):
        return "NaN" if math.isnan(number) else "Infinity" if number > 0 else "-Infinity"
    if number == 0 or 1e-3 <= abs(number) < 1e7:
        return repr(number)
    if abs(number) == 5e-324:  # Java prints two digits at least, and takes the nearest pair
        return "4.9E-324" if number > 0 else "-4.9E-324"
    digits, _, exponent = f"{Decimal(repr(number)).normalize():E}".partition("E")
    return f"{digits if '.' in digits else digits + '.0'}E{int(exponent)}"
