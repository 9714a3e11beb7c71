"""URLs, dates, pages and response bodies."""

from .dates import read_times
from .decompression import BadBody, decompress, too_large
from .page import MAX_PAGE_BYTES
from .paragraphs import NOT_TEXT, paragraphs, text_of
from .sniffing import SNIFFED_BYTES, looks_like_html, read_content_type
from .text import digest
from .urls import first_page_of, folder_of, is_later_page

__all__ = [
    "MAX_PAGE_BYTES",
    "NOT_TEXT",
    "SNIFFED_BYTES",
    "BadBody",
    "decompress",
    "digest",
    "first_page_of",
    "folder_of",
    "is_later_page",
    "looks_like_html",
    "paragraphs",
    "read_content_type",
    "read_times",
    "text_of",
    "too_large",
]
