"""The control characters that carry a caption's structure from the cleaner to the sentence builder."""

# What captions themselves use to say that the next cue continues this one.
ARROWS = "➡→⇒➨➔➜➞⇨⮕￫↴⤵"
DASHES = "―—⸺─"

CUE = "\0"
GOES_ON = "\x01"  # Last in a cue: the caption continues in the next.
MAY_GO_ON = "\x08"  # Last in a cue: its brackets closed in mid-sentence, and the next cue opens them again.
CUT = "\x02"  # Between pieces of a cue. Text before it ends a sentence.

# Each of these starts a piece of its own.
SPEAKER = "\x03"  # Followed by the name.
TURN = "\x04"  # Another voice, unnamed.
NARRATION = "\x05"
UNCLOSED_NARRATION = "\x06"
NARRATION_END = "\x07"
