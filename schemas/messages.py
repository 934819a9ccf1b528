"""What drivers and workers say to each other: fields that JSON can hold, and raw bytes for arrays."""

from collections.abc import Mapping
from typing import Any, ClassVar, Generic, Literal, Self, TypeVar

from pydantic import BaseModel, Field


class Message(BaseModel):
    data: bytes = Field(b"", exclude=True, repr=False)

    def to_fields(self) -> dict[str, Any]:
        """The message for Celery, whose JSON can hold bytes. `model_validate` reads it back."""
        return self.model_dump(mode="json") | {"data": self.data}

    def encode(self) -> bytes:
        """The message for a pipe or a file: a line of JSON, then the data."""
        return b"".join([self.model_dump_json().encode(), b"\n", self.data])

    @classmethod
    def decode(cls, encoded: bytes) -> Self:
        line, _, data = encoded.partition(b"\n")
        message = cls.model_validate_json(line)
        message.data = data
        return message


class Request(Message):
    """A call to a process of the local pool. Its data is an encoded task."""

    task: str
    store: str
    job: str
    label: str


class Outcome(Message):
    """The answer to a request. Its data is an encoded reply."""

    state: Literal["done", "failed", "crashed"]
    error: str = ""


class NodeStatus(BaseModel):
    """A Celery node's answer to the inspect command `teikei_status`."""

    version: str
    processes: int
    tasks: set[str]  # the ids of those that it runs, has taken or will retry


Reply = TypeVar("Reply", bound=Message)


class Task(Message, Generic[Reply]):
    """Short and idempotent: it only writes files named by their content, or by the task itself."""

    name: ClassVar[str]
    reply: ClassVar[type[Message]] = Message

    def affinity(self) -> int | None:
        """Tasks with the same number should run on the same worker."""
        return None

    def halves(self) -> list[Self]:
        """The same work as two tasks, to find the programme that kills workers. Empty if it can't be split."""
        return []


class Written(Message):
    file: str


class Ingest(Task[Message]):
    """Reads and parses files of a bundle into a segment. The reply's data is their rows of the index."""

    name = "ingest"
    bundle: str
    sources: list[str]

    def halves(self) -> list[Self]:
        return [self.model_copy(update={"sources": half}) for half in _halves(self.sources)]


class Rows(BaseModel):
    """Where a programme's sentences are."""

    programme: str
    segment: str
    first_row: int
    sentences: int


class ProgrammesTask(Task[Reply]):
    """Reads some programmes of one segment."""

    programmes: list[Rows]

    @property
    def segment(self) -> str:
        return self.programmes[0].segment

    def halves(self) -> list[Self]:
        return [self.model_copy(update={"programmes": half}) for half in _halves(self.programmes)]


class FindChapters(ProgrammesTask[Written]):
    name = "chapters"
    reply = Written


class Extracted(Message):
    files: list[str]  # a table for each model


class Extract(ProgrammesTask[Extracted]):
    name = "extract"
    reply = Extracted
    models: list[str]
    reasons: bool = False
    fast: bool = False
    blurbs: dict[str, str] = {}  # by programme, for trailer models

    def with_blurbs(self, blurbs: Mapping[str, str]) -> Self:
        own = {rows.programme: blurbs[rows.programme] for rows in self.programmes if rows.programme in blurbs}
        return self.model_copy(update={"blurbs": own})


class RenderedShot(Message):
    undrawn: list[str]  # characters that the font lacks


class Render(Task[RenderedShot]):
    """Encodes a shot into the file `piece`, one of its job's own. The other fields are models of `teikei.video`."""

    name = "render"
    reply = RenderedShot
    shot: dict[str, Any]
    footage: dict[str, Any] | None
    canvas: dict[str, Any]
    piece: str


class Part(Message):
    """Some of a training's examples. As a reply, its data is their labelling."""

    examples: str
    vocabulary: str
    chosen: list[int] | None = None  # all, if None


class Collect(Task[Part]):
    """Makes examples from labelled programmes. With a model that has stages, this mines its hard negatives."""

    name = "collect"
    reply = Part
    programmes: list[Rows]
    labels: str
    model: str
    base: str | None
    fold: int
    part: Literal["stage", "before", "after"]
    unnamed: bool
    extents: list[tuple[int, int]]
    without: list[str]


class CollectRole(Task[Part]):
    """Makes examples for a trailer's role: from the programmes' sentences, or with none, from the written lines."""

    name = "collect_role"
    reply = Part
    examples: str
    programmes: list[Rows]
    model: str
    base: str | None
    fold: int
    role: Literal["intro", "feature", "question", "closing"]


class CountWords(Task[Message]):
    """The reply's data is the frequencies, as JSON."""

    name = "count_words"
    programmes: list[Rows]


class Enumerate(Task[Written]):
    name = "enumerate"
    reply = Written
    part: Part
    subtree_nodes: int


class Matrix(Message):
    """Stored, so that any worker can build any shard of examples by patterns."""

    parts: list[Part]
    enumerations: list[str]
    patterns: str  # the ids that are kept


class BestStumps(Task[Message]):
    """Its data is the queries; with none, it only builds the shard. The reply's data is the candidates."""

    name = "best_stumps"
    matrix: str
    shard: int
    shards: int

    def affinity(self) -> int:
        return self.shard


Item = TypeVar("Item")


def _halves(items: list[Item]) -> list[list[Item]]:
    return [items[: len(items) // 2], items[len(items) // 2 :]] if len(items) > 1 else []
