"""Writes framework/web/calendar.json from the CLDR data in Babel, so that a cluster's nodes need no Babel."""

import json
import re
from pathlib import Path

from babel import Locale

# Where two languages give one word to different months, the earlier wins on a page that declares neither.
LANGUAGES = (
    "en de fr es it pt nl ru pl sv da nb fi cs sk hu ro tr el uk bg sr sl hr lt lv et ca gl eu id ms he ar fa hi th"
)
TARGET = Path(__file__).parents[1] / "framework" / "web" / "calendar.json"
REGIONAL = {"de": "de_AT", "en": "en_GB", "sr": "sr_Latn", "es": "es_PE"}


def names(locales: list[Locale], kind: str, numbers: range) -> list[str]:
    """For each month or weekday, its names in one string."""
    tables = [
        getattr(locale, kind)[context][width]
        for locale in locales
        for context in ("format", "stand-alone")
        for width in ("wide", "abbreviated")
    ]
    spelt = [[re.sub(r"^d(?:e |’)|[.׳]$", "", table[number].lower()) for table in tables] for number in numbers]
    return [" ".join(sorted({name for name in each if not re.search(r"[\d\s.]", name)})) for each in spelt]


def calendar() -> str:
    lines = []
    for language in LANGUAGES.split():
        locales = [Locale.parse(name) for name in (language, REGIONAL.get(language, language))]
        table = {"months": names(locales, "months", range(1, 13)), "weekdays": names(locales, "days", range(7))}
        lines.append(f'"{language}": {json.dumps(table, ensure_ascii=False)}')
    return "{\n" + ",\n".join(lines) + "\n}\n"


if __name__ == "__main__":
    TARGET.write_text(calendar(), encoding="utf-8")
