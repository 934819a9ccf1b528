"""The programmes that the bundled models learn from, with their labels."""

import csv
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import teikei
from teikei.labels import Label
from teikei.timecodes import parse_time

DATA = Path(__file__).parent.parent / "data"
SAMPLE = Path(teikei.__file__).parent / "sample"
_PICKED = ("dramas", "excerpts", "doubtful")
_WITH_TRAVEL_NARRATION = {"八重の桜", "平清盛", "西郷どん", "龍馬伝", "真田丸", "塚原卜伝"}


class Labelled(NamedTuple):
    programme: str
    path: Path
    series: str
    held_out: bool  # from the networks and the first stage, so that later stages learn from honest scores
    labels: list[Label]
    unpicked: list[Label]  # without those of stretches that a model picked, which would flatter a score

    @property
    def group(self) -> str:
        """The networks leave out the sample, because the demo scores a model on it."""
        if self.held_out or self.series in ("written", "sample"):
            return "held out" if self.held_out else self.series
        return "travel" if self.series in _WITH_TRAVEL_NARRATION else "real"


def labelled_programmes(captions: Path) -> list[Labelled]:
    """`captions` is a checkout of the collection that data/labels/README.md names."""
    sources = {row["programme"]: row["source"] for row in _rows(*DATA.glob("labels/*.programmes.csv"))}
    paths = {programme: captions / source for programme, source in sources.items()}
    paths |= {path.stem: path for path in [*DATA.glob("written/*.srt"), *SAMPLE.glob("*/*.srt")]}
    # Two label files may know one programme by two ids.
    first_ids = {path: programme for programme, path in reversed(paths.items())}
    labels, unpicked = defaultdict(list), defaultdict(list)
    for file in sorted([*DATA.glob("labels/*.labels.csv"), *DATA.glob("written/labels/*"), *SAMPLE.glob("labels/*")]):
        for row in _rows(file):
            programme, times = first_ids[paths[row["programme"]]], (parse_time(row["start"]), parse_time(row["end"]))
            labels[programme].append(label := Label(programme, *times, row["kind"], row["name"], row["verdict"]))
            if file.name.split(".")[0] not in _PICKED:
                unpicked[programme].append(label)
    held_out = (DATA / "labels" / "held-out.txt").read_text("utf-8").splitlines()
    series = {one: sources.get(one, "sample" if SAMPLE in paths[one].parents else "written") for one in labels}
    series = {programme: source.split("/")[0] for programme, source in series.items()}
    return [
        Labelled(one, paths[one], series[one], series[one] in held_out, labels[one], unpicked[one])
        for one in sorted(labels)
    ]


def _rows(*files: Path) -> list[dict[str, str]]:
    return [row for file in sorted(files) for row in csv.DictReader(file.read_text("utf-8").splitlines())]
