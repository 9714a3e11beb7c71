"""Labels that stand for names. They are the same in every run, and cannot be reversed without the key."""

import hmac
import os
import secrets
import unicodedata
from functools import lru_cache
from pathlib import Path

from ..extraction.comment import Comment
from ..messages.errors import Failure
from ..results.people import MANY_PEOPLE, is_many_people

KEY_FILE = "pseudonyms.key"
_KEY_BYTES = 32


class Pseudonyms:
    def __init__(self, folder: Path) -> None:
        """The key is made on first use, and stays in `folder`."""
        path = folder / KEY_FILE
        if not path.exists():
            with open(path, "x", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                file.write(secrets.token_hex(_KEY_BYTES) + "\n")
        self._key = path.read_text(encoding="utf-8-sig", errors="replace").strip().lower().encode()
        if len(self._key) < _KEY_BYTES:
            raise Failure(f"{path} is too short to be a key. Restore it, or delete it to get new labels.")
        self.person = lru_cache(maxsize=50_000)(self._person)

    def _person(self, name: str) -> str:
        kind = MANY_PEOPLE if is_many_people(name) else "Person"
        return name and f"{kind} {self.code('person', unicodedata.normalize('NFC', name.casefold()), 10)}"

    def thread(self, url: str) -> str:
        return f"Thread {self.code('thread', url, 12)}"

    def code(self, kind: str, text: str, length: int = 20) -> str:
        return text and hmac.digest(self._key, f"{kind} {text}".encode(), "sha256").hex()[:length]

    def comment(self, comment: Comment) -> Comment:
        """Give it without its words, title and links, and with ids that are not the site's."""
        return Comment(
            id=self.code("comment", comment.id),
            author=self.person(comment.author),
            time=comment.time,
            thread=self.thread(comment.thread),
            parent=self.code("comment", comment.parent),
            opens=comment.opens,
            rule=comment.rule,
        )
