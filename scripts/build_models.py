"""Rebuilds the bundled models.

    uv run python scripts/build_models.py CAPTIONS

CAPTIONS is a checkout of the collection that data/labels/README.md names.
"""

import sys
from pathlib import Path

import build_chapter_model
from build_trailer_models import build_frequencies, build_trailer_models
from labelled import labelled_programmes
from passage_models import corpus_of, first_stage, whole_model

from teikei.base_model import BUNDLED


def build_passage_models(captions: Path) -> None:
    programmes = labelled_programmes(captions)
    corpus = corpus_of(programmes)
    for kind in ("place", "person"):
        first = first_stage(corpus, (one for one in programmes if not one.held_out), kind)
        model = whole_model(corpus, first, (one for one in programmes if one.held_out))
        (BUNDLED / f"{kind}.json").write_bytes(model.to_bytes())
        print(kind, model.data, model.scores)


def main(captions: Path) -> None:
    build_passage_models(captions)
    build_frequencies(captions)
    build_trailer_models(captions)
    build_chapter_model.main(captions, cross_validating=False)  # it uses the frequencies


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
