"""Turns a site file's selectors or regex into an extractor."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import datetime
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from ..messages.errors import SettingError, suggest
from ..web.dates import read_dates
from ..web.numbers import read_number
from ..web.page import Page
from ..web.text import clean_text, without_markup
from .extractor import Extractor, Hit, Note

if TYPE_CHECKING:
    from turbohtml import Node

_FIELDS = ("key", "id", "group", "date", "value")
_XPATH = re.compile(r"xpath:|\.?\.?/|[@(]|\.$|(?:string|normalize-space|concat|substring[\w-]*|text)\(")
_CSS_VALUE = re.compile(r"(.*?)(?:::text|::attr\(([^)]+)\)|\s*@([\w:-]+))?", re.DOTALL)

Found = dict[str, str]  # by field
Select = Callable[["Node"], "list[Node | str]"]


class Rule(Struct, frozen=True, kw_only=True):
    """A rule is an extractor written as data: selectors, or a regex over the page's source."""

    item: str | None = None
    regex: str | None = None
    key: str | None = None
    id: str | None = None
    group: str | None = None
    date: str | None = None
    date_format: str | None = None
    value: str | None = None
    decimal: Literal[".", ","] | None = None
    ids_restart: bool = False
    description: str = ""


def rule_extractor(name: str, rule: Rule) -> Extractor:
    where = f"extractors.{name}"
    if rule.date_format and "%" not in rule.date_format:
        raise SettingError(f"{where}.date_format", "write it with strptime's codes, such as %d/%m/%Y.")
    if rule.regex is not None:
        find = _regex_finder(rule, rule.regex, where)
    elif rule.item or rule.key:
        find = _selector_finder(rule, where)
    else:
        raise SettingError(where, "give 'item' or 'key' as a selector, or give 'regex'.")
    check_paths = _path_checker(rule, where)

    def extract(page: Page) -> Iterator[Hit | Note]:
        items = list(find(page))
        matches = [found for found in items if found.get("key", "").strip()]
        if items and rule.item and not matches:
            yield Note(f"item = '{rule.item}' matches, but key = '{rule.key}' finds no text in any match.")
        if len(matches) > 1:
            yield from check_paths(page)
        for field in _FIELDS[1:]:
            if matches and getattr(rule, field) and not any(found.get(field, "").strip() for found in matches):
                yield Note(f"{field} = '{getattr(rule, field)}' finds no text in any match.")
        written_dates = [found.get("date", "") for found in matches]
        if rule.date_format:
            dates = [_formatted_date(text, rule.date_format) for text in written_dates]
            if any(text.strip() and not date for text, date in zip(written_dates, dates, strict=True)):
                yield Note(f"Some dates do not fit date_format = '{rule.date_format}'. Those matches count, undated.")
        else:
            dates = read_dates(written_dates)
        unnumbered = Counter[str]()
        for found, date in zip(matches, dates, strict=True):
            identity = found.get("id", "").strip() or None
            if rule.id and not identity:
                content = clean_text(found.get("content", found["key"]))
                unnumbered[content] += 1
                identity = f"{page.thread} {unnumbered[content]} {content}"
            elif identity and rule.ids_restart:
                identity = f"{page.thread} {identity}"
            try:
                value = read_number(found.get("value", ""), rule.decimal) if rule.value or rule.regex else None
            except ValueError as error:
                value = None
                yield Note(f"{error}, so that match counts without its value", is_fault=True)
            yield Hit(found["key"], identity, found.get("group", ""), date, anchor=found.get("anchor"), value=value)

    return Extractor(name, extract, rule.description, unit="matches")


def _path_checker(rule: Rule, where: str) -> Callable[[Page], Iterator[Note]]:
    """An XPath that starts with // may be meant for the page's heading, but not if most items hold what it finds."""
    paths = {field: (getattr(rule, field) or "").strip().removeprefix("xpath:") for field in _FIELDS}
    within = {field: _xpath(f".{path}") for field, path in paths.items() if path.startswith("//")}
    if not (rule.item and within):
        return lambda page: iter(())
    select_items = _selector(rule.item, f"{where}.item")

    def check(page: Page) -> Iterator[Note]:
        items = select_items(page.dom)
        for field, select in within.items():
            if sum(not isinstance(item, str) and bool(select(item)) for item in items) * 2 > len(items):
                path = paths[field]
                yield Note(f"{field} = '{path}' searches the whole page. To search within each item, write '.{path}'.")
                return

    return check


def _formatted_date(text: str, date_format: str) -> str | None:
    try:
        return datetime.strptime(clean_text(text), date_format).date().isoformat()
    except ValueError:
        return None


def _regex_finder(rule: Rule, source: str, where: str) -> Callable[[Page], Iterator[Found]]:
    if rule.item:
        raise SettingError(where, "give 'item' or 'regex', not both.")
    try:
        # Ruby, PHP and JavaScript spell a named group without the P.
        pattern = re.compile(re.sub(r"(?<!\\)\(\?<(?=\w)", "(?P<", source))
    except (re.error, OverflowError, RecursionError) as error:
        raise SettingError(f"{where}.regex", f"this is not a valid regex: {error}.") from None
    known: dict[str, int] = {str(number): number for number in range(pattern.groups + 1)}
    known |= pattern.groupindex
    groups = {}
    for field in _FIELDS:
        group = getattr(rule, field) or field
        if group in known:
            groups[field] = known[group]
        elif getattr(rule, field):
            raise SettingError(f"{where}.{field}", f"the regex has no group '{group}'. {suggest(group, known)}")
    spare = [number for number in range(1, pattern.groups + 1) if number not in groups.values()]

    def find(page: Page) -> Iterator[Found]:
        for match in pattern.finditer(page.html):
            found = {field: match[group] or "" for field, group in groups.items()}
            if "key" not in found:
                found["key"] = next(filter(None, map(match.group, spare)), "") if spare else match[0]
            yield {field: without_markup(text) for field, text in found.items()}

    return find


def _selector_finder(rule: Rule, where: str) -> Callable[[Page], Iterator[Found]]:
    from turbohtml import Element

    items = _selector(rule.item or rule.key or "", f"{where}.{'item' if rule.item else 'key'}")
    fields = {
        field: _selector(getattr(rule, field), f"{where}.{field}")
        for field in _FIELDS
        if getattr(rule, field) and (rule.item or field != "key")
    }

    def find(page: Page) -> Iterator[Found]:
        matches = items(page.dom)
        nodes = {item for item in matches if not isinstance(item, str)}
        for item in matches:
            if isinstance(item, str):
                yield {"key": item}
                continue
            found = {field: _own_text(select(item), item, nodes, field == "value") for field, select in fields.items()}
            if "key" not in found:
                found["key"] = item.text
            if rule.id and not found["id"]:
                found["content"] = item.text
            if isinstance(item, Element) and (anchor := item.attr("id")):
                found["anchor"] = anchor
            yield found

    return find


def _own_text(values: list[Node | str], item: Node, items: set[Node], is_number: bool) -> str:
    """The first value that does not belong to a reply nested in `item`. One in an enclosing item is wanted."""
    for value in values:
        if isinstance(value, str):
            return value
        holders = [above for above in value.ancestors if above in items]
        if item not in holders[1:]:
            # Cents that are raised or small must not run into the number.
            has_cents = is_number and not re.search(r"\d[.,]\d", value.text)
            return "|".join(value.strings) if has_cents else value.text
    return ""


def _selector(source: str, where: str) -> Select:
    import turbohtml

    source = source.strip()
    is_xpath = _XPATH.match(source)
    try:
        select = _xpath(source.removeprefix("xpath:")) if is_xpath else _css(source.removeprefix("css:"))
        select(turbohtml.parse(""))
    except (ValueError, TypeError, NotImplementedError) as error:
        language = "XPath" if is_xpath else "a CSS selector"
        raise SettingError(where, f"'{source}' is not valid as {language}: {error}.") from None
    return select


def _xpath(source: str) -> Select:
    from turbohtml import XPath

    path = XPath(source)

    def select(node: Node) -> list[Node | str]:
        result = path(node)
        if isinstance(result, list):
            return result
        return [str(result).removesuffix(".0") if isinstance(result, float) else str(result)]

    return select


def _css(source: str) -> Select:
    from turbohtml import Element

    parts = _CSS_VALUE.fullmatch(source)
    assert parts
    selector, attribute = parts[1], parts[2] or parts[3]

    def select(node: Node) -> list[Node | str]:
        elements = node.select(selector) if selector else [node] if isinstance(node, Element) else []
        return [element.attr(attribute) or "" if attribute else element for element in elements]

    return select
