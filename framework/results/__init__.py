"""All that a report or an exporter may read."""

from .comparison import ComparedSite, Comparison
from .spreadsheet import write_csv

__all__ = ["ComparedSite", "Comparison", "write_csv"]
