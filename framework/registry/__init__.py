"""What plugins register, the hooks that they use, and finding a site among them."""

from .executors import ClusterOptions, Context, JobControl, JobStatus
from .fetching import Client, Misdirected, find_platform

__all__ = ["Client", "ClusterOptions", "Context", "JobControl", "JobStatus", "Misdirected", "find_platform"]
