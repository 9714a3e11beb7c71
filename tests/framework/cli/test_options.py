OWN_OPTIONS = """
from typing import Annotated
from msgspec import Struct
from crawl_and_count import Site, Source, hookimpl
from crawl_and_count.registry import described

class Options(Struct):
    guests: Annotated[int, described("How many.", "N", ge=1)] = 1

def collect(workspace):
    for n in range(workspace.options.guests):
        workspace.archive.add(f"https://a.test/{n}", b"<p>Hello")

@hookimpl
def register_sources():
    return [Source("party", collect, options=Options)]

@hookimpl
def register_sites():
    return [Site(name="mine", source="party")]
"""


def test_a_sites_own_source_brings_its_options(cli):
    cli.write("sites/mine.py", OWN_OPTIONS)
    assert "With --source party:\n  --guests N" in cli("mine", "--help")
    assert "--guests: expected a whole number >= 1" in cli("mine", "--guests", "0", code=2)
    assert "3 stored" in cli("mine", "--guests", "3")


def test_the_help_has_a_newcomers_options_first_and_the_clusters_last(cli):
    first, rest = cli("run", "--help").split("\nCrawling:")
    assert "--open" in first
    assert "--subnet" in rest.partition("With --executor emr:")[2]
    assert "--spot does not apply to --executor local" in cli("demo", "--spot", code=2)


def test_verbose_tells_of_each_request_and_refusal_and_of_no_secret(cli, site):
    site.pages["/?access_token=s3cr3tT0ken123456"] = '<a href="http://elsewhere.test/">x</a>'
    said = cli.crawl(f"{site.url}?access_token=s3cr3tT0ken123456", "--verbose")
    assert f"GET {site.url}robots.txt: HTTP 404" in said
    assert "http://elsewhere.test/ is not followed: it is on another host" in said
    assert "s3cr3t" not in said


def test_a_site_file_that_is_named_like_a_command_gets_a_hint(cli):
    cli.write("sites/jobs.toml", "")
    assert "crawl-and-count run jobs" in cli("jobs")
