from itertools import islice
from pathlib import Path

from crawl_and_count import Export, UsageError

_ROWS_PER_GROUP = 4000  # a group is held in memory several times over


def write(export: Export, path: Path) -> None:
    try:
        import pyarrow
        from pyarrow.parquet import ParquetWriter
    except ImportError:
        raise UsageError("Parquet needs pyarrow. Run: pip install 'crawl-and-count[parquet]'") from None
    types = {str: pyarrow.string(), bool: pyarrow.bool_(), int: pyarrow.int64(), float: pyarrow.float64()}
    schema = pyarrow.schema([(name, types[kind]) for name, kind in export.columns.items()])
    rows = export.rows()
    with ParquetWriter(path, schema, compression="zstd") as writer:
        while batch := list(islice(rows, _ROWS_PER_GROUP)):
            writer.write_batch(pyarrow.record_batch(list(zip(*batch, strict=True)), schema=schema))
