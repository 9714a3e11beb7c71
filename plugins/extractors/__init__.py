"""The built-in extractors."""

from functools import partial

from crawl_and_count import Extractor, hookimpl

from .comments import comment_authors
from .links import link_domains, link_texts
from .mentions import mentions
from .words import ngrams, words


@hookimpl
def register_extractors() -> list[Extractor]:
    characters = partial(ngrams, unit="characters")
    built_in = partial(Extractor, trusted=True)
    return [
        built_in("comment-authors", comment_authors, "Who comments most", "comments"),
        built_in("mentions", mentions, "Who is named with @, and by whom", "mentions"),
        built_in("link-texts", link_texts, "The words that link to each URL", "links", keys="text"),
        built_in("link-domains", link_domains, "The other sites that are linked to", "links", keys="exact"),
        built_in("words", words, "The commonest words of the main text", "words", keys="exact"),
        built_in("ngrams", ngrams, "Runs of words, by language", "n-grams", keys="exact"),
        built_in("char-ngrams", characters, "Runs of characters, by language", "n-grams", keys="exact"),
    ]
