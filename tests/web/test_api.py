"""The API gives what the command line gives, and no request makes it fail."""

import subprocess
import sys
from pathlib import Path

import opentimelineio as otio

from tests import planted
from tests.conftest import wait_for

KAKEGAWA, KYOTO, TOKYO = planted.PROGRAMMES
PICKED = ("programme", "kind", "name", "first_sentence", "last_sentence")


def test_it_gives_what_the_commands_give(server, teikei):
    client = server.client()

    def items(path, **params):
        return client.get(path, params=params).raise_for_status().json()["items"]

    for params, arguments in [
        ({"q": "京都"}, ["京都"]),
        ({"q": "城", "limit": 2}, ["城", "--limit", 2]),
        ({"q": "茶", "mentions": True}, ["茶", "--mentions"]),
        ({"series": "旅", "since": "2022", "min_score": 0.4}, ["--series", "旅", "--since", 2022, "--min-score", 0.4]),
    ]:
        assert items("search", **params) == teikei.records("search", *arguments) != []
    assert items("search", q="京都", offset=1, limit=2) == teikei.records("search", "京都")[1:3]
    assert client.get("names", params={"limit": 100}).json() == teikei.records("names")
    assert items("models") == teikei.records("models", "list")
    passages, exported = (
        client.get("programme", params={"id": KYOTO}).json()["passages"],
        teikei.records("export", KYOTO),
    )
    assert passages == [{field: one[field] for field in own} for own, one in zip(passages, exported, strict=True)]
    assert [one["id"] for one in items("programmes", q="２０２")] == [KYOTO, KAKEGAWA]
    refusal = client.get("search", params={"since": "soon"})
    assert refusal.status_code == 400
    assert refusal.json()["detail"] in teikei("search", "--since", "soon", status=1).stderr

    picks = [{field: hit[field] for field in PICKED} for hit in items("search", q="京都")]
    for format_ in ("csv", "edl"):
        reel = client.post("reel", json={"picks": picks, "format": format_, "title": "京都"})
        teikei("export", "--search", "京都", "-o", f"hits.{format_}")
        assert reel.content == (teikei.folder / f"hits.{format_}").read_bytes()
    picks = [{field: hit[field] for field in PICKED} for hit in items("search", name=["掛川城", "大坂城", "江戸城"])]
    assert len(picks) == 3
    reel = client.post("reel", json={"picks": picks[::-1], "format": "otio"})
    clips = otio.adapters.read_from_string(reel.text).video_tracks()[0].find_clips()
    assert [clip.name for clip in clips] == [pick["name"] for pick in picks[::-1]]
    assert client.post("reel", json={"picks": [picks[0] | {"name": "奈良"}], "format": "edl"}).status_code == 404


def test_a_queued_job_runs_after_a_restart(store, teikei, serve):
    server = serve("--no-jobs")
    job = server.client().post("jobs", json={"job": "chapters"}).json()
    assert "No orchestrator" in job["waiting"][0]
    server.kill()
    client = serve().client()
    wait_for(lambda: client.get(f"jobs/{job['id']}").json()["state"] == "done")
    assert client.get("jobs").json()["items"] == teikei.records("jobs", "list")
    assert client.get("programme", params={"id": KYOTO}).json()["chapters"]


def test_schemathesis_finds_no_server_error(store, teikei, serve):
    server = serve("--no-jobs")
    # So that requests get past the look-up of their programme.
    (teikei.folder / "schemathesis.toml").write_text(f'[parameters]\n"query.id" = "{KYOTO}"\n', "utf-8")
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/api/openapi.json"]
    options = "--checks not_a_server_error --phases fuzzing --seed 1 --max-examples 10 --generation-database none"
    patient = "--suppress-health-check all --request-timeout 120"
    done = subprocess.run(
        [*command, *f"{options} {patient}".split()], cwd=teikei.folder, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout[-5000:]
