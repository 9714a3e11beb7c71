"""Which URLs a page leads to, and which of them belong to the crawl."""
