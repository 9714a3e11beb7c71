import sqlite3
from contextlib import closing
from pathlib import Path

from crawl_and_count import Export

_TYPES = {str: "TEXT", bool: "INTEGER", int: "INTEGER", float: "REAL"}


def write(export: Export, path: Path) -> None:
    """The database's other tables stay."""
    table = _quoted(export.name.replace("-", "_"))
    columns = ", ".join(f"{_quoted(name)} {_TYPES[kind]}" for name, kind in export.columns.items())
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(f"DROP TABLE IF EXISTS {table}")
        database.execute(f"CREATE TABLE {table} ({columns})")
        database.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(export.columns))})", export.rows())


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
