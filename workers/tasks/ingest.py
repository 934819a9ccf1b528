"""Reads and parses staged files."""

from pathlib import PurePath
from typing import Any

import pyarrow as pa

from schemas.messages import Ingest, Message
from schemas.packing import pack_table
from schemas.tables import INDEX
from teikei.captions import Refusal, Transcript, is_japanese, read_captions, video_name
from teikei.exports.recognising import is_own_output
from teikei.genres import genres
from teikei.programmes import Programmes
from teikei.versions import signatures
from workers.store import Store
from workers.store.index import DERIVATION
from workers.store.segments import write_segment

# A file with such a name may well be something else, and then nothing is wrong with it.
_GENERAL_EXTENSIONS = (".txt", ".json", ".xml", ".csv", ".tsv", ".xlsx", ".cap", ".ts")
_OWN = "written by Teikei"


def run(store: Store, task: Ingest) -> Message:
    rows: list[dict[str, Any]] = []
    transcripts: dict[str, Transcript] = {}
    wanted = set(task.sources)
    for file in store.get_table(task.bundle).to_pylist():
        if file["source"] in wanted:
            rows.append(row := file | {"derivation": DERIVATION})
            read_into(row, transcripts)
    if transcripts:
        programmes = Programmes.parse(transcripts)
        segment = write_segment(store, programmes)
        accepted = [row for row in rows if "cause" not in row]
        for row, first_row, signature in zip(accepted, programmes.offsets, signatures(programmes), strict=False):
            row |= {"bundle": task.bundle, "segment": segment, "first_row": first_row, "signature": signature.tobytes()}
        for row, genre in zip(accepted, genres(programmes), strict=True):
            row["genre"] = genre
    return Message(data=pack_table(pa.Table.from_pylist(rows, INDEX)).to_pybytes())


def read_into(row: dict[str, Any], transcripts: dict[str, Transcript]) -> None:
    """Reads a row of a bundle, and notes on it what was found."""
    try:
        if is_own_output(data := row.pop("data")):
            raise Refusal(row["source"], _OWN, "it holds results, not captions; ingest the programmes' own files")
        transcript = read_captions(data, row["source"])
        if not is_japanese(transcript):
            raise Refusal(row["source"], "not Japanese", "it has next to no kana; Teikei reads Japanese only")
    except Refusal as refusal:
        other = refusal.cause == "not captions" and PurePath(row["source"]).suffix.lower() in _GENERAL_EXTENSIONS
        other = other or video_name(row["source"]) is not None
        skipped = not row["named"] and (other or refusal.cause in ("not Japanese", _OWN))
        row |= {"skipped": skipped, "cause": refusal.cause, "detail": refusal.detail}
        return
    transcripts[row["programme"]] = transcript
    row |= {"sentences": len(transcript.texts), "format": transcript.format, "warnings": transcript.warnings}
    if transcript.starts and transcript.ends:
        row |= {"start": min(transcript.starts), "end": max(transcript.ends)}
