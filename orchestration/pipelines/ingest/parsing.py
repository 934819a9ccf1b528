"""The ingest job: staged files are parsed by the workers, and made visible every few seconds."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from orchestration.archive.history import reserved_ids
from orchestration.archive.labels import follow_labels
from orchestration.engine.context import Job
from orchestration.pipelines.committing import periodic_commits
from orchestration.pipelines.ingest.detached import staged_work
from orchestration.pipelines.ingest.naming import numbered
from orchestration.pipelines.ingest.planning import plan_ingest, plan_job
from orchestration.pipelines.ingest.scanning import Found
from orchestration.pipelines.ingest.settling import Committer, Settlement, is_same_programme
from orchestration.pipelines.ingest.staging import bundled, read_changed, stage
from orchestration.pipelines.ingest.summary import SUMMARISED, Ingested, summarise
from schemas.messages import Ingest
from schemas.packing import unpack_table
from schemas.tables import BUNDLE, INDEX
from workers.store import Store
from workers.store.index import DERIVATION, Row, read_index, read_programmes

__all__ = ["Ingested", "dry_run", "ingest_paths", "reparse_outdated"]


def ingest_paths(job: Job, paths: Sequence[Path], prefix: str | None = None, given: Sequence[Found] = ()) -> Ingested:
    """A detached job reads the copies that its submitter made, and never the paths."""
    if (work := staged_work(job)) is None:
        plan = plan_job(job, paths, prefix, given)
        work = plan.sources, stage(job.store, plan, job.pool.slots), len(plan.changed), plan.rows
    sources, committer = work[0], Committer(job.store)
    _parse(job, committer, *work[1:])
    while misnamed := committer.outcome.misnamed:
        committer.outcome.misnamed = []
        _parse(job, committer, _renamed(job.store, misnamed), len(misnamed), [])
    index = read_index(job.store, job.store.manifest(), SUMMARISED, source=sources)
    ingested = summarise(index, sources, committer.outcome, prefix)
    if read := committer.outcome.read:
        ingested.lost_labels = {one: count for one, count in follow_labels(job.store).items() if one in read}
    job.result |= {"programmes": len(ingested.programmes), "read": ingested.read, "refused": len(ingested.refused)}
    return ingested


def reparse_outdated(job: Job) -> None:
    """Reads again, from their bundles, the programmes that an earlier reader or parser made."""
    manifest = job.store.manifest()
    derivations = pc.unique(read_index(job.store, manifest, ["derivation"])["derivation"]).to_pylist()
    if not (earlier := set(derivations) - {DERIVATION, None}):
        return
    outdated = read_programmes(job.store, manifest, ("source", "bundle", "bundled_as"), derivation=earlier)
    bundles: dict[str, list[str]] = defaultdict(list)
    for row in outdated.to_pylist():
        bundles[row["bundle"]].append(row["bundled_as"] or row["source"])
    tasks = (Ingest(bundle=bundle, sources=sources) for bundle, sources in bundles.items())
    _parse(job, Committer(job.store, Settlement.apply_reparse), tasks, len(outdated), [])


def dry_run(store: Store, paths: Sequence[Path], prefix: str | None = None) -> Ingested:
    """What an ingest would do. Files are read, and neither parsed nor stored."""
    from workers.tasks.ingest import read_into

    plan, findings, manifest = plan_ingest(store, paths, prefix), [], store.manifest()
    for row in read_changed(plan):
        read_into(row, {})
        findings.append(row if "cause" in row else row | {"segment": "to be made"})
    findings = [*plan.rows, *findings]
    touched = [
        *read_index(store, manifest, source=plan.sources).to_pylist(),
        *read_index(store, manifest, programme={row.get("programme") for row in findings} - {None}).to_pylist(),
    ]
    settlement = Settlement(touched, lambda *_: True)  # no other job comes between this plan and its settlement
    for finding in findings:
        settlement.apply(finding)
    index = pa.Table.from_pylist(list(settlement.rows.values()), INDEX)
    return summarise(index, plan.sources, settlement.outcome, prefix)


def _parse(job: Job, committer: Committer, tasks: Iterable[Ingest], files: int, rows: list[Row]) -> None:
    """`rows` are committed too, and may grow as tasks are drawn."""
    tables: list[pa.Table] = []

    def commit() -> None:
        committer.commit(pa.concat_tables([pa.Table.from_pylist(rows, INDEX), *tables]))
        rows.clear()
        tables.clear()

    def set_aside(task: Ingest, error: str) -> None:
        detail = f"reading it failed each time ({error}); please report this file"
        files = job.store.get_conformed(task.bundle, BUNDLE).select(["source", "programme", "digest", "seen"])
        fault = {"skipped": False, "cause": "set aside", "detail": detail}
        rows.extend(file | fault for file in files.to_pylist() if file["source"] in task.sources)
        job.progress.failures += [f"{source}: {error}" for source in task.sources]

    if files:
        job.begin("Reading and parsing", files, "files")
    with periodic_commits(commit) as commit_if_due:
        for task, reply in job.run(tasks, "ingest", set_aside):
            tables.append(unpack_table(reply.data))
            job.advance(len(task.sources))
            commit_if_due()


def _renamed(store: Store, parses: list[Row]) -> Iterator[Ingest]:
    """Tasks that parse these files again under other ids: two queued jobs gave one id to two programmes."""
    manifest = store.manifest()
    stored = read_programmes(store, manifest, ("first_row", "sentences"))
    taken = {*stored["programme"].to_pylist(), *reserved_ids(store, manifest)["programme"].to_pylist()}
    for parse in parses:
        # An earlier attempt, or a third job, may have stored it by now.
        namesakes = stored.filter(pc.starts_with(stored["programme"], f"{parse['programme']}~")).to_pylist()
        same = (row["programme"] for row in namesakes if is_same_programme(store, row, parse))
        taken.add(programme := next(same, None) or numbered(parse["programme"], taken))
        bundle = store.get_table(parse["bundle"])
        (file,) = bundle.filter(pc.equal(bundle["source"], parse["source"])).to_pylist()
        yield bundled(store, [file | {"programme": programme}])
