"""The extractors of what people wrote: words, phrases and links."""
