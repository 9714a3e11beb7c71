import gzip
import io
import quopri
import tarfile
import zipfile

import pytest

from crawl_and_count.web import zstd_module
from support.web import page

SITE = "https://blog.test/"
zstd = zstd_module()


def http(body, *headers):
    lines = ["HTTP/1.1 200 OK", "Content-Type: text/html; charset=utf-8", *headers, "", ""]
    return "\r\n".join(lines).encode() + (body.encode() if isinstance(body, str) else body)


def record(path, block, *headers, kind="response"):
    lines = ["WARC/1.1", f"WARC-Type: {kind}", f"WARC-Target-URI: {SITE}{path}", "WARC-Date: 2020-01-01T00:00:00Z"]
    return "\r\n".join([*lines, *headers, f"Content-Length: {len(block)}", "", ""]).encode() + block + b"\r\n\r\n"


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def tarred(files, mode):
    with tarfile.open(fileobj=(data := io.BytesIO()), mode=mode) as archive:
        for name, content in files.items():
            (info := tarfile.TarInfo(name)).size = len(content.encode())
            archive.addfile(info, io.BytesIO(content.encode()))
    return data.getvalue()


def with_dictionary(data):
    samples = [record(n, http(page(f"Reader {n}"))) for n in range(400)]
    dictionary = zstd.train_dict(samples, 2000)
    packed = zstd.compress(dictionary.dict_content)
    return b"\x5d\x2a\x4d\x18" + len(packed).to_bytes(4, "little") + packed + zstd.compress(data, zstd_dict=dictionary)


def arc(block):
    about = b"1 0 Test\nURL IP-address Archive-date Content-type Archive-length\n\n"
    head = b"filedesc://a.arc 0.0.0.0 20050101000000 text/plain %d\n%b\n" % (len(about), about)
    return head + b"%ba 192.0.2.1 20050101000000 text/html %d\n%b\n" % (SITE.encode(), len(block), block)


def mhtml(html):
    head = "From: <Saved by Blink>\nContent-Type: multipart/related;\n\ttype=text/html;\n\tboundary=cut\n"
    part = (
        f"\n--cut\nContent-Type: text/html\nContent-Transfer-Encoding: quoted-printable\nContent-Location: {SITE}a\n\n"
    )
    return ((head + part).encode() + quopri.encodestring(html.encode()) + b"\n--cut--\n").replace(b"\n", b"\r\n")


PAGE = page("Åsa", head="<meta charset=utf-8>")
WARC = record("a", http(PAGE))
FORMS = {
    "a.mhtml": mhtml(PAGE),
    "a.wacz": zipped(
        {"archive/data.warc.gz": gzip.compress(WARC), "pages/pages.jsonl": "{}", "datapackage.json": "{}"}
    ),
    "a.warc.zst": zstd.compress(WARC),
    "dictionary.warc.zst": with_dictionary(WARC),
    "a.arc": arc(http(PAGE)),
    "a.arc.gz": gzip.compress(arc(http(PAGE))),
    "zstd-body.warc": record("a", http(zstd.compress(PAGE.encode()), "Content-Encoding: zstd")),
    "hints.warc": record("a", b"HTTP/1.1 103 Early Hints\r\nLink: </s.css>\r\n\r\n" + http(PAGE)),
    "segments.warc": record("a", http(PAGE)[:90], "WARC-Record-ID: <urn:1>", "WARC-Segment-Number: 1")
    + record(
        "a",
        http(PAGE)[90:],
        *("WARC-Segment-Origin-ID: <urn:1>", "WARC-Segment-Number: 2", "WARC-Segment-Total-Length: 1"),
        kind="continuation",
    ),
    "mirror.zip": zipped({"mirror/blog.test/a": PAGE, "__MACOSX/mirror/a": page("Junk")}),
    "mirror.tar.xz": tarred({"./mirror/a": PAGE, "./mirror/hts-cache/x.html": page("Junk")}, "w:xz"),
    "mirror.tar": tarred({"a": PAGE}, "w"),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_page_under_its_url(cli, name):
    cli("import", SITE, cli.write(name, FORMS[name]), "--out", cli.out)
    cli("count", SITE, "--out", cli.out)
    assert ([entry["url"] for entry in cli.manifest()], cli.counts()) == ([f"{SITE}a"], {"Åsa": 1})


@pytest.mark.parametrize("name", FORMS)
def test_every_form_is_reported_when_it_is_cut_short(cli, name):
    cut = cli.write(name, FORMS[name][:1024] if name == "mirror.tar" else FORMS[name][:-30])
    assert "cut short" in cli("import", SITE, cut, cli.write("whole.html", page("Bob")), code=3)


def test_what_a_warc_lacks_is_reported_and_never_stored_as_a_page(cli):
    records = [
        record("a", http(PAGE), "WARC-Payload-Digest: sha1:A"),
        record("copy", http(""), "WARC-Payload-Digest: sha1:A", kind="revisit"),
        record("elsewhere", http(""), "WARC-Payload-Digest: sha1:B", kind="revisit"),
        record("logo.png", b"", "WARC-Payload-Digest: sha1:C", kind="revisit"),
        record("short", http(PAGE, "Content-Length: 9000")),
        record("first-part", http(PAGE), "WARC-Record-ID: <urn:1>", "WARC-Segment-Number: 1"),
    ]
    cli("import", SITE, cli.write("a.warc", b"".join(records)), "--out", cli.out, code=3)
    cli("count", SITE, "--out", cli.out, code=3)
    assert [entry["url"] for entry in cli.manifest()] == [f"{SITE}a"]
    assert sorted(cli.reasons("failed").values()) == [[SITE + name] for name in ("elsewhere", "first-part", "short")]
    assert sorted(cli.reasons("skipped").values()) == [[f"{SITE}copy"], [f"{SITE}logo.png"]]


def test_a_download_in_a_mirror_is_not_opened_and_a_bomb_is_refused(cli):
    cli.count_files(SITE, {"a.html": page("Ann"), "tutorial.zip": zipped({"manual.html": page("Bob")})})
    assert cli.counts() == {"Ann": 1}
    bomb = zstd.compress(record("a", http("<p>" + " " * 19_000_000))) * 16
    assert "unpack it first" in cli("import", SITE, cli.write("bomb.warc.zst", bomb), code=1)
