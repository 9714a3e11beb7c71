"""From SITE on the command line to checked settings and working extractors."""
