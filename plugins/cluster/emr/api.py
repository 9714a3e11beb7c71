"""Calls to AWS, and their errors as messages."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError, MissingDependencyException, NoCredentialsError

from crawl_and_count import Failure, UsageError
from crawl_and_count.messages import needs_aws_login

if TYPE_CHECKING:
    from mypy_boto3_ec2 import EC2Client
    from mypy_boto3_emr import EMRClient
    from mypy_boto3_iam import IAMClient


class AwsError(Failure):
    def __init__(self, message: str, code: str = "", status: int = 0) -> None:
        super().__init__(message)
        self.code = code
        self.is_throttling = "Throttl" in code or status == 429
        self.is_refusal = 400 <= status < 500 and not self.is_throttling  # AWS surely did nothing


@contextmanager
def calling(what: str) -> Iterator[None]:
    try:
        yield
    except NoCredentialsError:
        raise AwsError("No AWS credentials were found. Set AWS_PROFILE, or run `aws configure`.", status=403) from None
    except MissingDependencyException:
        raise needs_aws_login() from None
    except ClientError as error:
        code, status = (error.response["Error"].get("Code", ""), error.response["ResponseMetadata"]["HTTPStatusCode"])
        advice = " See the IAM policy in docs/clusters.md." if "Denied" in code else ""
        raise AwsError(f"Cannot {what}: {error}{advice}", code, status) from None
    except BotoCoreError as error:
        raise AwsError(f"Cannot {what}: {error}. Check the network and your AWS settings.") from None


class Aws:
    def __init__(self, region: str | None = None) -> None:
        with calling("read the AWS settings"):
            self._session = boto3.Session(region_name=region or os.environ.get("AWS_REGION") or None)
            self.region: str = self._session.region_name
        if not self.region:
            raise UsageError("No AWS region is set. Set AWS_REGION, or run `aws configure`.")

    @cached_property
    def emr(self) -> EMRClient:
        return self._session.client("emr", config=Config(retries={"mode": "standard", "total_max_attempts": 5}))

    @cached_property
    def emr_once(self) -> EMRClient:
        """For requests that start something. They have no token, so a retry could start it twice."""
        return self._session.client("emr", config=Config(retries={"total_max_attempts": 1}))

    @cached_property
    def iam(self) -> IAMClient:
        return self._session.client("iam")

    @cached_property
    def ec2(self) -> EC2Client:
        return self._session.client("ec2")
