"""A spot's words on its own timeline: subtitles, and a script for the narrator."""

from collections.abc import Iterator, Sequence

from teikei.exports import END_TAG, Record
from teikei.exports.chapters import webvtt_file
from teikei.exports.frames import timecodes
from teikei.exports.recognising import SCRIPT_NOTE
from teikei.exports.text import one_line
from teikei.timecodes import frame_rate


def subtitles(rows: Sequence[Record]) -> str:
    """WebVTT, with a cue for each row of one spot's timeline."""
    return webvtt_file((row["subtitle_start"], row["subtitle_end"], row["text"].split("\n")) for row in rows)


def script(rows: Sequence[Record]) -> Iterator[str]:
    """Of one spot. NA marks what the narrator reads and ON what the footage says, as in a Japanese script."""
    rate = frame_rate(rows[0]["frame_rate"])

    def timecode(seconds: float) -> str:
        return str(timecodes(rate, [rate.frame(seconds)])[0])

    yield f"{SCRIPT_NOTE}\n{one_line(rows[0]['title'] or rows[0]['programme'])}\n"
    yield f"{timecode(rows[-1]['spot_end'])} at {rate}. NA: to be read. ON: heard in the footage.\n"
    for row in rows:
        span = f"{timecode(row['spot_start'])} - {timecode(row['spot_end'])}"
        in_point = None if row["clip_start"] is None else timecode(row["clip_start"] + (row["offset"] or 0.0))
        source = f", footage from {in_point}" if in_point else ""
        role = "end tag" if row["role"] == END_TAG else row["role"]
        yield f"\n{row['line']}. {span}  {role}, {row['spot_end'] - row['spot_start']:.1f} s{source}\n"
        yield f"   {'NA' if row['voice_over'] else 'ON'}  {one_line(row['text'])}\n"
