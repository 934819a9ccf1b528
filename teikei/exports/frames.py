"""Columns of SMPTE timecodes."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike

from teikei.timecodes import DEFAULT_RATE, FrameRate, frame_rate


def timecodes(rate: FrameRate, frames: ArrayLike) -> pa.Array:
    """As 00:01:00;02, or with a colon if no frame number is dropped. The hours count on, up to 99."""
    seconds, frame = rate.numbered(np.asarray(frames, np.int64))
    fields = np.stack([seconds // 3600, seconds // 60 % 60, seconds % 60, frame], axis=1).astype(np.uint8)
    zeros = b"00:00:00;00" if rate.drop_frame else b"00:00:00:00"
    chars = np.tile(np.frombuffer(zeros, np.uint8), (len(fields), 1))
    chars[:, 0::3] += fields // 10
    chars[:, 1::3] += fields % 10
    return pa.array(chars.view("S11").ravel(), pa.string())


def with_timecodes(table: pa.Table) -> pa.Table:
    """Adds `start_timecode` and `end_timecode`, by each row's `frame_rate` and `offset`. No time gives no timecode."""
    rates = pc.fill_null(table["frame_rate"], DEFAULT_RATE).combine_chunks().dictionary_encode()
    offsets, indices = pc.fill_null(table["offset"], 0.0).to_numpy(), rates.indices.to_numpy()
    for edge in ("start", "end"):
        seconds = np.maximum(table[edge].to_numpy() + offsets, 0)
        column = pa.nulls(len(table), pa.string())
        for index, rate in enumerate(map(frame_rate, rates.dictionary.to_pylist())):
            rows = (indices == index) & ~np.isnan(seconds)
            frames = np.rint(seconds[rows] * rate.a_second) % rate.frames_in(24)
            column = pc.replace_with_mask(column, rows, timecodes(rate, frames))
        table = table.append_column(f"{edge}_timecode", column)
    return table
