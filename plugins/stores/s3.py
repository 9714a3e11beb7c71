"""The store on S3."""

from __future__ import annotations

import io
import os
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TypeVar

import boto3
from boto3.exceptions import Boto3Error
from botocore.config import Config
from botocore.exceptions import (
    BotoCoreError,
    ClientError,
    MissingDependencyException,
    NoCredentialsError,
    ParamValidationError,
)
from botocore.utils import determine_content_length

from crawl_and_count import Failure, UsageError
from crawl_and_count.messages import needs_aws_login
from crawl_and_count.storage import Conflict, NotFound, SharedStore

from .patience import Patience

if TYPE_CHECKING:
    from mypy_boto3_s3 import S3Client

T = TypeVar("T")

_CONFIG = Config(max_pool_connections=40, connect_timeout=10, retries={"total_max_attempts": 1})
# Some other services refuse the checksums that boto3 would add to every request.
_FEWEST_CHECKSUMS = Config(request_checksum_calculation="when_required", response_checksum_validation="when_required")
_OF_AMAZON = re.compile(r"\.(?:amazonaws\.(?:com(?:\.cn)?|eu)|api\.aws)/?$")
_BLOCK = 2**20
_LARGEST_SENT_AT_ONCE = 2**20
_CONFLICTS = ("PreconditionFailed", "ConditionalRequestConflict")
_DENIED = ("AccessDenied", "InvalidAccessKeyId", "SignatureDoesNotMatch", "ExpiredToken", "403")


class S3Store(SharedStore):
    remote = True

    def __init__(self, location: str) -> None:
        self._bucket, _, prefix = location.partition("://")[2].partition("/")
        if not self._bucket:
            raise UsageError(f"'{location}' names no bucket. Write it as s3://bucket/prefix.")
        self._prefix = f"{prefix.strip('/')}/" if prefix.strip("/") else ""
        self.location = f"s3://{self._bucket}/{self._prefix}".rstrip("/")
        self._lock = threading.Lock()
        self._session: boto3.Session | None = None
        self._clients: dict[int, S3Client] = {}  # by process: a fork must not share connections
        self._has_had_contact = False

    def _client(self) -> S3Client:
        with self._lock:
            self._session = self._session or boto3.Session(region_name=os.environ.get("AWS_REGION") or None)
            if os.getpid() not in self._clients:
                client = self._session.client("s3", config=_CONFIG)
                if not _OF_AMAZON.search(client.meta.endpoint_url):
                    client = self._session.client("s3", config=_CONFIG.merge(_FEWEST_CHECKSUMS))
                client.meta.events.register_last("before-call.s3", _send_small_body_at_once)
                self._clients[os.getpid()] = client
        return self._clients[os.getpid()]

    def _request(self, action: str, name: str, call: Callable[[S3Client], T]) -> T:
        patience = Patience(self._has_had_contact)
        with self._explained(action, name):
            while True:
                try:
                    result = call(self._client())
                except (BotoCoreError, Boto3Error, ClientError) as error:
                    if not patience.waits_out(error):
                        raise
                else:
                    self._has_had_contact = True
                    return result

    @contextmanager
    def _explained(self, action: str, name: str) -> Iterator[None]:
        place = f"{self.location}/{name}"
        try:
            yield
        except MissingDependencyException:
            raise needs_aws_login() from None
        except NoCredentialsError:
            raise Failure(
                f"No AWS credentials were found for {self.location}. Set AWS_PROFILE, or "
                "AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or run `aws configure`."
            ) from None
        except ParamValidationError:
            raise UsageError(f"'{self._bucket}' is not a valid name for a bucket.") from None
        except ClientError as error:
            code = error.response.get("Error", {}).get("Code")
            if code == "NoSuchKey":
                raise NotFound(f"{place} does not exist.") from None
            if code in _CONFLICTS:
                raise Conflict(f"Another run has written {place}.") from None
            if code == "NoSuchBucket":
                raise Failure(
                    f"The bucket '{self._bucket}' does not exist. Check its spelling, or create it: "
                    f"aws s3 mb s3://{self._bucket}"
                ) from None
            advice = "Check your AWS credentials and their policy." if code in _DENIED else "Try again later."
            raise Failure(f"Cannot {action} {place} on S3: {error}. {advice}") from None
        except (BotoCoreError, Boto3Error, ValueError) as error:
            raise Failure(
                f"Cannot {action} {place} on S3: {error}. "
                "Check the network and your AWS settings, then run the same command again."
            ) from None

    def _object(self, name: str) -> dict[str, Any]:
        return {"Bucket": self._bucket, "Key": self._prefix + name}

    def check(self) -> None:
        self._request("list", "", lambda s3: s3.list_objects_v2(Bucket=self._bucket, Prefix=self._prefix, MaxKeys=1))

    def read(self, name: str) -> bytes:
        return self.read_version(name)[0]

    def read_version(self, name: str) -> tuple[bytes, str]:
        while True:
            with suppress(Conflict), self._download(name) as download:  # it was replaced while it was being read
                return b"".join(iter(partial(download.take, _BLOCK), b"")), download.version

    def open(self, name: str) -> IO[bytes]:
        return io.BufferedReader(self._download(name), 2**18)

    def _download(self, name: str) -> _Download:
        def get(**conditions: Any) -> Any:
            return self._request("read", name, lambda s3: s3.get_object(**self._object(name), **conditions))

        return _Download(get, partial(self._explained, "read", name))

    def write_if(self, name: str, data: bytes, version: str | None) -> str:
        def put(s3: S3Client) -> str:
            condition: dict[str, Any] = {"IfNoneMatch": "*"} if version is None else {"IfMatch": version}
            try:
                return s3.put_object(**self._object(name), Body=data, **condition).get("ETag", "")
            except ClientError as error:
                if (code := error.response.get("Error", {}).get("Code")) == "NoSuchKey":
                    raise Conflict(f"Another run has deleted {self.location}/{name}.") from None
                if code != "NotImplemented":
                    raise
            return s3.put_object(**self._object(name), Body=data).get("ETag", "")  # some services lack the conditions

        return self._request("write", name, put)

    def write(self, name: str, data: bytes | Path) -> None:
        if isinstance(data, Path):
            self._request("write", name, lambda s3: s3.upload_file(str(data), **self._object(name)))
        else:
            self._request("write", name, lambda s3: s3.put_object(**self._object(name), Body=data))

    def delete(self, name: str) -> None:
        self._request("delete", name, lambda s3: s3.delete_object(**self._object(name)))

    def list(self, prefix: str) -> Iterator[tuple[str, int]]:
        query: dict[str, Any] = {"Bucket": self._bucket, "Prefix": self._prefix + prefix}
        while True:
            page = self._request("list", prefix, lambda s3: s3.list_objects_v2(**query))
            yield from ((item["Key"].removeprefix(self._prefix), item["Size"]) for item in page.get("Contents", ()))
            if not page.get("IsTruncated"):
                return
            query["ContinuationToken"] = page["NextContinuationToken"]


def _send_small_body_at_once(params: dict[str, Any], **_: object) -> None:
    """boto3 asks leave to send each body, which costs a round trip and a fifth of a request's CPU."""
    if "Expect" in params["headers"] and (determine_content_length(params["body"]) or 0) <= _LARGEST_SENT_AT_ONCE:
        del params["headers"]["Expect"]


class _Download(io.RawIOBase):
    """An object's body. After a fault it goes on from where it was, in the same version of the object."""

    def __init__(self, get: Callable[..., Any], explained: Callable[[], AbstractContextManager[None]]) -> None:
        self._get, self._explained = get, explained
        self._body: Any = io.BytesIO()
        reply = get()
        self._body, self.version, self._position = reply["Body"], str(reply.get("ETag", "")), 0

    def take(self, size: int) -> bytes:
        patience = Patience(has_had_contact=True)
        with self._explained():
            while True:
                try:
                    data: bytes = self._body.read(size)
                except BotoCoreError as error:
                    if not patience.waits_out(error):
                        raise
                    self._body.close()
                    self._body = self._get(Range=f"bytes={self._position}-", IfMatch=self.version)["Body"]
                else:
                    self._position += len(data)
                    return data

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self.take(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def close(self) -> None:
        self._body.close()
        super().close()
