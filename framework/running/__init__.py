"""The stages of a run, and its output folder."""
