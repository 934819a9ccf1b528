import pytest

from orchestration.services.demo import SAMPLE
from teikei.models import bundled_model
from workers.store import Store

TRAVEL = sorted(SAMPLE.glob("travel/*.srt"))


def add_model(teikei, name, **changes):
    """The bundled place model with some fields changed, which is quicker than training one."""
    (file := teikei.folder / f"{name}.json").write_bytes(bundled_model("place").model_copy(update=changes).to_bytes())
    teikei("models", "import", file, "--name", name)


def last_extracted(teikei):
    """How many programmes the newest job read."""
    jobs = Store(str(teikei.store)).files.list("jobs")
    newest = max((written, name) for name, written in jobs if name.endswith("submission.json"))[1].split("/")[1]
    return teikei.records("jobs", "show", newest)[0]["result"]["extracted"]


@pytest.fixture
def extracted(teikei):
    """Three programmes, each in a segment of its own, with their places."""
    for path in TRAVEL[:3]:
        teikei("extract", "--fast", path, "--kind", "place")
    return teikei
