import os
from contextlib import closing

import pytest

from crawl_and_count import Failure
from crawl_and_count.plugins.stores.disk import DiskStore
from crawl_and_count.storage.uploads import Uploader


class RemoteStore(DiskStore):
    remote = True

    def write(self, name, data):
        if name == "fatal":
            os._exit(1)
        super().write(name, data)


@pytest.fixture
def uploader(tmp_path):
    with closing(Uploader(RemoteStore(str(tmp_path)).write)) as uploader:
        yield uploader


def test_a_failed_write_is_reported_and_the_others_go_on(uploader, tmp_path):
    (tmp_path / "file").touch()
    failing = uploader.submit("file/page", b"")
    writes = [uploader.submit(f"pages/{number}", b"%d" % number) for number in range(uploader.width)]
    with pytest.raises(Failure, match="Cannot write"):
        failing.result()
    for number, writing in enumerate(writes):
        writing.result()
        assert (tmp_path / "pages" / str(number)).read_text() == str(number)


def test_the_death_of_the_uploading_process_fails_the_write_instead_of_hanging(uploader):
    with pytest.raises(Failure, match="died"):
        uploader.submit("fatal", b"").result(timeout=60)
