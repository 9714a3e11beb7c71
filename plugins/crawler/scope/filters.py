"""HTTrack's `+` and `-` rules."""

import re
from urllib.parse import unquote

from crawl_and_count import SettingError

_TOKEN = re.compile(r"\*\[((?:\\.|[^\]])*)\]|\*\(?|[^*]+")
_NAMED_RUNS = {None: ".*", "file": "[^/?]*", "name": "[^/?]*", "path": "[^?]*", "": "$"}
_CHARACTERS = re.compile(r"(?:\\(.)|([^,])(?:-([^,]))?)(?:,|$)")


class Filter:
    def __init__(self, text: str) -> None:
        self.text = text
        if text[:1] not in ("+", "-") or len(text) < 2:
            raise SettingError("filters", f"'{text}' must be + or - and then a pattern, such as -*/tag/*.")
        if text[1:].lower().startswith("mime:"):
            raise SettingError("filters", f"'{text}': mime: rules are not supported. Only HTML is ever stored.")
        if text[1] == "/":
            raise SettingError("filters", f"'{text}': a pattern starts at the host. Write {text[0]}*{text[1:]}")
        self.admits = text[0] == "+"
        pattern = re.sub(r"(?i)^https?://", "", text[1:])
        self._steps = [
            (token[0].startswith("*") and token[1] != "", re.compile(self._regex(token), re.I | re.S))
            for token in _TOKEN.finditer(pattern)
        ]

    def _regex(self, token: re.Match[str]) -> str:
        if not token[0].startswith("*"):
            return re.escape(unquote(token[0]))
        inside = token[1] and token[1].lower()
        if inside in _NAMED_RUNS and token[0] != "*(":
            return _NAMED_RUNS[inside]
        if not inside or not re.fullmatch(f"(?:{_CHARACTERS.pattern})+", inside):
            raise SettingError(
                "filters",
                f"'{self.text}': {token[0]} is not supported. "
                "Use *, *[file], *[name], *[path], *[] or characters such as *[a-z,0-9].",
            )
        spans = (sorted((one or low, one or high or low)) for one, low, high in _CHARACTERS.findall(inside))
        return f"[{''.join(f'{re.escape(low)}-{re.escape(high)}' for low, high in spans)}]*"

    def matches(self, place: str) -> bool:
        """Follows every way to match at once, so that many stars cost no backtracking."""
        positions = [0]
        for is_run, step in self._steps:
            reached: list[int] = []
            for start in positions:
                if is_run and reached and start <= reached[-1]:
                    continue
                if found := step.match(place, start):
                    reached.extend(range(start if is_run else found.end(), found.end() + 1))
            if not (positions := reached):
                return False
        return positions[-1] == len(place)


def parse_filters(rules: list[str]) -> list[Filter]:
    return [Filter(rule) for line in rules for rule in re.split(r"\s+(?=[+-])", line.strip()) if rule]


def last_match(filters: list[Filter], url: str) -> Filter | None:
    place = unquote(url.partition("://")[2]) if filters else ""
    return next((rule for rule in reversed(filters) if rule.matches(place)), None)
