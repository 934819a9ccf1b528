"""Chromium, and videos for it to play."""

import csv
import shutil
import subprocess
from pathlib import Path

import imageio_ffmpeg
import pytest
from playwright.sync_api import expect, sync_playwright

from orchestration.archive.catalogue import attach_catalogue

PATIENCE = 60_000  # milliseconds
# So that a slow machine does not find the video further on.
HOLD_STILL = "video => { video.playbackRate = video.defaultPlaybackRate = 0 }"
SCRIPT = "<script>alert(1)</script>"
MARKUP = "</script><script>alert(1)</script><!--<script><img src=x onerror=alert(2)>"


@pytest.fixture(scope="module")
def browser():
    assert shutil.which("chromium"), "these tests need chromium; scripts/test installs it"
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def visit(browser):
    """Opens a file with no network, or an address. A page may raise no error, and ask nothing of any other site."""
    faults, pages = [], []

    def open_page(target, fragment="", **options):
        is_file = isinstance(target, Path)
        pages.append(page := browser.new_page(offline=is_file, **options))
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", lambda error: faults.append(error.stack or error))
        page.on("dialog", lambda dialog: dialog.type == "confirm" or faults.append(dialog))
        page.on("dialog", lambda dialog: dialog.accept())
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message))
        own = () if is_file else (target, "data:")
        page.on(
            "request",
            lambda one: one.resource_type in ("document", "media") or one.url.startswith(own) or faults.append(one),
        )
        page.goto((target.as_uri() if is_file else target) + fragment)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not faults


def attach(store, teikei, programme, **cells):
    with (path := teikei.folder / "catalogue.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["programme", *cells], [programme, *cells.values()]])
    attach_catalogue(store, path)


def film(teikei, seconds, extension="webm"):
    """An .mp4 is H.264."""
    path = teikei.folder / f"映像 #1.{extension}"
    picture = ["-f", "lavfi", "-i", f"color=s=64x36:r=1:d={seconds}"]
    subprocess.run([imageio_ffmpeg.get_ffmpeg_exe(), "-v", "error", *picture, path], check=True)
    return path
