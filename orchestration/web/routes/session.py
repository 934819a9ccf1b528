"""Logging in and out."""

import threading
import time
from collections import deque

from fastapi import APIRouter, HTTPException, Request, Response

from orchestration.services import users
from orchestration.web.guard import COOKIE
from orchestration.web.site import ThisSite
from schemas.api import Login, Visit

router = APIRouter()
_TRIES_A_MINUTE = 10  # failed ones, from one address
_failures: deque[tuple[float, str]] = deque(maxlen=10_000)
_one_login = threading.Lock()  # a hash takes 16 MB, and guesses must not outrun their count


@router.get("/session")
def visit(site: ThisSite, request: Request) -> Visit:
    """Who is asking, and this server's limits."""
    role, user = request.state.role, request.state.user
    return Visit(role=role, user=user, flower_url=role and site.flower_url, runs_jobs=site.runs_jobs)


@router.post("/session", status_code=204)
def log_in(site: ThisSite, login: Login, request: Request, response: Response) -> None:
    """Sets the cookie that the other routes need."""
    client = request.client.host if request.client else ""
    with _one_login:
        since = time.monotonic() - 60
        if sum(who == client and when > since for when, who in _failures) >= _TRIES_A_MINUTE:
            raise HTTPException(429, "Too many failed logins. Wait a minute.", {"Retry-After": "60"})
        if not (token := users.log_in(site.store, login.name, login.password)):
            _failures.append((time.monotonic(), client))
            raise HTTPException(401, "The name or the password is wrong.")
    secure = "https" in (request.url.scheme, request.headers.get("origin", "").partition(":")[0])
    response.set_cookie(COOKIE, token, users.SESSION_SECONDS, secure=secure, httponly=True, samesite="strict")


@router.delete("/session", status_code=204)
def log_out(site: ThisSite, request: Request, response: Response) -> None:
    users.log_out(site.store, request.cookies.get(COOKIE, ""))
    response.delete_cookie(COOKIE)
