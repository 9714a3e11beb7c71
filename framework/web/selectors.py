"""Shortens a long CSS selector for one page. Each of its alternatives costs a test of every element."""

import re
from collections import defaultdict
from functools import lru_cache

_DIGITS = b"0123456789"
_OF_ONE_ATTRIBUTE = re.compile(r"#[\w-]+|\[(\w+)[*^$~]?=[\w-]+(?: i)?\]").fullmatch
_CLASS = re.compile(r"\.([a-z_][\w-]*)(?![\w\\-])")
_CLASS_PART = re.compile(r"\[class[*^$~]?=([a-z_-]+)(?: i)?\]")
_BRACKETS = re.compile(r"""\\.|\[(?:[^\]'"]|'[^']*'|"[^"]*")*\]""")

Classes = frozenset[str]
Needs = tuple[frozenset[str], tuple[str, ...], tuple[tuple["Needs", ...], ...]]  # names, parts of names, and choices
_NO_NEEDS: Needs = frozenset(), (), ()


def classes_among(attributes: list[str]) -> Classes:
    """Give the names in these class attributes, in lower case and without their digits."""
    return _interned(frozenset(_without_digits(" ".join(set(attributes)).lower()).split()))


def _without_digits(text: str) -> str:
    return text.encode(errors="replace").translate(None, _DIGITS).decode()


@lru_cache(maxsize=2000)
def _interned(classes: Classes) -> Classes:
    """Most pages of a site have the same, which the next cache then knows at once."""
    return classes


@lru_cache(maxsize=20_000)
def shortened(selector: str, classes: Classes) -> str:
    """Give the alternatives that can match where there are only these classes. It is empty if none can."""
    text = _joined(classes)
    possible = [alternative for alternative, needs in _grouped(selector) if _is_met(needs, classes, text)]
    return ", ".join(possible)


@lru_cache(maxsize=2000)
def _grouped(selector: str) -> list[tuple[str, Needs]]:
    """Most elements have no id or role, which one test can tell for all the alternatives that ask for it."""
    others, by_attribute = [], defaultdict[str, list[str]](list)
    for alternative, needs in _alternatives(selector):
        if needs == _NO_NEEDS and (test := _OF_ONE_ATTRIBUTE(alternative)):
            by_attribute[test[1] or "id"].append(alternative)
        else:
            others.append((alternative, needs))
    groups = (f"[{name}]:is({', '.join(tests)})" if tests[1:] else tests[0] for name, tests in by_attribute.items())
    return [*others, *((group, _NO_NEEDS) for group in groups)]


@lru_cache(maxsize=1)
def _joined(classes: Classes) -> str:
    return " ".join(classes)


def _is_met(needs: Needs, classes: Classes, text: str) -> bool:
    names, parts, choices = needs
    return (
        names <= classes
        and all(part in text for part in parts)
        and all(any(_is_met(each, classes, text) for each in choice) for choice in choices)
    )


@lru_cache(maxsize=2000)
def _alternatives(selector: str) -> list[tuple[str, Needs]]:
    if "/*" in selector:  # a comment could hold anything
        return [(selector, _NO_NEEDS)]
    found = []
    masked = _BRACKETS.sub(lambda attribute: "_" * len(attribute[0]), selector)
    depth = start = opened = 0
    outside, choices = "", list[tuple[Needs, ...]]()
    for place, sign in enumerate(f"{masked},"):
        if sign == "(" and (depth := depth + 1) == 1:
            opened = place
        elif sign == ")" and (depth := depth - 1) == 0:
            if outside.endswith((":is", ":has")):
                choices.append(tuple(needs for _, needs in _alternatives(selector[opened + 1 : place])))
            outside += " "
        elif sign == "," and not depth:
            outside = "" if "\\" in outside or not outside.isascii() else outside  # those are not worth reading
            names = map(_without_digits, _CLASS.findall(_BRACKETS.sub(" ", outside).lower()))
            parts = (part[1] for test in _BRACKETS.findall(outside.lower()) if (part := _CLASS_PART.fullmatch(test)))
            needs = frozenset(names), tuple(parts), tuple(choices)
            found.append((selector[start:place].strip(), needs))
            start, outside, choices = place + 1, "", []
        elif not depth:
            outside += selector[place]
    return found
