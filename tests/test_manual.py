"""The manual's examples run as written, from a wheel that is installed outside the checkout."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from orchestration.services.demo import SAMPLE

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(console|python)\n(.*?)^```", re.M | re.S)


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    subprocess.run(["uv", "build", "--quiet", "--wheel", "--out-dir", folder, ROOT], check=True)
    subprocess.run(["uv", "venv", "--quiet", "--python", sys.executable, folder / "venv"], check=True)
    install = ["uv", "pip", "install", "--quiet", "--compile-bytecode", "--python", folder / "venv"]
    # The manual shows that these two open the results.
    subprocess.run([*install, *folder.glob("*.whl"), "duckdb", "pandas"], check=True, cwd=folder)
    return folder / "venv" / "bin"


def script_of(page):
    """One shell script, since a command may use what an earlier one set."""
    lines = ["set -e"]
    for language, block in BLOCK.findall(page.read_text("utf-8")):
        if language == "python":
            lines.append(f"python - <<'END_OF_PYTHON'\n{block}END_OF_PYTHON")
        else:
            lines += re.findall(r"^\$ ((?:.*\\\n)*.*)", block, re.M)
    return "\n".join(lines)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))], ids=lambda p: p.name
)
def test_a_pages_examples_run(page, installed, teikei):
    for genre in ("travel", "nature"):
        shutil.copytree(SAMPLE / genre, teikei.folder / "captions", dirs_exist_ok=True)
    env = {name: value for name, value in teikei.env.items() if name not in ("PYTHONPATH", "VIRTUAL_ENV")}
    env["PATH"] = f"{installed}:{env['PATH']}"
    done = subprocess.run(
        ["bash", "-xc", script_of(page)], cwd=teikei.folder, env=env, capture_output=True, text=True, timeout=900
    )
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr[-2000:]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings], target


def test_every_command_is_listed():
    from typer.main import get_command

    from orchestration.cli.app import app

    listed = re.findall(r"`([a-z-]+)", (ROOT / "docs" / "commands.md").read_text("utf-8"))
    assert set(get_command(app).commands) <= set(listed)
