"""What a network says of each word piece."""

from enum import IntEnum
from typing import NamedTuple


class Output(IntEnum):
    """Each is a log-odds. That of a key or a sentence is the mean over its pieces."""

    PLACE = 0  # a passage presents this key as a place
    PERSON = 1
    PLACE_NAME = 2  # the key is such a name, presented or not
    PERSON_NAME = 3
    GROUP_NAME = 4
    THING_NAME = 5
    JOINED = 6  # this piece and the one before are of one name, if either is of a name
    PLACE_BEFORE = 7  # this sentence belongs to a place's passage, if the next one does
    PLACE_AFTER = 8  # likewise, if the one before does
    PERSON_BEFORE = 9
    PERSON_AFTER = 10


class KindOutputs(NamedTuple):
    presented: Output
    name: Output
    before: Output
    after: Output


KINDS = {
    "place": KindOutputs(Output.PLACE, Output.PLACE_NAME, Output.PLACE_BEFORE, Output.PLACE_AFTER),
    "person": KindOutputs(Output.PERSON, Output.PERSON_NAME, Output.PERSON_BEFORE, Output.PERSON_AFTER),
}
ANY_NAME = [Output.PLACE_NAME, Output.PERSON_NAME, Output.GROUP_NAME, Output.THING_NAME]

# The encoder reads so many pieces at once, of which so many come before the sentence in question.
WINDOW = 110
LEAD = 30
# After its outputs, the encoder gives the main directions of a hidden layer: its view, for the users' own kinds.
VIEW = 64
