"""What `teikei evaluate trailer` writes."""

from pathlib import Path
from typing import Any

from orchestration.cli.output import chosen_format, opened, say, write_records

_ROLES = ("intro", "feature", "question", "closing", "mean")


def write_trailer_scores(report: dict[str, Any], format_: str | None, output: Path | None, sheet: Path | None) -> None:
    rating = report["rating"]
    if sheet:
        key = sheet.with_name(f"{sheet.stem}.key.csv")
        write_records(rating["sheet"], [], "csv", sheet)
        write_records(rating["key"], [], "csv", key)
        say(f"Give readers {sheet}, and keep {key} from them.")
    if chosen_format(format_, output) != "table":
        write_records([{name: value for name, value in report.items() if name != "rating"}], [], format_, output)
        return
    with opened(output) as file:
        file.write("\n".join([*_overlaps(report), *_accepted(report)]).lstrip("\n") + "\n")


def _overlaps(report: dict[str, Any]) -> list[str]:
    if not (count := report["programmes"]["written"]):
        return []
    lines = [
        f"Against the written trailers of {count} unseen programmes",
        f"{'method':<19}{'role':<19}{'BLEU':>6}{'ROUGE':>7}{'F':>7}  {'95%':<16}times the words' F",
    ]
    for row in report["methods"]:
        for role in _ROLES if row["closing"] == "extracted" else _ROLES[-2:]:
            own, name = row["roles"][role], f"{role}, {row['closing']}" if role in _ROLES[-2:] else role
            times = f"{own['times_words']:.2f}  {_range(own['times_interval'], 2)}" if own["times_words"] else ""
            lines.append(
                f"{row['method']:<19}{name:<19}{own['bleu']:>6.3f}{own['rouge']:>7.3f}{own['f']:>7.3f}  "
                f"{_range(own['interval'], 3):<16}{times}".rstrip()
            )
    return lines


def _accepted(report: dict[str, Any]) -> list[str]:
    rows = [row for row in report["methods"] if "accepted" in row and row["closing"] == "generated"]
    if not rows:
        return []
    title = f"\nLines accepted by the tags of {report['programmes']['tagged']} unseen programmes"
    return [title] + [
        f"{row['method']:<19}{row['accepted']['share']:.2f}  {_range(row['accepted']['interval'], 2)}" for row in rows
    ]


def _range(interval: list[float] | None, digits: int) -> str:
    return f"{interval[0]:.{digits}f} to {interval[1]:.{digits}f}" if interval else ""
