"""Real parts for the tests: the command, a web server, the corpus and an EMR stand-in."""
