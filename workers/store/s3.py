"""A store's bytes in an S3 bucket. Credentials, region and retries are the AWS SDK's own settings."""

import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any

import pyarrow as pa

from teikei.errors import TeikeiError, Unavailable
from workers.settings import read_settings

try:
    import boto3
    from botocore import exceptions
    from botocore.config import Config
except ImportError:
    raise TeikeiError(
        'A store on S3 needs the s3 extra. Run `pip install ".[s3]"` in Teikei\'s folder, '
        "or set TEIKEI_STORE to a folder."
    ) from None

_PROBE = "conditional-write-probe"
_CONFLICT_ATTEMPTS = 8
_SORTED_SAMPLE = 20  # so many names are not in order by chance
_KEYS = "Check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY."
_NEEDS_CONDITIONS = "Use a server with conditional writes, or a folder."
_REMEDIES = {
    "NoSuchBucket": "Create the bucket, or correct TEIKEI_STORE.",
    "AccessDenied": "Allow s3:ListBucket, s3:GetObject, s3:PutObject and s3:DeleteObject on it.",
    "InvalidAccessKeyId": _KEYS,
    "SignatureDoesNotMatch": _KEYS,
    "ExpiredToken": "Renew the credentials.",
    "NotImplemented": _NEEDS_CONDITIONS,
}


class S3Files:
    def __init__(self, address: str) -> None:
        self._bucket, _, folder = address.removeprefix("s3://").partition("/")
        if not self._bucket or "@" in self._bucket:  # not quoted, since it may hold a secret
            raise TeikeiError("TEIKEI_STORE: write it as s3://bucket/folder. Credentials go in the AWS_* variables.")
        self._prefix = "".join(f"{part}/" for part in folder.split("/") if part)
        self.address = f"s3://{self._bucket}/{self._prefix}".rstrip("/")
        self._probed = False
        with self._explained():
            try:
                self._client = boto3.Session().client(
                    "s3", endpoint_url=read_settings().s3_endpoint, config=Config(connect_timeout=5, read_timeout=30)
                )
            except ValueError:
                raise TeikeiError("TEIKEI_S3_ENDPOINT: this is no address. Write it as https://host:port.") from None

    def read(self, name: str) -> pa.Buffer:
        with self._explained():
            try:
                return pa.py_buffer(self._client.get_object(**self._at(name))["Body"].read())
            except self._client.exceptions.NoSuchKey:
                raise FileNotFoundError(f"{self.address}/{name}") from None

    def create(self, name: str, data: bytes | pa.Buffer) -> bool:
        with self._explained():
            # A server that ignored the condition would let two jobs overwrite each other's commits, in silence.
            if not self._probed and self._put_if_absent(_PROBE, b"") and self._put_if_absent(_PROBE, b""):
                raise TeikeiError(f"{self.address}: this server ignores If-None-Match. {_NEEDS_CONDITIONS}")
            self._probed = True
            return self._put_if_absent(name, bytes(data))

    def replace(self, name: str, data: bytes | pa.Buffer) -> None:
        with self._explained():
            self._client.put_object(**self._at(name), Body=bytes(data))

    def first(self, folder: str) -> str | None:
        """The least name. Some servers, and Amazon's directory buckets, list in no order, and are read whole."""
        names = (name for name, _ in self._listed(folder, _SORTED_SAMPLE))
        sample = [*islice(names, _SORTED_SAMPLE)]
        return min(sample if sample == sorted(sample) else chain(sample, names), default=None)

    def list(self, folder: str) -> Iterator[tuple[str, float]]:
        return self._listed(folder, 1000)

    def written(self, name: str) -> float | None:
        with self._explained():
            try:
                return float(self._client.head_object(**self._at(name))["LastModified"].timestamp())
            except exceptions.ClientError as error:
                if _code(error) != "404":
                    raise
                return None

    def delete(self, name: str) -> None:
        with self._explained():
            self._client.delete_object(**self._at(name))

    def _at(self, name: str) -> dict[str, str]:
        return {"Bucket": self._bucket, "Key": self._prefix + name}

    def _put_if_absent(self, name: str, data: bytes) -> bool:
        mark, attempt = {"writer": secrets.token_hex(8)}, 0
        while True:
            try:
                self._client.put_object(**self._at(name), Body=data, IfNoneMatch="*", Metadata=mark)
                return True
            except exceptions.ClientError as error:
                if _code(error) == "PreconditionFailed":
                    # The SDK repeats a write whose answer was lost, so the file in the way may be this call's own.
                    return bool(error.response["ResponseMetadata"].get("RetryAttempts")) and self._has(name, mark)
                if _code(error) != "ConditionalRequestConflict" or (attempt := attempt + 1) == _CONFLICT_ATTEMPTS:
                    raise
                time.sleep(0.02 * 2**attempt)

    def _has(self, name: str, mark: dict[str, str]) -> bool:
        return bool(mark["writer"] in self._client.head_object(**self._at(name))["Metadata"].values())

    def _listed(self, folder: str, page_size: int) -> Iterator[tuple[str, float]]:
        with self._explained():
            for page in self._client.get_paginator("list_objects_v2").paginate(
                Bucket=self._bucket,
                Prefix=self._prefix + (folder and f"{folder}/"),
                PaginationConfig={"PageSize": page_size},
            ):
                for entry in page.get("Contents", ()):
                    if not entry["Key"].endswith("/"):  # consoles and copying tools add such markers for folders
                        yield entry["Key"].removeprefix(self._prefix), entry["LastModified"].timestamp()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except exceptions.ClientError as error:
            remedy = _REMEDIES.get(_code(error), "Check the server and TEIKEI_S3_ENDPOINT, then try again.")
            passing = error.response.get("ResponseMetadata", {}).get("HTTPStatusCode") in (500, 502, 503, 504)
            raise (Unavailable if passing else TeikeiError)(
                f"{self.address}: S3 answered {_code(error)}. {remedy}"
            ) from None
        except (exceptions.NoCredentialsError, exceptions.PartialCredentialsError):
            raise TeikeiError(f"{self.address}: there are no credentials for S3. {_KEYS}") from None
        except exceptions.ParamValidationError:
            raise TeikeiError(f"{self.address}: this is no bucket's name. Correct TEIKEI_STORE.") from None
        except (exceptions.ConnectionError, exceptions.HTTPClientError) as error:
            raise Unavailable(
                f"{self.address}: S3 does not answer ({error}). Check the network and TEIKEI_S3_ENDPOINT."
            ) from None
        except exceptions.BotoCoreError as error:
            raise TeikeiError(f"{self.address}: {error}. Check the AWS_* settings, then try again.") from None


def _code(error: Any) -> str:
    return str(error.response.get("Error", {}).get("Code"))
