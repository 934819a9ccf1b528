"""teikei up, Flower, the logs and the health probe."""

import json
import os
import re
import signal
import socket
import stat

import psutil
import pytest

from tests.conftest import free_port, wait_for
from tests.operations.conftest import flower_tasks, get, listens


def test_up_runs_a_detached_job_that_flower_shows(teikei, quiz):
    teikei("ingest", quiz.inbox)
    teikei("labels", "add", quiz.labels(quiz.training))
    redis_port, flower_port, console_port = free_port(), free_port(), free_port()
    teikei.env["TEIKEI_LAPSE_SECONDS"] = "3"
    up = teikei.start(
        "up",
        "--redis-port",
        redis_port,
        "--flower-port",
        flower_port,
        "--console-port",
        console_port,
        TEIKEI_NIGHTLY_AT="23:59:59",
    )
    wait_for(lambda: up.poll() is not None or "Teikei is up" in up.log.read_text(), 240)
    assert up.poll() is None, up.log.read_text()
    settings = teikei.folder / f"cache/up-{redis_port}.env"
    assert stat.S_IMODE(settings.stat().st_mode) == 0o600
    teikei.env |= dict(re.findall(r"export (\w+)=(.*)", settings.read_text()))
    password = re.search(r"//:(\w+)@", teikei.env["TEIKEI_BROKER_URL"])[1]
    sockets = [one for child in up.children() for one in child.net_connections() if one.status == "LISTEN"]
    assert {tuple(one.laddr) for one in sockets} == {
        ("127.0.0.1", port) for port in (redis_port, flower_port, console_port)
    }
    assert f":{flower_port}" in get(console_port, "/api/session").text
    assert "--redis-port" in teikei("up", "--redis-port", redis_port, status=1).stderr

    next(child for child in up.children() if child.cmdline()[-1] == "orchestrator").kill()
    wait_for(lambda: "orchestrator ended" in up.log.read_text())
    job = teikei("train", "place", "--stages", 2, "--rounds", 3, "--detach").stdout.strip()
    wait_for(lambda: teikei.records("jobs", "show", job)[0]["state"] not in ("queued", "running"), 400)
    assert teikei.records("jobs", "show", job)[0]["state"] == "done"

    def a_round():
        tasks = flower_tasks(flower_port)
        assert all(len(str(task[field])) < 120 for task in tasks for field in ("args", "kwargs", "result"))
        return next((task for task in tasks if re.fullmatch(r"stage \d, round \d, shard 0", task["args"])), None)

    task = wait_for(a_round)
    assert (task["name"], task["kwargs"]) == ("teikei.best_stumps", f"job {job}")
    metrics = get(flower_port, "/metrics").text
    assert 'flower_task_runtime_seconds_count{task="teikei.best_stumps"' in metrics and job not in metrics
    pages = ["/", "/broker", f"/task/{task['uuid']}", f"/worker/{task['worker']}"]
    for page in (get(flower_port, path) for path in pages):
        assert page.status == 200 and password not in page.text

    services = up.children(recursive=True)
    up.send_signal(signal.SIGINT)
    assert up.wait(120) == 0
    wait_for(lambda: not any(one.is_running() and one.status() != psutil.STATUS_ZOMBIE for one in services))
    assert not listens(redis_port) and not listens(flower_port)
    log = up.log.read_text()
    events = [json.loads(line) for line in log.splitlines() if line.startswith("{")]
    assert {event["service"] for event in events} == {"up", "worker", "orchestrator", "beat", "flower", "console"}
    assert {event["service"] for event in events if event["job"] == job} == {"worker", "orchestrator"}
    assert password not in log and "Traceback" not in log


def test_flower_needs_a_login_anywhere_but_on_loopback(teikei):
    teikei.start_redis()
    with socket.create_server(("127.0.0.1", 0)) as taken:  # so that even a broken guard could not listen
        refusal = teikei("flower", "--address", "0.0.0.0", "--port", taken.getsockname()[1], status=1)
    assert "TEIKEI_FLOWER_LOGIN" in refusal.stderr


@pytest.mark.parametrize(
    ("name", "value"),
    [("NIGHTLY_AT", "25:00"), ("NIGHTLY_AT", "2"), ("TIME_ZONE", "Tokyo"), ("FLOWER_LOGIN", "hidden")],
)
def test_a_wrong_setting_stops_a_service_at_once(teikei, name, value):
    refusal = teikei("beat", status=1, **{f"TEIKEI_{name}": value}).stderr
    assert f"TEIKEI_{name}" in refusal and "hidden" not in refusal


def test_a_stuck_service_fails_its_probe(teikei):
    (file := teikei.folder / "alive").touch()
    teikei("health", TEIKEI_HEALTH_FILE=str(file))
    os.utime(file, (0, file.stat().st_mtime - 200))
    assert "no sign of life" in teikei("health", status=1, TEIKEI_HEALTH_FILE=str(file)).stderr
