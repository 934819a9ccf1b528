"""The command line run inside the test's process, in an empty folder, so that a case costs milliseconds."""

import json
import os
import signal
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from orchestration.cli.app import main
from teikei.timecodes import format_time

HARBOUR = ["入り江の奥に港町があります。", "朝早く 漁船が戻ってきました。"]
PASS = ["峠の茶屋に着きました。", "ここから先は下り坂です。"]
TEMPLE = ["杉木立の中に古い寺があります。", "鐘の音が谷に響きます。"]


class Said(NamedTuple):
    out: str
    err: str


class User:
    def __init__(self, capsys, monkeypatch):
        self._capsys, self._monkeypatch = capsys, monkeypatch

    def __call__(self, *arguments, status=0):
        self._monkeypatch.setattr(sys, "argv", ["teikei", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        said = Said(*self._capsys.readouterr())
        assert stopped.value.code == status, said.err
        return said

    def records(self, *arguments, **options):
        return [json.loads(line) for line in self(*arguments, "--format", "jsonl", **options).out.splitlines()]

    def files(self):
        """Each programme's file, below the test's folder."""
        rows = self.records("programmes", "list")
        return {row["programme"]: row["source"] and os.path.relpath(row["source"]) for row in rows if row["programme"]}

    def causes(self, *options):
        rows = self.records("programmes", "list", *options)
        return {os.path.relpath(row["source"]): row["cause"] for row in rows if row["cause"]}

    def show(self, name):
        return self.records("programmes", "show", name)[0]


@pytest.fixture
def user(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("TEIKEI_STORE", "TEIKEI_BROKER_URL"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("TEIKEI_WORKERS", "1")
    monkeypatch.setenv("TEIKEI_CACHE", str(tmp_path / ".cache"))
    handler = signal.getsignal(signal.SIGTERM)
    yield User(capsys, monkeypatch)
    signal.signal(signal.SIGTERM, handler)


def srt(lines, start=10):
    """Line n, counted from 0, runs for 4 seconds from `start` + 5n."""
    times = [[format_time(start + 5 * n + end).replace(".", ",") for end in (0, 4)] for n in range(len(lines))]
    return "".join(f"{n + 1}\n{' --> '.join(times[n])}\n{line}\n\n" for n, line in enumerate(lines))


def write(name, content=HARBOUR):
    """Bytes, text, or the lines of an SRT file."""
    content = srt(content) if isinstance(content, list) else content
    (path := Path(name)).parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def snapshot(folder="teikei-store"):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()
    }
