#!/usr/bin/env python3
"""From rows of word, year, occurrences and books, prints each word with its year and occurrences."""

import sys

sys.stdin.reconfigure(encoding="utf-8", errors="replace")
sys.stdout.reconfigure(encoding="utf-8")

for line in sys.stdin:
    fields = line.rstrip("\n").split("\t")
    if len(fields) != 4 or not (fields[1].isdecimal() and fields[2].isdecimal()):
        print("reporter:counter:new-words,malformed rows,1", file=sys.stderr)
    elif fields[0].isalpha():  # not numbers, or tagged words such as blog_NOUN
        print(fields[0].lower(), fields[1], fields[2], sep="\t")
