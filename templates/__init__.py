"""The Jinja templates of the HTML report, with their style and script."""
