"""All that a report or an exporter may read."""

from .comparison import ComparedSite, Comparison
from .people import is_many_people
from .spreadsheet import write_csv

__all__ = ["ComparedSite", "Comparison", "is_many_people", "write_csv"]
