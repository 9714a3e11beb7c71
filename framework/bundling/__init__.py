"""Packs the mapper so that it runs on a bare Python, with no network."""

from .bundle import write_bundle
from .target import NodeOptions, Target

__all__ = ["NodeOptions", "Target", "write_bundle"]
