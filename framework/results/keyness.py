"""The words that set some comments apart from the rest, by Dunning's log-likelihood (G²)."""

from collections import Counter
from heapq import nlargest
from math import log

from msgspec import Struct

_SIGNIFICANT = 10.83  # p < 0.001, at one degree of freedom
_FEWEST_USES = 3


class Keyword(Struct):
    word: str
    uses: int
    uses_elsewhere: int
    keyness: float


def keywords(chosen: Counter[str], everything: Counter[str], most: int) -> list[Keyword]:
    """`everything` includes the chosen words. Only words that these use more than the rest are given."""
    size, whole = chosen.total(), everything.total()

    def scored(word: str, uses: int) -> Keyword:
        others, expected = everything[word] - uses, everything[word] * size / whole
        rest = others * log(others / (everything[word] - expected)) if others and size < whole else 0
        return Keyword(word, uses, others, 2 * (uses * log(uses / expected) + rest) if uses > expected else 0)

    found = (scored(word, uses) for word, uses in sorted(chosen.items()) if uses >= _FEWEST_USES)
    return nlargest(most, (each for each in found if each.keyness >= _SIGNIFICANT), key=lambda each: each.keyness)
