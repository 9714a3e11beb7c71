import csv
import json

from hypothesis import given
from hypothesis import strategies as st

from crawl_and_count import Results, Section, Summary
from crawl_and_count.plugins.reports.spreadsheet import render_csv


def written(folder, rows):
    Summary(site="a", extractors=[Section(name="x")]).save(folder)
    (folder / "x.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    render_csv(Results(folder), folder)
    return folder / "x.csv"


@given(st.text('=+-@ \t\r\n",;aé', min_size=1) | st.text(min_size=1))
def test_a_key_reads_back_and_never_runs_as_a_formula(tmp_path_factory, key):
    path = written(tmp_path_factory.getbasetemp(), [{"key": key, "count": 2}])
    with path.open(encoding="utf-8-sig", newline="") as file:
        header, (tag, url, count) = csv.reader(file)
    assert (header, url, count) == (["tag", "url", "count"], "", "2")
    assert tag in (key, f"'{key}")
    assert not tag.lstrip().startswith(tuple("=+-@"))


def test_excel_gets_a_bom_and_a_group_is_kept(tmp_path):
    rows = [{"key": "Zoë", "count": 2, "group": "http://foo.com/"}, {"key": "ab", "count": 1, "group": "en"}]
    assert (
        written(tmp_path, rows).read_bytes().decode()
        == '\ufefftag,url,count\r\n"Zoë","http://foo.com/",2\r\n"en: ab","",1\r\n'
    )
