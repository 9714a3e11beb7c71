"""The two mappers, the format of their lines, and the rows and records that are made of `aggregate`'s output."""

from .count_job import CountRequest
from .count_pass import map_records, map_sheets
from .lines import VERSION_MARK, is_record, key_of

__all__ = ["VERSION_MARK", "CountRequest", "is_record", "key_of", "map_records", "map_sheets"]
