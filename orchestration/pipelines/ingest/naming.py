"""Gives new programmes their ids."""

import os
from collections.abc import Callable, Container
from itertools import count
from pathlib import Path

from orchestration.archive.history import reserved_ids
from orchestration.pipelines.ingest.identity import Contents
from orchestration.pipelines.ingest.scanning import Found
from schemas.manifest import Manifest
from teikei.captions import Refusal, is_japanese, read_captions
from teikei.errors import Conflict
from workers.store import Store
from workers.store.index import has_file, read_programmes


class IdTaken(Conflict):
    cause = "id taken"

    def __init__(self, programme: str, owner: str) -> None:
        super().__init__(
            f"its id {programme!r} belongs to {owner}; give this file or its folder a prefix with --prefix NAME"
        )


def numbered(programme: str, taken: Container[str]) -> str:
    return next(one for number in count(2) if (one := f"{programme}~{number}") not in taken)


class Namer:
    """`moves` gives the new path of each programme that this ingest has found elsewhere."""

    def __init__(self, store: Store, manifest: Manifest, contents: Contents, moves: dict[str, str]) -> None:
        stored = read_programmes(store, manifest, ("source", "first_source")).drop_columns("segment").to_pydict()
        # Each id's file, and where that was when it got the id. A removed programme has neither.
        self._owners = dict.fromkeys(reserved_ids(store, manifest)["programme"].to_pylist(), ("", ""))
        for programme, source, first in zip(*stored.values(), strict=True):
            self._owners[programme] = moves.get(programme, source), first or source
        self._contents, self._unread = contents, dict[str, Found]()

    def name(self, file: Found, plain_id: str, id_with_extension: Callable[[], str]) -> str:
        """Raises IdTaken if a file in another folder has the same name: a prefix then says which is which."""
        programme = plain_id
        if (rival := self._rival(programme, file)) and Path(rival).parent == Path(file.source).parent:
            programme = id_with_extension()
        elif rival and rival == self._owners[programme][1]:
            raise IdTaken(programme, rival)
        if programme in self._owners:
            programme = numbered(programme, self._owners)
        self._owners[programme], self._unread[programme] = (file.source, file.source), file
        return programme

    def _rival(self, programme: str, file: Found) -> str | None:
        """The other file that is there, and has this id for its name."""
        if (unread := self._unread.pop(programme, None)) and not self._gives_a_programme(unread):
            del self._owners[programme]  # a README or an empty file must not keep a programme from its id
        source, first = self._owners.get(programme, ("", ""))
        is_namesake = has_file(source) and source != file.source and Path(source).name == Path(first).name
        return source if is_namesake and os.path.lexists(source) else None

    def _gives_a_programme(self, file: Found) -> bool:
        try:
            return is_japanese(read_captions(self._contents.load(file), file.source))
        except Refusal:
            return False
