"""Packs the mapper so that it runs on a bare Python, with no network."""

from .bundle import write_bundle
from .target import Target

__all__ = ["Target", "write_bundle"]
