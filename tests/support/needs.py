"""Things that a machine may lack. In CI, a missing tool is a failure."""

import json
import os
import shutil
from collections import Counter
from pathlib import Path

import pytest

from crawl_and_count import clean_text

ROOT = Path(__file__).resolve().parents[2]
SHARED = Path(os.environ.get("CRAWL_AND_COUNT_SHARED") or ROOT.parent / "shared")
HADOOP_HOME = ROOT / ".hadoop"


def lacking(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def program(*names):
    return next(filter(None, map(shutil.which, names)), None) or lacking(f"{names[0]} is not installed")


def shared(name):
    """Real pages and recorded jobs, which are kept outside the repository."""
    if not (SHARED / name).exists():
        pytest.skip(f"{name} is not in ../shared (or CRAWL_AND_COUNT_SHARED)")
    return SHARED / name


def shared_json(name, default):
    """For parametrising, when skipping is not yet possible."""
    return json.loads((SHARED / name).read_bytes()) if (SHARED / name).exists() else default


def folded(counts):
    merged = Counter()
    for name, count in counts.items():
        merged[clean_text(name).casefold()] += count
    return merged
