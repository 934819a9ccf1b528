"""The broker's address, checked and spelled as Celery needs it, and the names of the queues."""

import ssl
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote, urlsplit

from redis.connection import parse_url

from teikei.errors import Invalid
from workers.version import code_version

# A worker is two Celery nodes, named ROLE-PID@HOST. A round takes milliseconds, and must not wait behind bulk work.
BULK, ROUNDS = "bulk", "rounds"

_SOCKET_OPTIONS = ("socket_timeout", "socket_connect_timeout", "socket_keepalive", "health_check_interval")
_TLS_OPTIONS = ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile", "ssl_cert_reqs", "ssl_check_hostname")
_CERTIFICATE_CHECKS = {"required": ssl.CERT_REQUIRED, "optional": ssl.CERT_OPTIONAL, "none": ssl.CERT_NONE}


def bulk_queue() -> str:
    """The queue that all workers share. One with other code never sees its tasks."""
    return f"teikei.{BULK}.{code_version()}"


def rounds_queue(node: str) -> str:
    """A node's own queue, so that a shard's rounds go to the machine that has built it."""
    return f"teikei.{node}"


@dataclass(frozen=True)
class BrokerAddress:
    broker_url: str = field(repr=False)
    backend_url: str = field(repr=False)
    shown: str  # for messages, without the password
    socket_options: dict[str, Any]
    tls_options: dict[str, Any] | None


def parse_address(url: str) -> BrokerAddress:
    """Reads an address as redis-py does. Kombu and the result backend each know other schemes and options."""
    try:
        parts = urlsplit(url)
        fields: dict[str, Any] = parse_url(url)  # type: ignore[no-untyped-call,unused-ignore]
    except ValueError:
        raise Invalid("TEIKEI_BROKER_URL: this is no Redis address. Write it as redis://host:6379/0.") from None
    options = (*_SOCKET_OPTIONS, *(_TLS_OPTIONS if parts.scheme == "rediss" else ()))
    if unknown := fields.keys() - {"host", "port", "path", "db", "username", "password", "connection_class", *options}:
        raise Invalid(f"TEIKEI_BROKER_URL: there is no option {min(unknown)!r} here. Use {', '.join(options)}.")
    login = ":".join(quote(fields.get(name, ""), safe="") for name in ("username", "password"))
    login, place, database = "" if login == ":" else f"{login}@", parts.netloc.rpartition("@")[2], fields.get("db", 0)
    if parts.scheme == "unix":
        backend_url = f"socket://{login}{quote(fields.get('path', ''))}?virtual_host={database}"
        broker_url = f"redis+{backend_url}"
    else:
        broker_url = backend_url = f"{parts.scheme}://{login}{place}/{database}"
    return BrokerAddress(
        broker_url,
        backend_url,
        f"{parts.scheme}://{place}{parts.path}",
        {name: fields[name] for name in _SOCKET_OPTIONS if name in fields},
        _tls_options(fields) if parts.scheme == "rediss" else None,
    )


def _tls_options(fields: dict[str, Any]) -> dict[str, Any]:
    """Checks the certificate and its host name unless told not to. Left to itself, kombu checks neither."""
    options = {name: fields[name] for name in _TLS_OPTIONS if name in fields}
    check = _CERTIFICATE_CHECKS.get(options.get("ssl_cert_reqs", "required").lower().removeprefix("cert_"))
    if check is None:
        raise Invalid(f"TEIKEI_BROKER_URL: ssl_cert_reqs is one of {', '.join(_CERTIFICATE_CHECKS)}.")
    return {"ssl_check_hostname": check != ssl.CERT_NONE} | options | {"ssl_cert_reqs": check}
