"""The usual way to a site's commonest words: trafilatura's main text and a Counter, on two processes."""

import multiprocessing
import re
import sys
from collections import Counter
from pathlib import Path

import trafilatura


def words_of(path: str) -> Counter[str]:
    return Counter(re.findall(r"\w+", (trafilatura.extract(Path(path).read_bytes()) or "").lower()))


words = Counter()
with multiprocessing.get_context("fork").Pool(2) as pool:
    for found in pool.imap_unordered(words_of, map(str, Path(sys.argv[1]).iterdir()), chunksize=32):
        words.update(found)
print("\n".join(f"{count} {word}" for word, count in words.most_common()))
