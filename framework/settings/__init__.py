"""A site's settings, their TOML form and their checks."""
