"""The manual's examples run from a wheel that is installed outside the checkout, and give what they are there for."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from orchestration.services.demo import SAMPLE

ROOT = Path(__file__).parent.parent
README = ROOT / "README.md"
PAGES = [README, *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(console|python)\n(.*?)^```", re.M | re.S)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.M)
JAPANESE = re.compile("[ぁ-ヶ一-龥]")
# How commands say that they found or changed nothing.
NOTHING = re.compile(r"^(?:(?:Added|Removed|Updated) )?0 |^None\.|^Nothing |^No \w+ (?:was|were) found", re.M)
# The README's commands run exactly as typed. The other pages would only repeat the encoder's work.
WITHOUT_ENCODER = """
export TEIKEI_NIGHTLY_FAST=1
teikei() {
    case $1 in
        extract) command teikei "$@" --fast ;;
        train|evaluate) command teikei "$@" --stages 2 ;;
        *) command teikei "$@" ;;
    esac
}
"""


class Example(NamedTuple):
    command: str
    shown: str  # the output that the page gives, if any


@pytest.fixture(scope="module")
def installed(shared_folder):
    def install(folder):
        subprocess.run(["uv", "build", "--quiet", "--wheel", "--out-dir", folder, ROOT], check=True)
        subprocess.run(["uv", "venv", "--quiet", "--python", sys.executable, folder / "venv"], check=True)
        install = ["uv", "pip", "install", "--quiet", "--compile-bytecode", "--python", folder / "venv"]
        # The manual shows that these two open the results.
        subprocess.run([*install, *folder.glob("*.whl"), "duckdb", "pandas"], check=True, cwd=folder)
        # The same source makes the same kernels. numba checks that, and compiles any that are missing.
        (packages,) = folder.glob("venv/lib/*/site-packages")
        for kernel in ROOT.glob("teikei/**/__pycache__/*.nb[ic]"):
            (copy := packages / kernel.relative_to(ROOT)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(kernel, copy)

    return shared_folder("installed", install) / "venv" / "bin"


def examples_of(page):
    for language, block in BLOCK.findall(page.read_text("utf-8")):
        if language == "python":
            yield Example(f"python - <<'END_OF_PYTHON'\n{block}END_OF_PYTHON", "")
        else:
            yield from (Example(*found) for found in COMMAND.findall(block))


def captions_for(examples):
    """Four programmes, and those whose captions or labels the examples name."""
    text = "\n".join(example.command for example in examples)
    names = {"travel0[1-4]", *re.findall(r"(?:travel|nature)\d\d", text), *re.findall(r"labels/(travel\*)", text)}
    return [file for name in names for file in SAMPLE.glob(f"*/{name}.srt")]


def check_output(example, out, err, folder):
    command = example.command
    if example.shown:
        assert out.rstrip() == example.shown.rstrip()
    if command.startswith("python"):
        assert bool(out.strip()) == ("print(" in command)
    if not command.startswith(("teikei", "TEIKEI_")):
        return
    assert (out + err).strip() or "--output" in command
    assert not NOTHING.search(err)
    if named := re.search(r"(?:--output|-o) (\S+)", command):
        path = folder / named[1]
        files = list(path.iterdir()) if path.is_dir() else [path]
        assert files and all(file.stat().st_size for file in files)
    elif "--format jsonl" in command:
        assert [json.loads(line) for line in out.splitlines()]
    elif "--format table" in command:
        assert out.strip()
        if re.match(r"teikei (extract|search|trailer|names|chapters) ", command):
            assert JAPANESE.search(out)


@pytest.mark.parametrize("page", [page for page in PAGES if any(examples_of(page))], ids=lambda page: page.name)
def test_a_pages_examples_run_and_give_results(page, installed, teikei, tmp_path_factory):
    examples, said = list(examples_of(page)), tmp_path_factory.mktemp("said")
    (teikei.folder / "captions").mkdir()
    for file in captions_for(examples):
        shutil.copy(file, teikei.folder / "captions")
    env = {name: value for name, value in teikei.env.items() if name not in ("PYTHONPATH", "VIRTUAL_ENV")}
    env["PATH"] = f"{installed}:{env['PATH']}"
    # One shell, since a command may use what an earlier one set.
    script = ["set -eo pipefail", "" if page == README else WITHOUT_ENCODER]
    script += [f"{{ {one.command}\n}} >'{said}/{n}.out' 2>'{said}/{n}.err'" for n, one in enumerate(examples)]
    status = subprocess.run(["bash", "-c", "\n".join(script)], cwd=teikei.folder, env=env, timeout=900).returncode

    outputs = []
    for number, example in enumerate(examples):
        if (said / f"{number}.out").exists():
            outputs.append([(said / f"{number}.{stream}").read_text("utf-8") for stream in ("out", "err")])
            print(f"$ {example.command}", outputs[-1][0][:400], outputs[-1][1][-2000:], sep="\n")
    assert status == 0
    for example, (out, err) in zip(examples, outputs, strict=True):
        assert "Traceback" not in err
        check_output(example, out, err, teikei.folder)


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
