"""The console's users and their sessions, as stored."""

from typing import Literal, get_args

from pydantic import BaseModel

ACCOUNT_FORMAT = 1

Role = Literal["viewer", "reviewer", "operator"]
ROLES: tuple[Role, ...] = get_args(Role)  # each may do all that those before it may


class Account(BaseModel):
    format: int = ACCOUNT_FORMAT
    name: str
    role: Role
    salt: str  # new with each password, which ends the sessions of the last
    hash: str  # scrypt


class Session(BaseModel):
    """Stored under a digest of its token, so that whoever reads the store can't use it."""

    format: int = ACCOUNT_FORMAT
    name: str
    salt: str
    expires: float
