"""Who may do what, and what the server refuses to anyone."""

import psutil
import pytest
from fastapi.testclient import TestClient

from orchestration.services import users
from orchestration.web.app import create_app
from orchestration.web.routes import session
from orchestration.web.site import Site
from schemas.accounts import ROLES
from schemas.api import MOST_UPLOAD_BYTES
from tests import planted
from tests.browsers import attach, film
from workers.settings import Settings

KAKEGAWA, KYOTO, TOKYO = planted.PROGRAMMES
PASSWORD = "合言葉は山と川です"
# Any other operation is an operator's, so one that is added without a role fails the test.
LEAST_ROLES = {
    "viewer": "GET search|GET names|POST reel|GET programmes|GET programme|GET programme/reasons|GET programme/media|"
    "GET trailer|GET trailer/alternatives|GET trailer/file|GET models|GET model|GET model/report",
    "reviewer": "GET review|POST verdicts|DELETE verdicts/1|PUT trailer|PATCH trailer|DELETE trailer",
}


@pytest.fixture
def connect(store):
    session._failures.clear()
    return lambda **site: TestClient(create_app(Site(store, Settings(), **site)), "http://127.0.0.1:8420/api/")


def logged_in(client, name):
    assert client.post("session", json={"name": name, "password": PASSWORD}).status_code == 204
    return client


@pytest.mark.parametrize("role", [None, *ROLES])
def test_each_role_is_refused_what_it_may_not_do(store, connect, role):
    paths = connect().get("openapi.json").json()["paths"]
    users.add_user(store, "佐藤", role or "operator", PASSWORD)
    client = logged_in(connect(), "佐藤") if role else connect()
    least = {operation: name for name, own in LEAST_ROLES.items() for operation in own.split("|")}
    operations = [
        (method.upper(), path.removeprefix("/api/").replace("{addition}", "1"))
        for path, methods in paths.items()
        for method in methods
        if path != "/api/session"
    ]
    assert least.keys() < {" ".join(operation) for operation in operations}
    for method, path in operations:
        status, needed = client.request(method, path).status_code, least.get(f"{method} {path}", "operator")
        refusal = 401 if not role else 403 if ROLES.index(role) < ROLES.index(needed) else None
        assert (status if status in (401, 403) else None) == refusal, (method, path)


def test_a_session_outlives_the_server_but_not_its_logout_password_or_user(store, teikei, connect):
    def add(_=None):
        teikei("users", "add", "Sato", "--role", "reviewer", stdin=f"{PASSWORD}\n")

    for end in (lambda client: client.delete("session"), add, lambda _: teikei("users", "remove", "sato")):
        add()
        client, restarted = logged_in(connect(exposed=True), "ｓａｔｏ"), connect(exposed=True)
        restarted.cookies = dict(client.cookies)
        assert restarted.get("session").json()["user"] == "Sato"
        stored = b"".join(path.read_bytes() + path.name.encode() for path in teikei.store.glob("*s/*.json"))
        assert PASSWORD.encode() not in stored and client.cookies["teikei-session"].encode() not in stored
        end(client)
        assert restarted.get("models").status_code == 401


def test_guessing_is_slowed(store, connect):
    users.add_user(store, "sato", "viewer", PASSWORD)
    client = connect()
    statuses = [client.post("session", json={"name": "sato", "password": "wrong"}).status_code for _ in range(11)]
    assert statuses == [401] * 10 + [429]


def test_it_listens_on_loopback_and_elsewhere_needs_a_login(server, teikei):
    listening = [one.laddr.ip for one in server.process.net_connections() if one.status == psutil.CONN_LISTEN]
    assert listening == ["127.0.0.1"]
    # On a port that is taken, so that nothing is served even if the check is missing.
    for options in (["--address", "0.0.0.0"], ["--host-name", "teikei.example"]):
        assert "teikei users add" in teikei("serve", "--port", server.port, *options, status=1).stderr
    assert "another --port" in teikei("serve", "--port", server.port, status=1, process=True).stderr


@pytest.mark.parametrize(
    ("host", "on_loopback", "exposed"),
    [
        ("localhost:8420", 200, 200),
        ("[::1]:8420", 200, 200),
        ("192.0.2.7:8420", 400, 200),
        ("Teikei.example", 400, 200),
        ("other.example", 400, 400),
        ("127.0.0.1.other.example", 400, 400),
        ("[", 400, 400),
    ],
)
def test_foreign_hosts_are_refused(connect, host, on_loopback, exposed):
    assert connect().get("session", headers={"Host": host}).status_code == on_loopback
    named = connect(exposed=True, hosts={"teikei.example"})
    assert named.get("session", headers={"Host": host}).status_code == exposed


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 202),
        ({"Origin": "http://127.0.0.1:8420"}, 202),
        ({"Origin": "http://127.0.0.1:9000"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
    ],
)
def test_cross_site_writes_are_refused(connect, headers, status):
    client = connect()
    assert client.post("jobs", json={"job": "extract"}, headers=headers).status_code == status
    assert client.get("jobs").json()["total"] == (status == 202)


def test_requests_past_the_limits_are_refused(connect):
    client = connect()
    assert client.post("uploads", files={"files": ("big.srt", bytes(MOST_UPLOAD_BYTES))}).status_code == 413
    assert client.post("uploads", files=[("files", (f"{one}.srt", b"")) for one in range(1001)]).status_code == 400
    assert client.post("verdicts", json={"text": "x" * 2**20}).status_code == 413
    assert client.post("jobs", json={"job": "extract", "paths": ["captions"]}).status_code == 422
    assert client.get("jobs").json()["total"] == 0
    assert client.post("uploads", files={"files": ("large.srt", bytes(2**21))}).status_code == 202


def test_only_the_catalogues_videos_are_served_and_with_ranges(store, teikei, connect):
    client, video = connect(), film(teikei, 5, "mp4")
    (notes := teikei.folder / "notes.txt").write_text("private")
    attach(store, teikei, KAKEGAWA, media=video)
    attach(store, teikei, KYOTO, media=notes)
    part = client.get("programme/media", params={"id": KAKEGAWA}, headers={"Range": "bytes=10-19"})
    assert (part.status_code, part.content) == (206, video.read_bytes()[10:20])
    for other in (KYOTO, TOKYO, str(video)):
        assert client.get("programme/media", params={"id": other}).status_code == 404
