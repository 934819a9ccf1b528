"""teikei sentences, teikei parse, teikei train-parser."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from orchestration.cli.options import Format, Output
from orchestration.cli.output import opened, printable, say, to_json, write_records

app = typer.Typer()


@app.command()
def sentences(file: Path, format_: Format = None, output: Output = None) -> None:
    """Show how a caption file is read."""
    from teikei.captions import read_file
    from teikei.captions.records import lone_id, sentence_records

    transcript = read_file(file)
    records = sentence_records(transcript, lone_id(file))
    write_records(records, ["number", "start", "end", "sort", "speaker", "text"], format_, output)
    for warning in transcript.warnings:
        say(f"{file}: {warning}")


@app.command()
def parse(
    file: Annotated[Path | None, typer.Argument(help="Default: standard input.")] = None,
    format_: Annotated[
        Literal["jsonl", "cabocha", "tree"] | None,
        typer.Option("--format", help="Default: tree at a terminal, else jsonl."),
    ] = None,
    output: Output = None,
) -> None:
    """Parse plain text, one sentence a line, into bunsetsu and their dependencies."""
    from teikei.parsing.display import cabocha_lattices, parse_records, text_tree
    from teikei.parsing.lines import parse_lines

    if file and str(file) != "-":
        batches = parse_lines(file.read_bytes(), str(file))
    else:
        batches = parse_lines(sys.stdin.buffer.read(), "standard input")
    format_ = format_ or ("tree" if sys.stdout.isatty() and not output else "jsonl")
    with opened(output) as out:
        for parses in batches:
            if format_ == "jsonl":
                out.writelines(to_json(record) + "\n" for record in parse_records(parses))
            elif format_ == "cabocha":
                out.writelines(printable(lattice) + "\n" for lattice in cabocha_lattices(parses))
            else:
                out.writelines(printable(text_tree(record)) + "\n\n" for record in parse_records(parses))


@app.command()
def train_parser(
    treebank: Annotated[Path, typer.Argument(help="A folder with gsd.train, wac.train and gsd.dev, as .jsonl.gz.")],
    output: Annotated[Path, typer.Option(help="The folder to write the weights into.")],
) -> None:
    """Rebuild the parser's weights from the treebanks, and print their scores."""
    from contextlib import closing

    from orchestration.cli.running import ProgressDisplay
    from orchestration.engine.context import Progress
    from teikei.parsing import training

    with closing(ProgressDisplay()) as display:
        scores = training.train_parser(
            treebank,
            output,
            lambda done, total: display(Progress("Training the parser", "epochs", done, total)),
        )
    print(to_json(scores))
