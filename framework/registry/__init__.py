"""What plugins register, the hooks that they use, and finding a site among them."""

from .components import ClientWork
from .executors import Context, JobControl, JobStatus
from .fetching import Client, Misdirected, find_platform
from .options import described

__all__ = ["Client", "ClientWork", "Context", "JobControl", "JobStatus", "Misdirected", "described", "find_platform"]
