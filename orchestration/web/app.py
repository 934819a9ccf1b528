"""Puts the API and the console's files together."""

from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles

from orchestration.web.guard import Guard
from orchestration.web.routes import jobs, models, programmes, review, search, session, trailers
from orchestration.web.site import Site
from schemas.api import Problem
from teikei.errors import Conflict, NotFound, TeikeiError, Unavailable, explained
from teikei.report.page import ASSETS

_STATIC = Path(__file__).parent / "static"
_MOST_BODY_BYTES = 2**20  # but for uploads
_STATUSES = ((NotFound, 404), (Conflict, 409), (Unavailable, 503), (TeikeiError, 400), (OSError, 503))


def create_app(site: Site) -> FastAPI:
    app = FastAPI(
        title="Teikei",
        version=version("teikei"),
        openapi_url="/api/openapi.json",
        docs_url=None,  # both pages load scripts from the network
        redoc_url=None,
        max_body_size=_MOST_BODY_BYTES,
        responses={"4XX": {"model": Problem}},
    )
    app.state.site = site
    app.add_middleware(Guard, site=site)
    for faulty in (TeikeiError, OSError):
        app.add_exception_handler(faulty, _explain)
    app.add_exception_handler(RequestValidationError, _explain_request)
    for area in (session, search, programmes, review, trailers, jobs, models):
        app.include_router(area.router, prefix="/api", tags=[area.__name__.rpartition(".")[2]])
    app.add_api_route("/", lambda: FileResponse(_STATIC / "index.html"), include_in_schema=False)
    app.mount("/assets/shared", StaticFiles(directory=ASSETS))
    app.mount("/assets/console", StaticFiles(directory=_STATIC))
    return app


async def _explain(_: Request, error: Exception) -> JSONResponse:
    return _problem(explained(error), next(status for kind, status in _STATUSES if isinstance(error, kind)))


async def _explain_request(_: Request, error: Exception) -> JSONResponse:
    """Without the input, which may be a password."""
    assert isinstance(error, RequestValidationError)
    return _problem("; ".join(f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors()[:5]), 422)


def _problem(detail: str, status: int) -> JSONResponse:
    return JSONResponse({"detail": detail.encode(errors="backslashreplace").decode()}, status)
