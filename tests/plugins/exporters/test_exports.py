"""Each format, read back by its real reader."""

import sqlite3
from contextlib import closing

import networkx
import openpyxl
import pandas
import pytest
from warcio import ArchiveIterator

from crawl_and_count import Export
from crawl_and_count.plugins.exporters import xlsx
from support.community import COMMENTS, HOSTILE, pages

SITE = "http://a.test/"
COLUMNS = ["id", "author", "time", "thread", "title", "parent", "opens", "url", "text", "rule"]


def from_sqlite(path, table="comments"):
    with closing(sqlite3.connect(path)) as database:
        return pandas.read_sql(f"SELECT * FROM {table}", database)


READERS = {
    "csv": pandas.read_csv,
    "xlsx": pandas.read_excel,
    "jsonl": lambda path: pandas.read_json(path, lines=True).reindex(columns=COLUMNS),
    "sqlite": from_sqlite,
    "parquet": pandas.read_parquet,
}


@pytest.fixture
def export(cli):
    cli.count_files(SITE, pages())

    def run(name, *options, code=0):
        run.said = cli("export", SITE, name, "--out", cli.out, *options, code=code)
        return cli.folder / name

    return run


@pytest.mark.parametrize("ending", READERS)
def test_a_table_has_every_comment_and_field(export, ending):
    frame = READERS[ending](export(f"Comments.{ending}"))
    assert list(frame.columns) == COLUMNS
    texts = {f"comment-{each[0]}": each[-1] for each in COMMENTS} | {"comment-9103": "'" * (ending == "csv") + HOSTILE}
    assert dict(zip(frame.id, frame.text, strict=True)) == texts
    assert (frame.time.isna().sum(), frame.parent.notna().sum()) == (1, 3)


def test_a_workbook_has_no_formula_and_loses_nothing_to_excels_limits(export, monkeypatch, tmp_path):
    assert {cell.data_type for row in openpyxl.load_workbook(export("c.xlsx")).active for cell in row} <= set("sbn")
    monkeypatch.setattr(xlsx, "ROWS_PER_SHEET", 2)
    texts = ["x" * 40_000, "<r>a</r>", "=1"]
    xlsx.write(Export("t", {"text": str}, lambda: ((text,) for text in texts), iter, iter), tmp_path / "t.xlsx")
    rows = [row for sheet in openpyxl.load_workbook(tmp_path / "t.xlsx") for row in list(sheet.values)[1:]]
    assert ["".join(filter(None, row)) for row in rows] == texts


def test_a_databases_other_tables_stay(export):
    export("all.sqlite")
    counts = from_sqlite(path := export("all.sqlite", "--counts", "comment-authors"), "comment_authors")
    assert list(counts.columns) == ["group", "key", "count", "share", "first", "last", "url"]
    assert counts.loc[0, "key":"last"].tolist() == ["Ann Lindqvist", 3, 0.5, "2012-12-31", "2013-12-31"]
    assert len(from_sqlite(path)) == 6


def test_the_graph_says_who_answers_whom(export):
    graph = networkx.read_gexf(export("who.gexf"))
    assert set(graph.edges(data="weight")) == {
        ("Søren", "Ann Lindqvist", 1),
        ("Ann Lindqvist", "Søren", 1),
        ("=Bobbin", "Ann Lindqvist", 1),
    }
    assert list(networkx.read_gexf(export("who.gexf", "--since", "2014")).edges) == [("=Bobbin", "Ann Lindqvist")]


def test_an_exported_warc_imports_to_the_same_counts(cli, export):
    with export("site.warc.gz").open("rb") as file:
        assert [record.rec_type for record in ArchiveIterator(file)] == ["warcinfo", "response", "response"]
    cli("import", SITE, "site.warc.gz", "--out", "again")
    cli("count", SITE, "--out", "again")
    for name in ("records/comments.jsonl", "counts/comment-authors.jsonl"):
        assert (cli.folder / "again" / name).read_bytes() == (cli.out / name).read_bytes()


def test_an_export_is_narrowed_by_its_own_options_alone(cli, export):
    cli("count", SITE, "--out", cli.out, "--author", "Søren")
    assert len(pandas.read_csv(export("all.csv"))) == 6
    assert len(pandas.read_csv(export("some.csv", "--since", "2013", "--until", "2013"))) == 3
    assert "Left out: 1 comment with no clear date" in export.said
    assert cli.total() == 2


def test_with_pseudonyms_it_has_no_words_links_or_site_ids(export):
    frame = pandas.read_csv(path := export("c.csv", "--pseudonyms"))
    assert list(frame.columns) == ["id", "author", "time", "thread", "parent", "opens", "rule"]
    assert frame.author.nunique() == 3 and set(frame.parent.dropna()) < set(frame.id)
    assert not any(text in path.read_text() for text in ("Lindqvist", "comment-9", "a.test"))
    assert set(pandas.read_csv(export("n.csv", "--pseudonyms", "--counts", "comment-authors")).key) == set(frame.author)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["c.xls"], ".xlsx"),
        (["c.warc.gz", "--pseudonyms"], "holds the pages as they are"),
        (["c.csv", "--counts", "words"], "count --extract words"),
        (["out/records/comments.jsonl"], "Choose another place"),
    ],
)
def test_what_cannot_be_done_is_refused(cli, export, arguments, message):
    export(*arguments, code=2)
    assert message in export.said
    assert len(cli.records()) == 6 and not list(cli.folder.glob("c.*"))
