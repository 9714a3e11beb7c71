"""What plugins register, the hooks that they use, and finding a site among them."""

from .executors import ClusterOptions, Context, JobControl, JobStatus

__all__ = ["ClusterOptions", "Context", "JobControl", "JobStatus"]
