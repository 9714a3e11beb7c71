import io
import re

from hypothesis import given
from hypothesis import strategies as st

from crawl_and_count.streaming import aggregate, aggregate_files, java, join_command, line_blocks, run_tasks, sorting
from crawl_and_count.streaming.commands import split_command

TEXT = st.text("ab\x01 é😀～", max_size=3)
NUMBER = st.integers(-99, 99).map(str)
RECORD = st.one_of(
    st.tuples(st.sampled_from(["LongValueSum", "LongValueMax", "LongValueMin", "DoubleValueSum"]), TEXT, NUMBER),
    st.tuples(st.sampled_from(["StringValueMax", "StringValueMin", "UniqValueCount", "ValueHistogram"]), TEXT, TEXT),
)


@given(st.lists(RECORD, max_size=40))
def test_spilling_to_disk_changes_no_result(tmp_path_factory, records):
    scratch = tmp_path_factory.getbasetemp()
    lines = [f"{kind}:{key}\t{value}\n".encode() for kind, key, value in records] * 2
    assert list(aggregate(lines, scratch, memory=0)) == list(aggregate([b"".join(lines)], scratch))


@given(st.binary().map(lambda data: bytes(b"ab\r\n"[byte % 4] for byte in data)), st.integers(1, 5))
def test_lines_end_as_in_hadoop_wherever_a_read_ends(data, size):
    file = io.BytesIO(data)
    expected = b"".join(line + b"\n" for line in data.splitlines())
    assert b"".join(line_blocks(lambda _: file.read(size))) == expected


@given(st.floats(allow_nan=False))
def test_a_double_is_printed_in_javas_form_and_reads_back(number):
    text = java.format_double(number)
    assert re.fullmatch(r"-?(Infinity|\d{1,7}\.\d+|[1-9]\.\d+E-?\d+)", text)
    assert java.parse_double(text.encode()) == number


@given(st.lists(st.text("a $\\|'", min_size=1) | st.text('a $\\|"', min_size=1)))
def test_a_command_survives_hadoops_splitting(words):
    assert split_command(join_command(words)) == words


def test_sorted_runs_give_the_same_order_when_they_spill(tmp_path, monkeypatch):
    monkeypatch.setattr(sorting, "_BYTES_IN_MEMORY", 500)
    lines = [f"{number * 7919 % 101}é\0\t{number}\n".encode() for number in range(100)]
    sorter = sorting.SortedRuns(tmp_path / "runs")
    for line in lines:
        sorter.extend([line])
    assert list(sorter) == sorted(lines)


def test_aggregate_in_a_pipe(cli):
    assert cli("aggregate", stdin=b"UniqValueCount:b\tx\r\nLongValueSum:a\t2\nLongValueSum:a\t3") == "a\t5\nb\t1\n"
    assert cli("aggregate", "-D", "stream.num.map.output.key.fields=2", stdin=b"LongValueSum:a\tb\t2") == "a\tb\t2\n"
    assert "'Warning: x'" in cli("aggregate", stdin=b"Warning: x\n", code=1)


@given(
    st.lists(
        st.tuples(
            st.sampled_from(["StringValueMin:a", "StringValueMin:a,b", "StringValueMax:a"]), st.text("aé\uffee😀\t")
        )
    )
)
def test_the_quick_reducer_of_files_agrees_with_the_plain_one(tmp_path_factory, records):
    folder, block = tmp_path_factory.mktemp("lines"), "".join(f"{key}\t{value}\n" for key, value in records).encode()
    (folder / "mapped").write_bytes(block)
    assert list(aggregate_files([folder / "mapped"], folder, 2**20)) == list(aggregate([block], folder))


def test_a_task_may_give_none():
    assert list(run_tasks(lambda _: None, 6)) == [None] * 6
