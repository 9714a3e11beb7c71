#!/usr/bin/env python3
"""Prints the words whose first year is $year, each with its occurrences in that year."""

import os
import sys
from collections import Counter
from itertools import groupby

sys.stdin.reconfigure(encoding="utf-8")
sys.stdout.reconfigure(encoding="utf-8")
wanted = int(os.environ["year"])  # noqa: SIM112

rows = (line.rstrip("\n").split("\t") for line in sys.stdin)
for word, same_word in groupby(rows, key=lambda row: row[0]):
    # Only keys are sorted. The years of one word come in any order.
    by_year = Counter()
    for _, year, occurrences in same_word:
        by_year[int(year)] += int(occurrences)
    if min(by_year) == wanted:
        print(word, by_year[wanted], sep="\t")
