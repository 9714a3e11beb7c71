"""All that a report may read."""
