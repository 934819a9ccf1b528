"""Random histories of an archive, run through the command line, against a plain model of what `export` must give."""

import shutil
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule, run_state_machine_as_test

from orchestration.services.demo import SAMPLE
from teikei.captions import read_file
from tests.archive.conftest import srt, write
from tests.conftest import Teikei

# Each line is one sentence, so that line n keeps its time whatever is done to the others.
TEXTS = [
    [line.rstrip("。") + "。" for line in read_file(SAMPLE / "travel" / f"travel0{number}.srt").texts[:36]]
    for number in (1, 2, 3, 4)
]
NAMES = ["a.srt", "b.srt", "c.srt", "done/a.srt"]
MODELS = ["bundled-place", "house"]
PICK = st.integers(0, 11)


@dataclass(frozen=True)
class Captions:
    text: int
    edited: bool = False
    shift: int = 0

    def file(self):
        lines = [*TEXTS[self.text][:-1], "それでは また来週。"] if self.edited else TEXTS[self.text]
        return srt(lines, start=10 + self.shift)


def pick(items, number):
    return list(items)[number % len(items)]


def overlap(one, other):
    return one[1] < other[2] and other[1] < one[2]


def prepare(folder):
    """A store with the model `house` and no programmes, and what each model finds in each unshifted text."""
    teikei, found = Teikei(folder), {}
    teikei("ingest", *(SAMPLE / "travel" / f"travel0{number}.srt" for number in (5, 6, 7)))
    teikei("labels", "add", *(SAMPLE / "labels" / f"travel0{number}.csv" for number in (5, 6, 7)))
    teikei("train", "place", "--name", "house", "--method", "paper", "--rounds", 20, "--stages", 1)
    teikei("labels", "remove", "travel05", "travel06", "travel07")
    teikei("programmes", "remove", "travel05", "travel06", "travel07")
    shutil.copytree(teikei.store, folder / "empty")
    every = [Captions(text, edited) for text in range(len(TEXTS)) for edited in (False, True)]
    for place, captions in enumerate(every):
        write(folder / "in" / f"{place}.srt", captions.file())
    for model in MODELS:
        passages = teikei.records("extract", "--fast", "in", "--kind", "place", "--model", model, "--all-versions")
        for place, captions in enumerate(every):
            own = (one for one in passages if one["programme"] == str(place))
            found[model, captions] = [(one["name"], one["start"], one["end"]) for one in own]
    return folder / "empty", found


class Archive(RuleBasedStateMachine):
    """A text stands for its programme. A passage is its name and its unshifted times."""

    def __init__(self, folder, empty_store, found):
        super().__init__()
        self.teikei, self.found, self.folder = Teikei(folder), found, folder / "in"
        shutil.copytree(empty_store, self.teikei.store)
        self.files = {}  # by name
        self.stored, self.ids = {}, {}  # by text
        self.verdicts = {text: {} for text in range(len(TEXTS))}
        self.model = MODELS[0]

    def passages(self, text):
        """With whether each was reviewed."""
        verdicts = self.verdicts[text]
        found = self.found[self.model, replace(self.stored[text], shift=0)]
        unjudged = [one for one in found if not any(one[0] == other[0] and overlap(one, other) for other in verdicts)]
        return [(one, False) for one in unjudged] + [(one, True) for one in verdicts if verdicts[one] == "yes"]

    def check_export(self):
        expected = [
            (self.ids[text], name, start + captions.shift, end + captions.shift, reviewed)
            for text, captions in self.stored.items()
            for (name, start, end), reviewed in self.passages(text)
        ]
        fields = ("programme", "name", "start", "end", "reviewed")
        exported = [tuple(map(one.get, fields)) for one in self.teikei.records("export", "--kind", "place")]
        assert sorted(exported) == sorted(expected)

    def save(self, name, captions, line_end="\n"):
        self.files[name] = captions
        write(self.folder / name, captions.file().replace("\n", line_end))

    @initialize()
    def start(self):
        self.save("a.srt", Captions(0)), self.save("b.srt", Captions(1))
        self.ingest()

    @rule()
    def ingest(self):
        self.teikei("extract", "--fast", "in", "--kind", "place")
        listed = {one["source"]: one["programme"] for one in self.teikei.records("programmes", "list")}
        for name, captions in self.files.items():
            programme = listed[str(self.folder / name)]
            assert self.ids.setdefault(captions.text, programme) == programme
            self.stored[captions.text] = captions
        assert len(set(self.ids.values())) == len(self.ids)
        self.check_export()

    @rule(name=st.sampled_from(NAMES), number=PICK, now=st.booleans())
    def add_file(self, name, number, now):
        """Perhaps over another programme's file."""
        if absent := sorted(set(range(len(TEXTS))) - {one.text for one in self.files.values()}):
            self.save(name, Captions(pick(absent, number)))
        if now:
            self.ingest()

    @rule(number=PICK, edit=st.booleans(), shift=st.sampled_from([0, 30, 7]), crlf=st.booleans(), now=st.booleans())
    def edit_or_re_time(self, number, edit, shift, crlf, now):
        captions = self.files[name := pick(self.files, number)]
        self.save(name, Captions(captions.text, captions.edited != edit, shift), "\r\n" if crlf else "\n")
        if now:
            self.ingest()

    @rule(number=PICK, name=st.sampled_from(NAMES), now=st.booleans())
    def rename(self, number, name, now):
        old = pick(self.files, number)
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / old).replace(self.folder / name)
        self.files[name] = self.files.pop(old)
        if now:
            self.ingest()

    @precondition(lambda self: len(self.stored) > 1)
    @rule(number=PICK)
    def remove(self, number):
        del self.stored[text := pick(self.stored, number)]
        self.teikei("programmes", "remove", self.ids[text] if self.verdicts[text] else self.ids.pop(text))
        self.check_export()

    @rule(programme=PICK, number=PICK, verdict=st.sampled_from(["no", "yes"]))
    def judge(self, programme, number, verdict):
        """Passages that both models name alike, or only one finds: how names displace others is not the subject."""
        text = pick(self.stored, programme)
        others = [one for (_, captions), own in self.found.items() if captions.text == text for one in own]
        plain = [one for one, _ in self.passages(text) if all(one[0] == o[0] for o in others if overlap(one, o))]
        if plain:
            name, start, end = passage = pick(plain, number)
            shift = self.stored[text].shift
            row = f"{self.ids[text]},{start + shift},{end + shift},place,{name},{verdict}"
            sheet = write(self.teikei.folder / "sheet.csv", f"programme,start,end,kind,name,verdict\n{row}\n")
            self.teikei("labels", "add", sheet)
            self.verdicts[text][passage] = verdict
            self.check_export()

    @rule(model=st.sampled_from(MODELS), options=st.sampled_from([(), ("--explain",)]))
    def trial(self, model, options):
        self.teikei("extract", "--fast", "--kind", "place", "--model", model, *options)
        self.check_export()

    @rule(tried=st.booleans())
    def promote(self, tried):
        (model,) = set(MODELS) - {self.model}
        if tried:
            self.trial(model, ())
        self.teikei("models", "promote", model, "--force")
        self.model = model
        if not tried:
            self.teikei("extract", "--fast", "--kind", "place")
        self.check_export()

    @rule(options=st.sampled_from([(), ("--old-results",)]))
    def compact(self, options):
        self.teikei("compact", "--grace-minutes", 0, *options)
        self.check_export()


def test_export_gives_what_a_plain_model_of_the_archive_does(tmp_path):
    (tmp_path / "prepared").mkdir()
    empty_store, found = prepare(tmp_path / "prepared")
    assert all(found[MODELS[0], Captions(text)] for text in range(len(TEXTS)))
    assert any(found[MODELS[0], captions] != own for (_, captions), own in found.items())
    folders = (Path(tmp_path, str(number)) for number in count())
    # A step costs a few commands, so a failing history is shown as it is, and not shrunk.
    options = {"phases": [Phase.generate], "suppress_health_check": list(HealthCheck), "database": None}
    run_state_machine_as_test(
        seed(0)(lambda: Archive(next(folders), empty_store, found)),
        settings=settings(max_examples=5, stateful_step_count=25, deadline=None, **options),
    )
