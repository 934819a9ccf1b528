"""What every route needs: the store, the settings, and who is asking."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends, HTTPException, Query, Request

from schemas.accounts import ROLES, Role
from schemas.api import ProgrammeId
from workers.settings import Settings
from workers.store import Store


@dataclass(frozen=True)
class Site:
    store: Store
    settings: Settings
    exposed: bool = False  # reached from other machines, so that a login is needed even if no user is left
    hosts: frozenset[str] = frozenset()  # its names, beside loopback's
    flower_url: str | None = None
    runs_jobs: bool = False


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


def needs(role: Role) -> Any:
    """A dependency that refuses the roles below this one."""

    async def check(request: Request) -> None:
        if ROLES.index(request.state.role) < ROLES.index(role):
            raise HTTPException(403, f"This needs the role {role}, and yours is {request.state.role}.")

    return Depends(check)


ThisSite = Annotated[Site, Depends(_site)]
Programme = Annotated[ProgrammeId, Query(alias="id", description="A programme's whole id")]
Offset = Annotated[int, Query(ge=0, lt=2**31)]
