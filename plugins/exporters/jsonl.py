from pathlib import Path

import msgspec

from crawl_and_count import Export


def write(export: Export, path: Path) -> None:
    """As in the records, an unknown field is left out."""
    encode = msgspec.json.Encoder().encode
    with path.open("wb") as file:
        for row in export.rows():
            cells = zip(export.columns, row, strict=True)
            file.write(encode({name: cell for name, cell in cells if cell is not None and cell is not False}) + b"\n")
