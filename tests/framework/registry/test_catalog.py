import pytest

from support.web import page


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("import no_such_module", "No module named 'no_such_module'"),
        ("@hookimpl\ndef register_extractor(): return []", "Did you mean 'register_extractors'?"),
        ("def register_sites(): return []", "Put @hookimpl above it"),
        ("@hookimpl\ndef register_sites(typo): return []", "typo"),
        ("@hookimpl\ndef register_sites(): return 1 / 0", "ZeroDivisionError"),
        ("@hookimpl\ndef register_sites(): return ['blog']", "which is no site"),
        ("@hookimpl\ndef register_sites(): return Site(name='a')", "must return a list"),
        ("@hookimpl\ndef register_extractors(): return [Extractor('../up', print)]", "in letters, digits"),
    ],
)
def test_a_broken_plugin_is_named_and_the_others_still_work(cli, code, message):
    cli.install(code)
    said = cli("list")
    assert "The plugin 'thing' is left out. extra 2.0" in said
    assert message in said
    assert "comment-authors" in said


def test_two_plugins_with_one_name_are_an_error_once_it_is_used(cli):
    cli.install("@hookimpl\ndef register_extractors(): return [Extractor('words', print)]")
    cli.count_files("techcrunch", {"a.html": page("Ann")})
    assert "extra 2.0" in cli("count", "techcrunch", "--out", cli.out, "--extract", "words", code=2)


def test_a_report_that_fails_leaves_the_last_results_untouched(cli, site):
    site.blog(1)
    cli.crawl(site.url)
    before = cli.results()
    site.blog(2)
    cli.install("@hookimpl\ndef register_reports(): return [Report('zz', lambda results, folder: 1 / 0)]")
    assert "The report 'zz' of extra 2.0 failed" in cli.crawl(site.url, code=1)
    assert cli.results() == before
