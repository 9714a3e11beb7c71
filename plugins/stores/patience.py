"""Rides out S3's passing faults. botocore makes few tries, and none once a body has begun."""

import logging
import os
import random
import time

from boto3.exceptions import S3UploadFailedError
from botocore import exceptions

log = logging.getLogger(__name__)

_SECONDS = 75
_LONGEST_PAUSE = 5
_TRIES_AT_FIRST_CONTACT = 3  # an endpoint that has never answered is more likely mistyped than down
_PASSING_CODES = ("RequestTimeout", "SlowDown", "Throttling", "InternalError", "OperationAborted")
_BROKEN = (exceptions.HTTPClientError, exceptions.IncompleteReadError)


class Patience:
    """For one request, or one body."""

    def __init__(self, has_had_contact: bool) -> None:
        self._has_had_contact = has_had_contact
        self._faults, self._first_fault = 0, 0.0

    def waits_out(self, error: BaseException) -> bool:
        """Pause and give True if the request is worth another try."""
        self._faults += 1
        self._first_fault = self._first_fault or time.monotonic()
        most = os.environ.get("AWS_MAX_ATTEMPTS", "")
        is_exhausted = time.monotonic() - self._first_fault > _SECONDS or (
            most.isdecimal() and self._faults >= int(most)
        )
        if is_exhausted or not self._is_passing(error):
            return False
        pause = min(0.05 * 2**self._faults, _LONGEST_PAUSE) * random.uniform(0.5, 1)
        log.info("S3: %s. Trying again in %.1f s", error, pause)
        time.sleep(pause)
        return True

    def _is_passing(self, error: BaseException) -> bool:
        if isinstance(error, exceptions.ClientError):
            status = error.response.get("ResponseMetadata", {}).get("HTTPStatusCode", 0)
            return (
                status in (408, 429, 500, 502, 503, 504)
                or error.response.get("Error", {}).get("Code") in _PASSING_CODES
            )
        if isinstance(error, exceptions.ConnectionError):
            return self._has_had_contact or self._faults < _TRIES_AT_FIRST_CONTACT
        return isinstance(error, _BROKEN) or (
            isinstance(error, S3UploadFailedError) and self._is_passing(error.__context__ or Exception())
        )
