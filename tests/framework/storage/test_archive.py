import pytest

from support.web import page

GUID = "0b0c4c0e-0000-5000-8000-000000000000"
VERSION_1 = (
    '{"version":1,"site":"techcrunch","seeds":[],"pages":1,"coverage":{"ended":"the pages were imported"}}\n'
    f'{{"guid":"{GUID}","url":"http://a.test/","fetched":"2026-01-01T00:00:00Z","digest":"","charset":"koi8-r"}}\n'
)


def count(cli, manifest, code):
    cli.write("out/manifest.jsonl", manifest)
    cli.write(f"out/pages/{GUID}.html", page("Дима").encode("koi8-r"))
    return cli("count", "techcrunch", "--out", cli.out, code=code)


def test_a_store_of_version_1_opens(cli):
    count(cli, VERSION_1, code=0)
    assert cli.counts() == {"Дима": 1}


@pytest.mark.parametrize(
    ("manifest", "message"),
    [
        (VERSION_1.replace('"version":1', '"version":2'), "Upgrade crawl-and-count"),
        (VERSION_1.splitlines()[0], "0 of 1 pages"),
        (VERSION_1[:-20], "damaged"),
        (VERSION_1.replace(GUID, "../../secret"), "damaged"),
        ("", "damaged"),
    ],
)
def test_any_other_manifest_is_refused(cli, manifest, message):
    assert message in count(cli, manifest, code=1)
