"""What a kind of block shows across pages, and no page alone."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Set
from itertools import chain

from crawl_and_count.extraction import lasting_words
from crawl_and_count.web import any_word

from ..found import Found
from ..general.clues import LETTER, read_short_text, speaks_of_comments
from ..general.lists import is_a_list
from .sampled import Readings, Sampled, agreement

_NOBODY = re.compile(any_word("nobody", "guest"))
_PAGES_FOR_FURNITURE = 3
_PAGES_FOR_ARTICLES = 10
_MOST_WRITERS = 3


def merit(readings: Readings) -> tuple[bool, int, int]:
    """What is never found twice on a page may be the element around all posts."""
    sound = sum(1 if _has_words(one) and _has_a_name(one) else -1 for found in readings.values() for one in found)
    agreeing = agreement(readings.items())
    is_chance = sound <= 0 or agreeing * 10 < len(readings)
    return max(map(len, readings.values()), default=0) > 1, 0 if is_chance else agreeing, sound


def _has_a_name(found: Found) -> bool:
    """A template that takes too much finds figures and labels in the place of names."""
    return bool(LETTER.search(found.comment.author)) and not read_short_text(found.comment.author).is_label


def _has_words(found: Found) -> bool:
    """A template that takes only the heading of each post finds nothing in it but the date."""
    return len(found.comment.text.replace(" ".join(found.when.split()), "")) > 0


def authors_of(found: Iterable[Found]) -> Counter[str]:
    return Counter(one.comment.author for one in found)


def reads_alike(readings: Readings, detected: Readings) -> bool:
    same = total = 0
    for each, found in detected.items():
        wanted, read = authors_of(found), authors_of(readings.get(each, []))
        same, total = same + (wanted & read).total(), total + (wanted | read).total()
    return same >= 0.8 * total


def loses_words(readings: Readings, detected: Readings) -> bool:
    kept = sum(_has_words(one) for each in detected for one in readings.get(each, []))
    return kept < 0.7 * sum(_has_words(one) for found in detected.values() for one in found)


def bears_out(detected: Set[Sampled], readings: Readings) -> bool:
    """One misjudged page can give a template that reads many, on which the detector has rightly found no thread."""
    long = [each for each, found in readings.items() if len(found) > 1]
    agreeing = agreement((each, readings[each]) for each in long)
    return max(sum(each in detected for each in long), agreeing) * 3 >= len(long)


def states_replies(readings: Readings) -> bool:
    """Whether the site's figures leave out one post of each thread, which then opens it."""
    stating = [(each, found) for each, found in readings.items() if each.own_figures]
    one_short = [found for each, found in stating if len(found) - 1 in (own.count for own in each.own_figures.values())]
    return len(one_short) > max(1, len(stating) / 2) and any(len(found) > 1 for found in one_short)


def adds_opening_posts(readings: Readings) -> bool:
    """Whether, on the pages that are read already, it finds the same posts and one before them."""
    both = [(found, each.found) for each, found in readings.items() if each.found]
    adding = sum([one.parts[0] for one in new[1:]] == [one.parts[0] for one in old] for new, old in both)
    return adding * 2 > len(both) and all(len(new) >= len(old) for new, old in both)


def is_furniture(readings: Readings) -> bool:
    """The same few blocks stand on the pages of many threads."""
    titles = defaultdict[tuple[str, ...], set[str]](set)
    for each, found in readings.items():
        for one in (one for one in found if len(one.comment.text) > 20):
            titles[(*_said(one), one.comment.time)].add(each.page.title)
    everywhere = max(_PAGES_FOR_FURNITURE, 0.3 * len({each.page.title for each in readings}))
    repeated = sum(len(seen) for seen in titles.values() if len(seen) >= everywhere)
    return repeated > 0.8 * sum(map(len, readings.values()))


def are_articles(readings: Readings, writers: int = 1) -> bool:
    """On page after page they have so few names, which are the owners' or words of the theme."""
    authors = authors_of(chain.from_iterable(readings.values()))
    by_owners = sum(times for name, times in authors.most_common(writers) if not _NOBODY.fullmatch(name))
    return len(readings) >= _PAGES_FOR_ARTICLES and by_owners >= 0.9 * authors.total()


def are_a_teams_articles(readings: Readings) -> bool:
    """Comments too can have few names, but they stand together, or their markup says what they are."""
    are_alone = all(len(found) == 1 and not speaks_of_comments(found[0].parts[0]) for found in readings.values())
    return are_alone and are_articles(readings, _MOST_WRITERS)


def are_lists(readings: Readings) -> bool:
    """A page with one block can show little either way."""
    telling = [found for found in readings.values() if len(found) > 1] or list(readings.values())
    return sum(map(is_a_list, telling)) * 2 > len(telling)


def mixes_in(readings: Readings, threads: Readings) -> bool:
    """Whether they are these comments and the articles too, as where both have one class."""
    comments = {one.parts[0] for found in threads.values() for one in found}
    others = {each: [one for one in found if one.parts[0] not in comments] for each, found in readings.items()}
    has_all = sum(map(len, readings.values())) - sum(map(len, others.values())) == len(comments)
    return has_all and are_articles({each: found for each, found in others.items() if found})


def is_a_forum(readings: Readings) -> bool:
    """No page was enough alone, but together they show people who return, and posts in the order of time."""
    posts = {_said(one): one for found in readings.values() for one in found}
    authors = Counter(author for author, _ in posts)
    threads = [[one.comment.time for one in found] for found in readings.values() if len(found) > 1]
    in_order = sum(times == sorted(times) for times in threads)
    is_dated = sum(bool(one.when) for one in posts.values()) >= 0.9 * len(posts)
    return len(readings) > 1 and 1 < len(authors) < len(posts) and is_dated and in_order >= 0.8 * len(threads) > 0


def _said(found: Found) -> tuple[str, str]:
    return found.comment.author, lasting_words(found.comment.text)[:100]
