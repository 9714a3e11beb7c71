"""All that a report or an exporter may read."""

from .comparison import ComparedSite, Comparison
from .people import is_many_people
from .spreadsheet import write_csv
from .summary import VALUE_COLUMNS

__all__ = ["VALUE_COLUMNS", "ComparedSite", "Comparison", "is_many_people", "write_csv"]
