"""What a job is asked to do, and where it stands."""

from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal

from pydantic import AfterValidator, BaseModel, JsonValue, PositiveInt

# Covers specs, records and leases. A new field with a default needs no new format.
JOB_FORMAT = 1


class Recipe(BaseModel):
    """How to train. None leaves a setting to the method."""

    kind: str
    method: Literal["default", "paper"] = "default"
    base: str | None = None  # the name of the model to boost on from
    stages: PositiveInt | None = None
    rounds: PositiveInt | None = None
    min_support: PositiveInt | None = None
    names: list[str] = []  # the user's own, for the key finder
    without: list[str] = []  # families of patterns to leave out


class Spec(BaseModel):
    """What a job is asked to do. `orchestration.pipelines.kinds` says which function runs each `job_kind`."""

    job_kind: ClassVar[str]


class FilesSpec(Spec):
    """A job that starts by ingesting files. When it is detached, the submitter copies them into the store."""

    paths: list[Annotated[Path, AfterValidator(Path.absolute)]] = []
    prefix: str | None = None
    uploads: list[str] = []  # the names of files that the submitter had as bytes


class IngestSpec(FilesSpec):
    job_kind = "ingest"


class ExtractSpec(FilesSpec):
    job_kind = "extract"
    kinds: list[str] = []
    model: str | None = None
    reasons: bool = False
    fast: bool = False  # leave out the encoder stage


class ChaptersSpec(FilesSpec):
    job_kind = "chapters"


class TrailerSpec(FilesSpec):
    job_kind = "trailer"
    programmes: list[str] = []  # stored ones, beside those of the paths
    model: str | None = None
    method: Literal["default", "paper"] | None = None  # None leaves it to the model
    options: dict[str, JsonValue] = {}  # the fields of `teikei.trailers.options.TrailerOptions`
    discard_edits: bool = False  # replace the named programmes' trailers even if an editor has changed them


class RenderSpec(Spec):
    """It holds every cut, so the video is what was asked for even if the trailer is changed while it waits."""

    job_kind = "render"
    output: Annotated[Path, AfterValidator(Path.absolute)]  # written by the driver
    shots: list[dict[str, JsonValue]]  # the fields of `teikei.video.shots.Shot`
    frame_rate: str
    height: PositiveInt | None = None
    left_out: list[str] = []  # a sentence on clips that have no footage


class TrainSpec(Spec):
    job_kind = "train"
    recipe: Recipe
    name: str | None = None
    promote: bool = False
    force: bool = False  # promote it with no comparison


class PromoteSpec(Spec):
    job_kind = "promote"
    model: str
    force: bool = False


class EvaluateSpec(Spec):
    job_kind = "evaluate"
    recipe: Recipe  # for cross-validation
    model: str | None = None
    cross_validate: bool = False
    by_series: bool = False
    min_score: float | None = None
    fast: bool = False


class NightlySpec(Spec):
    job_kind = "nightly"
    inbox: Annotated[Path, AfterValidator(Path.absolute)] | None = None  # read by the driver, when the job runs
    fast: bool = False  # for extraction; models are always compared in full


class Document(BaseModel):
    format: int = JOB_FORMAT


class Submission(Document):
    """Written once."""

    id: str
    kind: str
    spec: dict[str, Any]
    submitted: float


class Lease(Document):
    holder: str | None = None  # a process and its host; None once it is released
    renewed: float = 0
    lapse: float = 10  # it ends so many seconds after its last renewal


class JobProgress(BaseModel):
    """What a job's record and its status have in common."""

    detached: bool = False
    attempt: int = 0  # how many drivers have taken it up
    phase: str = ""
    unit: str = ""
    done: int = 0
    total: int = 0
    rate: float | None = None  # units a second
    seconds_left: float | None = None  # of this phase
    waiting: str | None = None  # what keeps it from moving
    failures: list[str] = []
    error: str | None = None
    result: dict[str, Any] = {}


JobState = Literal["queued", "running", "done", "failed", "cancelled", "interrupted"]


class JobRecord(Lease, JobProgress):
    """Where a job stands, as stored. Only the holder of the job's newest lease writes it."""

    state: JobState
    started: float = 0  # when the last driver took it up


class _JobHeading(BaseModel):
    id: str
    kind: str | None = None
    holder: str | None = None
    state: JobState | Literal["unreadable"]


class JobStatus(JobProgress, _JobHeading):
    """Where a job stands, as users see it."""

    submitted: str = ""  # ISO 8601, in UTC
    updated: str = ""
    spec: dict[str, Any] = {}


class Staged(BaseModel):
    """The tables that stand for a detached job's files."""

    files: str  # STAGED
    rows: str  # for the index, needing no worker
