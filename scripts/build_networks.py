"""Rebuilds the bundled networks, in about an hour on one core that has bfloat16.

    uv run --with torch --with transformers --with onnx python scripts/build_networks.py CAPTIONS NER_JSON

CAPTIONS is a checkout of the collection that data/labels/README.md names, and NER_JSON is `ner.json` of
stockmarkteam/ner-wikipedia-dataset. The bundled models read the networks' outputs: run build_models.py afterwards.
So do the models that users have stored, which need the old networks kept, or a new format and a migration.
"""

import json
import sys
from pathlib import Path

import torch
from labelled import labelled_programmes
from networks.exporting import export_encoder, export_small
from networks.models import Encoder
from networks.schedules import train_encoder, train_small
from networks.sources import gather

from teikei.networks.weights import FOLDER


def main(captions: Path, entity_file: Path) -> None:
    torch.manual_seed(0)
    vocabulary, rows, corpus, sources, trained_on = gather(labelled_programmes(captions), entity_file)
    encoder = Encoder(rows)
    small = train_small(encoder, corpus, sources)
    train_encoder(encoder, small, corpus, sources)
    (FOLDER / "pieces.json").write_text(json.dumps(vocabulary.pieces, ensure_ascii=False), "utf-8")
    (FOLDER / "trained_on.json").write_text(json.dumps(trained_on))
    export_small(small, FOLDER / "small.onnx")
    export_encoder(encoder, FOLDER / "encoder.onnx")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
