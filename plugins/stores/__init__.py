"""Stores: a folder on disk, and a prefix on S3."""

from crawl_and_count import Store, StoreKind, hookimpl

from .disk import DiskStore


def _open_s3(location: str) -> Store:
    from .s3 import S3Store

    return S3Store(location)


@hookimpl
def register_stores() -> list[StoreKind]:
    return [
        StoreKind("file", DiskStore, "A folder on this machine"),
        StoreKind("s3", _open_s3, "s3://bucket/prefix, through boto3", needs=("boto3",)),
    ]
