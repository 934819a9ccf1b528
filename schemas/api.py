"""The HTTP API's requests and responses. Passages, jobs and trailers are the records that the commands print."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from schemas.accounts import Role

MOST_UPLOAD_BYTES = 100 * 2**20  # of one request
MOST_UPLOAD_FILES = 1000
MOST_PICKS = 200
_DEGREES = r"-?[0-9]{1,3}(\.[0-9]{1,20})?"

Record = dict[str, Any]
Word = Annotated[str, Field(max_length=200)]
ProgrammeId = Annotated[str, Field(min_length=1, max_length=2000)]
Seconds = Annotated[float, Field(ge=0, le=1e6)]
Ordinal = Annotated[int, Field(ge=1, lt=2**31)]


class Request(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Problem(BaseModel):
    detail: str


class Page(BaseModel):
    items: list[Record]
    total: int


class Login(Request):
    name: Word
    password: Word


class Visit(BaseModel):
    role: Role | None  # None until one logs in
    user: str | None  # None too where no login is needed
    flower_url: str | None = None
    runs_jobs: bool = False  # whether this server starts an orchestrator for jobs that have none
    most_upload_bytes: int = MOST_UPLOAD_BYTES
    most_upload_files: int = MOST_UPLOAD_FILES
    most_picks: int = MOST_PICKS


class SearchRequest(Request):
    """The options of `teikei search`. A hit passes all that are given, and any one of an option's values."""

    q: Word = ""
    kind: list[Word] = []
    area: list[Word] = []
    type: list[Word] = []
    series: list[Word] = []
    name: list[Word] = Field([], description="A whole name, in any spelling")
    box: str | None = Field(None, pattern=rf"^{_DEGREES}(,{_DEGREES}){{3}}$", description="South,west,north,east")
    since: Word | None = None
    until: Word | None = None
    genre: Literal["factual", "fiction"] | None = None
    speaker: Word | None = None
    min_score: float | None = Field(None, ge=0, le=1)
    mentions: bool = False
    repeats: bool = False
    facets: bool = Field(False, description="Count all the hits by each field")
    offset: int = Field(0, ge=0, le=10**7)
    limit: int = Field(50, ge=1, le=1000)


class Hits(Page):
    exact: bool = Field(description="False if `total` is an estimate")
    more: bool
    understood: str | None
    facets: dict[str, dict[str, int]]
    unextracted: int = Field(description="Programmes that have no passages to search yet")
    spans: list[list[tuple[int, int]]] = Field(description="For each hit, where its text has the words, in code points")


class Stretch(Request):
    kind: Word
    name: Word
    start: Seconds
    end: Seconds


class VerdictRequest(Request):
    programme: ProgrammeId
    verdict: Literal["yes", "no", "never"]
    passage: Stretch = Field(description="As the reviewer left it")
    found: Stretch | None = Field(None, description="As it was shown; null for one that the model missed")
    text: str = Field("", max_length=20_000, description="Of the passage that was shown")
    seen: int | None = Field(None, description="The revision that was shown. A later verdict is then not replaced")


class Saved(BaseModel):
    addition: int | None = Field(description="What undoes it; null if the store already said the same")
    lost: bool = Field(description="The captions no longer have its text, so it is kept but not used")
    hidden: list[str] = Field(description="Names that stay hidden, by a verdict `never`")


class ReviewQueue(BaseModel):
    items: list[Record]
    revision: int


class Pick(Request):
    programme: ProgrammeId
    kind: Word
    name: Word
    first_sentence: Ordinal
    last_sentence: Ordinal


class ReelRequest(Request):
    picks: list[Pick] = Field(min_length=1, max_length=MOST_PICKS)
    format: Literal["edl", "otio", "csv", "mp4"]
    title: Word = "Reel"


class JobRequest(Request):
    """Less than a command may ask: no request names a path on the server."""

    job: Literal["extract", "chapters", "trailer", "train", "promote", "nightly"]
    kind: Word = Field("place", description="For train")
    model: Word = Field("", description="For promote")
    force: bool = Field(False, description="For promote: with no comparison")
    fast: bool = Field(False, description="For extract")


class Submitted(BaseModel):
    id: str
    waiting: list[str]
