"""Polite requests: credentials, pace, retries and robots.txt."""
