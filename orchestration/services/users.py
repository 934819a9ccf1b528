"""Who may use the console. Users and sessions are in the store, so they outlive a restart and serve every replica."""

import hashlib
import hmac
import re
import secrets
import time
import unicodedata
from typing import NamedTuple, TypeVar

from pydantic import ValidationError

from schemas.accounts import ACCOUNT_FORMAT, Account, Role, Session
from teikei.errors import Invalid, NotFound, Unavailable
from workers.store import Store, digest

SESSION_SECONDS = 14 * 24 * 3600
_SHORTEST_PASSWORD = 8
_NAME = re.compile(r"\w[\w.@-]{0,63}")
_Stored = TypeVar("_Stored", Account, Session)


class User(NamedTuple):
    name: str
    role: Role


def add_user(store: Store, name: str, role: Role, password: str) -> None:
    """A user who has the name gets this role and password, and is logged out everywhere."""
    if not _NAME.fullmatch(name := _plain(name)):
        raise Invalid(f"{name!r} can't name a user. Use up to 64 letters, digits and . @ - _.")
    if len(password) < _SHORTEST_PASSWORD:
        raise Invalid(f"The password is too short. Give at least {_SHORTEST_PASSWORD} characters.")
    store.manifest()  # nothing is written into a store that can't be read
    salt = secrets.token_hex(16)
    account = Account(name=name, role=role, salt=salt, hash=_hashed(password, salt))
    store.files.replace(_account_file(name), account.model_dump_json().encode())


def remove_user(store: Store, name: str) -> None:
    if store.files.written(_account_file(name)) is None:
        raise NotFound(f"There is no user {name!r}. See `teikei users list`.")
    store.files.delete(_account_file(name))


def list_users(store: Store) -> list[User]:
    accounts = (_read(store, file, Account) for file, _ in store.files.list("users"))
    return sorted(User(account.name, account.role) for account in accounts if account)


def has_users(store: Store) -> bool:
    return store.files.first("users") is not None


def log_in(store: Store, name: str, password: str) -> str | None:
    """A new session's token. None for a wrong name or password, which take equally long."""
    account = _read(store, _account_file(name), Account)
    given = _hashed(password, account.salt if account else "")
    if not account or not hmac.compare_digest(given, account.hash):
        return None
    for file, written in list(store.files.list("sessions")):
        if written < time.time() - SESSION_SECONDS:
            store.files.delete(file)
    token = secrets.token_urlsafe(32)
    session = Session(name=account.name, salt=account.salt, expires=time.time() + SESSION_SECONDS)
    store.files.replace(_session_file(token), session.model_dump_json().encode())
    return token


def log_out(store: Store, token: str) -> None:
    store.files.delete(_session_file(token))


def session_user(store: Store, token: str) -> User | None:
    session = _read(store, _session_file(token), Session)
    if not session or session.expires < time.time():
        return None
    account = _read(store, _account_file(session.name), Account)
    return User(account.name, account.role) if account and account.salt == session.salt else None


def _read(store: Store, file: str, record: type[_Stored]) -> _Stored | None:
    try:
        stored = record.model_validate_json(store.files.read(file).to_pybytes())
    except FileNotFoundError:
        return None
    except ValidationError:
        raise Unavailable(f"{store.address}: {file} is damaged. Delete it, and add the user again.") from None
    if stored.format > ACCOUNT_FORMAT:
        raise Unavailable(f"{store.address}: {file} was written by a later Teikei. Upgrade Teikei.")
    return stored


def _plain(text: str) -> str:
    """An IME may give either width."""
    return unicodedata.normalize("NFKC", text)


def _hashed(password: str, salt: str) -> str:
    secret = _plain(password).encode(errors="replace")
    return hashlib.scrypt(secret, salt=salt.encode(), n=2**14, r=8, p=5).hex()


def _account_file(name: str) -> str:
    return f"users/{digest(_plain(name).casefold().encode(errors='replace'))}.json"


def _session_file(token: str) -> str:
    return f"sessions/{digest(token.encode(errors='replace'))}.json"
