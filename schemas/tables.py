"""Arrow schemas of the store's tables. Times are seconds, and null where a source has none."""

import pyarrow as pa

# One row a source file. A row with a segment is a programme. A row with a cause is a file that was skipped or
# refused; it keeps its segment if an earlier content of the file was read. A row with neither was removed.
# A programme whose path another has taken keeps a row, under `workers.store.index.fileless`.
INDEX = pa.schema(
    [
        ("source", pa.string()),
        ("programme", pa.string()),
        ("size", pa.int64()),
        ("modified", pa.int64()),  # nanoseconds
        ("skipped", pa.bool_()),
        ("cause", pa.string()),
        ("detail", pa.string()),
        ("digest", pa.string()),  # of the content that was read
        ("bundle", pa.string()),
        ("derivation", pa.string()),  # the reader and parser versions behind the segment
        ("segment", pa.string()),
        ("first_row", pa.int32()),
        ("sentences", pa.int32()),
        ("format", pa.string()),
        ("start", pa.float64()),
        ("end", pa.float64()),
        ("warnings", pa.list_(pa.string())),
        ("signature", pa.binary()),  # a sketch of the text, to find versions of one programme
        ("media", pa.string()),
        ("changed", pa.int64()),  # the file's status change time, which no copying tool can preserve
        ("seen", pa.int64()),  # when the ingest that found this began; an earlier finding never undoes a later one
        ("first_source", pa.string()),  # where the programme was first found; if null, `source`
        ("bundled_as", pa.string()),  # its source in its bundle; if null, `source`
        ("genre", pa.string()),  # factual or fiction, as the model has it; the catalogue may correct it
    ]
)

# Source files as they were given, so that workers need no shared folder and a new parser can read them again.
BUNDLE = pa.schema(
    [
        *(
            INDEX.field(name)
            for name in ("source", "programme", "size", "modified", "changed", "seen", "digest", "media")
        ),
        ("named", pa.bool_()),  # given by itself, not found in a folder
        ("data", pa.large_binary()),
    ]
)

# The files found for a detached job. One that has to be parsed has a bundle.
STAGED = pa.schema([INDEX.field(name) for name in ("source", "bundle")])

# The sentences of captions that were replaced while a label, an example or an edited trailer referred to their times.
EARLIER_CAPTIONS = pa.schema(
    [
        *(INDEX.field(name) for name in ("programme", "digest")),
        ("text", pa.string()),
        *(INDEX.field(name) for name in ("start", "end")),
    ]
)

# Removed programmes that have labels, a catalogue row or a trailer. Their ids are kept for their return.
REMOVED = pa.schema([INDEX.field(name) for name in ("programme", "digest", "signature")])

# The results of one model. A segment's programmes are usually in one table; those set aside are in none.
RESULT_FILES = pa.schema([("segment", pa.string()), ("file", pa.string())])

_PLACE = pa.struct([INDEX.field(name) for name in ("programme", "digest", "start", "end")])
LABELS = pa.schema(
    [
        ("programme", pa.string()),
        ("start", pa.float64()),
        ("end", pa.float64()),
        ("kind", pa.string()),
        ("name", pa.string()),
        ("verdict", pa.string()),
        ("digest", pa.string()),  # of the programme when it was labelled
        ("corrects", pa.bool_()),  # whether it overrides the models' results, beside teaching them
        ("given_name", pa.string()),  # for a passage whose captions don't name it
        ("found", pa.string()),  # the passage of a review sheet that it judges
        ("added", pa.int64()),  # the number of the commit that added it
        ("replaced_by", pa.int64()),  # that of the commit that replaced it; it is kept only so that this can be undone
        ("quote", pa.string()),  # JSON: its text, by which it is found in other captions
        ("signature", pa.binary()),  # its programme's, to find the other versions once that is removed
        ("places", pa.list_(_PLACE)),  # where the quote was found
    ]
)

# An example is JSON. Its programme is null if it has none.
EXAMPLE_TRAILERS = pa.schema([("programme", pa.string()), ("digest", pa.string()), ("example", pa.string())])

# Trailers, as JSON, that were composed for named programmes with other options than the whole archive's.
EDITED_TRAILERS = pa.schema([("programme", pa.string()), ("digest", pa.string()), ("trailer", pa.string())])

ALIASES = pa.schema([("name", pa.string()), ("alias", pa.string())])

# The users' gazetteer and corrections. `key` is the folded name. A null says nothing.
_AREA = [(name, pa.string()) for name in ("country", "prefecture", "municipality")]
PLACES = pa.schema(
    [
        ("key", pa.string()),
        ("name", pa.string()),
        *_AREA,
        ("place_type", pa.string()),
        ("latitude", pa.float64()),
        ("longitude", pa.float64()),
        ("programme", pa.string()),  # null for every programme
        ("correction", pa.bool_()),  # it holds whatever the captions say
    ]
)

# Where the archive's programmes agree that a name is.
LEARNED_PLACES = pa.schema([("key", pa.string()), *_AREA])

# Only what users have set; a null falls back to what the programme's path says.
CATALOGUE = pa.schema(
    [
        ("programme", pa.string()),
        ("title", pa.string()),
        ("series", pa.string()),
        ("date", pa.string()),
        ("media", pa.string()),
        ("blurb", pa.string()),
        ("offset", pa.float64()),
        ("frame_rate", pa.string()),
        ("genre", pa.string()),
    ]
)
