"""The built-in extractors."""

from functools import partial

from crawl_and_count import Extractor, hookimpl

from .comments import find_comments, survey_comments
from .comments.profile import Profile
from .links import link_domains, link_texts
from .mentions import mentions
from .words import ngram_passages, split_ngrams, split_words, word_passages


@hookimpl
def register_extractors() -> list[Extractor]:
    characters, split_characters = partial(ngram_passages, unit="characters"), partial(split_ngrams, unit="characters")
    built_in = partial(Extractor, trusted=True)
    return [
        built_in(
            "comment-authors", find_comments, "Who comments most", "comments", options=Profile, survey=survey_comments
        ),
        built_in("mentions", mentions, "Who is named with @, and by whom", "mentions"),
        built_in("link-texts", link_texts, "The words that link to each URL", "links", keys="text"),
        built_in("link-domains", link_domains, "The other sites that are linked to", "links", keys="exact"),
        built_in(
            "words", word_passages, "The commonest words of the main text", "words", keys="exact", split=split_words
        ),
        built_in("ngrams", ngram_passages, "Runs of words, by language", "n-grams", keys="exact", split=split_ngrams),
        built_in(
            "char-ngrams",
            characters,
            "Runs of characters, by language",
            "n-grams",
            keys="exact",
            split=split_characters,
        ),
    ]
