"""The store on S3."""

from __future__ import annotations

import io
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import boto3
from boto3.exceptions import Boto3Error
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError, NoCredentialsError, ParamValidationError
from botocore.response import StreamingBody
from botocore.utils import determine_content_length

from crawl_and_count import Failure, UsageError
from crawl_and_count.storage import Conflict, NotFound, SharedStore

if TYPE_CHECKING:
    from mypy_boto3_s3 import S3Client

_CONFIG = Config(max_pool_connections=40, connect_timeout=10)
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

    @contextmanager
    def _request(self, action: str, name: str = "") -> Iterator[S3Client]:
        place = f"{self.location}/{name}"
        try:
            with self._lock:
                self._session = self._session or boto3.Session()
                if os.getpid() not in self._clients:
                    client = self._clients[os.getpid()] = self._session.client("s3", config=_CONFIG)
                    client.meta.events.register_last("before-call.s3", _send_small_body_at_once)
            yield self._clients[os.getpid()]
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

    def check(self) -> None:
        with self._request("list") as s3:
            s3.list_objects_v2(Bucket=self._bucket, Prefix=self._prefix, MaxKeys=1)

    def read(self, name: str) -> bytes:
        return self.read_version(name)[0]

    def read_version(self, name: str) -> tuple[bytes, str]:
        with self._request("read", name) as s3:
            reply = s3.get_object(Bucket=self._bucket, Key=self._prefix + name)
            return reply["Body"].read(), reply.get("ETag", "")

    def write_if(self, name: str, data: bytes, version: str | None) -> str:
        request: dict[str, Any] = {"Bucket": self._bucket, "Key": self._prefix + name, "Body": data}
        condition: dict[str, Any] = {"IfNoneMatch": "*"} if version is None else {"IfMatch": version}
        with self._request("write", name) as s3:
            try:
                return s3.put_object(**request, **condition).get("ETag", "")
            except ClientError as error:
                if (code := error.response.get("Error", {}).get("Code")) == "NoSuchKey":
                    raise Conflict(f"Another run has deleted {self.location}/{name}.") from None
                if code != "NotImplemented":
                    raise
            return s3.put_object(**request).get("ETag", "")  # some other services have no conditional writes

    def open(self, name: str) -> IO[bytes]:
        with self._request("read", name) as s3:
            body = s3.get_object(Bucket=self._bucket, Key=self._prefix + name)["Body"]
        return io.BufferedReader(_Download(body, lambda: self._request("read", name)), 2**18)

    def write(self, name: str, data: bytes | Path) -> None:
        with self._request("write", name) as s3:
            if isinstance(data, Path):
                s3.upload_file(str(data), self._bucket, self._prefix + name)
            else:
                s3.put_object(Bucket=self._bucket, Key=self._prefix + name, Body=data)

    def delete(self, name: str) -> None:
        with self._request("delete", name) as s3:
            s3.delete_object(Bucket=self._bucket, Key=self._prefix + name)

    def list(self, prefix: str) -> Iterator[tuple[str, int]]:
        with self._request("list", prefix) as s3:
            pages = s3.get_paginator("list_objects_v2").paginate(Bucket=self._bucket, Prefix=self._prefix + prefix)
            for page in pages:
                for item in page.get("Contents", ()):
                    yield item["Key"].removeprefix(self._prefix), item["Size"]


def _send_small_body_at_once(params: dict[str, Any], **_: object) -> None:
    """boto3 asks leave to send each body, which costs a round trip and a fifth of a request's CPU."""
    if "Expect" in params["headers"] and (determine_content_length(params["body"]) or 0) <= _LARGEST_SENT_AT_ONCE:
        del params["headers"]["Expect"]


class _Download(io.RawIOBase):
    """An object's body, whose faults in mid-read are explained like those of any request."""

    def __init__(self, body: StreamingBody, explained: Callable[[], AbstractContextManager[object]]) -> None:
        self._body = body
        self._explained = explained

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with self._explained():
            data = self._body.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def close(self) -> None:
        self._body.close()
        super().close()
