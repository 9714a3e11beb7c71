"""URLs, dates, pages and response bodies."""

from .dates import DateOrder, date_order, read_period, read_times, tells_time, without_times
from .decompression import BadBody, decompress, too_large, zstd_module
from .languages import any_word, weekday_names
from .page import MAX_PAGE_BYTES
from .paragraphs import FURNITURE, NOT_TEXT, Paragraph, furniture_of, paragraphs, text_of
from .sniffing import SNIFFED_BYTES, looks_like_html, read_content_type
from .text import digest, text_in_markup
from .timestamps import iso_time, time_in_zone
from .urls import first_page_of, folder_of, is_later_page, last_number, original_of

__all__ = [
    "FURNITURE",
    "MAX_PAGE_BYTES",
    "NOT_TEXT",
    "SNIFFED_BYTES",
    "BadBody",
    "DateOrder",
    "Paragraph",
    "any_word",
    "date_order",
    "decompress",
    "digest",
    "first_page_of",
    "folder_of",
    "furniture_of",
    "is_later_page",
    "iso_time",
    "last_number",
    "looks_like_html",
    "original_of",
    "paragraphs",
    "read_content_type",
    "read_period",
    "read_times",
    "tells_time",
    "text_in_markup",
    "text_of",
    "time_in_zone",
    "too_large",
    "weekday_names",
    "without_times",
    "zstd_module",
]
