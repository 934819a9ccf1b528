"""What drivers and workers say to each other: a line of JSON, then raw bytes for arrays."""

from collections.abc import Mapping
from typing import ClassVar, Generic, Literal, Self, TypeVar

from pydantic import BaseModel, Field


class Message(BaseModel):
    data: bytes = Field(b"", exclude=True, repr=False)

    def encode(self) -> bytes:
        return b"".join([self.model_dump_json().encode(), b"\n", self.data])

    @classmethod
    def decode(cls, encoded: bytes) -> Self:
        line, _, data = encoded.partition(b"\n")
        message = cls.model_validate_json(line)
        message.data = data
        return message


class Request(Message):
    """Its data is an encoded task."""

    task: str
    store: str
    job: str
    label: str
    recurs: bool = False
    line: str | None = None  # where the process may wait for its shard's next round: see `workers.broker.line_key`


class Outcome(Message):
    """Its data is an encoded reply. A task that `failed` would fail anywhere; one that `crashed` met a bug."""

    state: Literal["done", "failed", "crashed"]
    error: str = ""


Reply = TypeVar("Reply", bound=Message)


class Task(Message, Generic[Reply]):
    """Short and idempotent: it only writes files named by their content."""

    name: ClassVar[str]
    reply: ClassVar[type[Message]] = Message

    def affinity(self) -> int | None:
        """Tasks with the same number should run on the same worker."""
        return None

    def recurs(self) -> bool:
        """Whether another with the same affinity is likely to follow within a moment."""
        return False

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


class Extracted(Message):
    files: list[str]  # a table for each model


class Extract(Task[Extracted]):
    name = "extract"
    reply = Extracted
    programmes: list[Rows]
    models: list[str]
    reasons: bool = False
    fast: bool = False
    blurbs: dict[str, str] = {}  # by programme, for trailer models

    def with_blurbs(self, blurbs: Mapping[str, str]) -> Self:
        own = {rows.programme: blurbs[rows.programme] for rows in self.programmes if rows.programme in blurbs}
        return self.model_copy(update={"blurbs": own})

    def halves(self) -> list[Self]:
        return [self.model_copy(update={"programmes": half}) for half in _halves(self.programmes)]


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

    def recurs(self) -> bool:
        return bool(self.data)


Item = TypeVar("Item")


def _halves(items: list[Item]) -> list[list[Item]]:
    return [items[: len(items) // 2], items[len(items) // 2 :]] if len(items) > 1 else []
