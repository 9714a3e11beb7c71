"""The built-in extractors."""

from functools import partial

from crawl_and_count import Extractor, hookimpl

from .comments import find_comments, survey_comments
from .comments.profile import Profile
from .mentions import code_with_at_signs, mentions
from .text import links, words
from .threads import replies, threads


@hookimpl
def register_extractors() -> list[Extractor]:
    built_in = partial(Extractor, trusted=True)
    of_threads = partial(built_in, reads="threads")
    of_links = partial(built_in, unit="links", survey=links.survey_links)
    of_words = partial(built_in, unit="words", keys="exact", split=words.split_words, headings=("Word", ""))
    of_runs = partial(built_in, unit="n-grams", keys="exact", survey=words.survey_text)
    return [
        built_in(
            "comment-authors",
            find_comments,
            "Who comments most",
            "comments",
            headings=("Author", ""),
            options=Profile,
            survey=survey_comments,
            takes_batches=True,
        ),
        of_threads(
            "threads",
            threads,
            "The busiest discussions",
            "comments",
            keys="exact",
            headings=("Title", "Thread"),
            keys_repeat=True,
        ),
        of_threads("replies", replies, "Who is answered, and by whom", "replies", headings=("Answered", "Writer")),
        of_threads(
            "mentions",
            mentions,
            "Who is named with @, and by whom",
            "mentions",
            headings=("Named", "Writer"),
            clues=code_with_at_signs,
            takes_batches=True,
        ),
        of_links(
            "link-texts", links.link_texts, "The words that link to each URL", keys="text", headings=("Text", "Target")
        ),
        of_links(
            "link-domains",
            links.link_domains,
            "The other sites that are linked to",
            keys="exact",
            headings=("Site", ""),
        ),
        of_words(
            "words", words.page_passages, "The commonest words of articles and comments", survey=words.survey_text
        ),
        of_words(
            "comment-words",
            words.comment_passages,
            "The commonest words of the comments",
            reads="comments",
            survey=words.survey_languages,
            takes_batches=True,
        ),
        of_runs(
            "ngrams",
            words.ngram_passages,
            "Phrases, by language",
            split=words.split_ngrams,
            headings=("Phrase", "Language"),
        ),
        of_runs(
            "char-ngrams",
            partial(words.ngram_passages, unit="characters"),
            "Runs of characters, by language",
            split=partial(words.split_ngrams, unit="characters"),
            headings=("Characters", "Language"),
        ),
    ]
