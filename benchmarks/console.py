"""Times searches and verdicts from 20 clients of `teikei serve`, while a job composes the archive's trailers.

    uv run python benchmarks/console.py STORE [PAUSE]

STORE is a copy of a store in which `teikei extract` has run: verdicts are added to it. Each client pauses PAUSE seconds
on average between requests, 2 by default. One request in four is a verdict, and the rest are searches with facets.
"""

import os
import random
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any

import httpx
import numpy as np
import psutil

CLIENTS, SECONDS = 20, 40
PHRASES = ["京都の寺", "ラーメン屋", "静岡県", "京都 庭", "きょうと", "温泉", ""]


def visit(client: httpx.Client, texts: list[str], rows: list[Any], pause: float, seed: int) -> list[tuple[str, float]]:
    chance, timings, end = random.Random(seed), [], time.monotonic() + SECONDS
    while time.monotonic() < end:
        time.sleep(chance.uniform(0, 2 * pause))
        started = time.perf_counter()
        if is_verdict := chance.random() < 0.25:
            row = rows.pop()
            found = {field: row[field] for field in ("kind", "name", "start", "end")}
            verdict = {"programme": row["programme"], "verdict": chance.choice(["yes", "no"]), "text": row["text"]}
            client.post("verdicts", json=verdict | {"passage": found, "found": found}).raise_for_status()
        else:
            client.get("search", params={"q": chance.choice(texts), "limit": 20, "facets": True}).raise_for_status()
        timings.append(("verdict" if is_verdict else "search", time.perf_counter() - started))
    return timings


def measure(client: httpx.Client, server: psutil.Process, pause: float) -> None:
    while server.status() != psutil.STATUS_ZOMBIE:
        with suppress(httpx.ConnectError):
            client.get("session")
            break
        time.sleep(0.2)
    texts = [name["name"] for name in client.get("names", params={"limit": 100}).json()] + PHRASES * 5
    rows = client.get("review", params={"limit": 1000}).json()["items"]
    client.get("search", params={"q": PHRASES[0]})
    job = client.post("jobs", json={"job": "trailer"}).json()["id"]
    while client.get(f"jobs/{job}").json()["state"] == "queued":
        time.sleep(0.5)
    used = sum(server.cpu_times()[:2])
    with ThreadPoolExecutor(CLIENTS) as threads:
        timings = [
            one for own in threads.map(partial(visit, client, texts, rows, pause), range(CLIENTS)) for one in own
        ]
    used = sum(server.cpu_times()[:2]) - used
    print(f"The job is {client.get(f'jobs/{job}').json()['state']}; the load is {os.getloadavg()[0]:.1f}.")
    print(f"The server used {1000 * used / len(timings):.0f} ms of processor time a request.")
    client.post(f"jobs/{job}/cancel")
    for wanted in ("search", "verdict"):
        own = [1000 * seconds for sort, seconds in timings if sort == wanted]
        print(f"{wanted}: {len(own)} requests, median {np.median(own):.0f} ms, 95th {np.percentile(own, 95):.0f} ms")


if __name__ == "__main__":
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "orchestration", "serve", f"--port={port}"]
    settings = {"TEIKEI_STORE": sys.argv[1], "TEIKEI_WORKERS": "1"}
    with psutil.Popen(command, env=os.environ | settings, stdin=subprocess.DEVNULL) as server:
        try:
            with httpx.Client(base_url=f"http://127.0.0.1:{port}/api", timeout=None, trust_env=False) as client:
                measure(client, server, float(sys.argv[2]) if sys.argv[2:] else 2.0)
        finally:
            server.terminate()
