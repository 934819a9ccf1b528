"""One programme's spot, as an editor reads and changes it. Downloads are exports, and videos are in `rendering`."""

from orchestration.archive.catalogue import read_catalogue
from orchestration.archive.programmes import Archive
from orchestration.archive.trailers import change_trailer, compose_now, keep_edited, read_trailer
from teikei.spots.changes import Changes, NewLine, changed
from teikei.spots.timeline import lay_out
from teikei.spots.words import EndTag
from teikei.trailers.options import TrailerOptions
from teikei.trailers.records import Record
from workers.store import Store
from workers.store.segments import load_programmes

__all__ = ["Changes", "EndTag", "NewLine", "compose_spot", "edit_spot", "read_spot", "recompose_spot", "reset_spot"]


def read_spot(store: Store, name: str) -> Record:
    """The trailer that exports give, with its `timeline`. If none is stored, one is composed."""
    archive = Archive(store)
    return _with_timeline(archive, read_trailer(archive, archive.resolve(name)))


def compose_spot(store: Store, name: str, options: TrailerOptions) -> Record:
    """A new one, by the model in use. It is not stored."""
    archive = Archive(store)
    return _with_timeline(archive, next(compose_now(archive, [archive.resolve(name)], options)))


def edit_spot(store: Store, name: str, changes: Changes) -> Record:
    """Stores the changed trailer, which no later run replaces."""
    archive = Archive(store)
    programme = archive.resolve(name)

    def edit(current: Archive) -> Record:
        return changed(read_trailer(current, programme), changes, load_programmes(store, current.rows([programme])))

    change_trailer(store, programme, edit)
    return read_spot(store, programme)


def recompose_spot(store: Store, name: str, seconds: float | None) -> Record:
    """Stores a new one of this length in place of the trailer, whose end tag it keeps."""
    archive = Archive(store)
    programme = archive.resolve(name)
    end_tag = read_trailer(archive, programme)["end_tag"]
    trailers = list(compose_now(archive, [programme], TrailerOptions(seconds=seconds, end_tag=end_tag)))
    keep_edited(archive, [programme], trailers, discard_edits=True)
    return read_spot(store, programme)


def reset_spot(store: Store, name: str) -> Record:
    """Drops the editor's changes and options."""
    archive = Archive(store)
    keep_edited(archive, [archive.resolve(name)], [], discard_edits=True)
    return read_spot(store, name)


def _with_timeline(archive: Archive, trailer: Record) -> Record:
    (entry,) = read_catalogue(archive, [trailer["programme"]]).values()
    return {"edited": False, **trailer, "timeline": lay_out(trailer, entry)}
