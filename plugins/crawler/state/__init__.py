"""What a crawl remembers from run to run."""
