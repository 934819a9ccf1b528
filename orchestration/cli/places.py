"""teikei places."""

import re
from pathlib import Path
from typing import Annotated

import typer

from orchestration.cli.options import Format, Output
from orchestration.cli.output import check_output, configured_store, counted, say, write_records
from orchestration.cli.running import open_store

app = typer.Typer()
places = typer.Typer(no_args_is_help=True, help="Your own gazetteer, and corrections of where and what a place is.")
app.add_typer(places, name="places")
_Programme = Annotated[str | None, typer.Option(help="Only in this programme and its versions.")]


@places.command()
def add(
    file: Annotated[Path, typer.Argument(help="CSV or .xlsx: name, and any of the fields of a place, or address.")],
    replace: Annotated[bool, typer.Option("--replace", help="Keep only this file's places and corrections.")] = False,
) -> None:
    """Import a gazetteer: every row, or none if any is faulty. Results show it at once."""
    from orchestration.services.places import import_gazetteer

    say(f"Added {counted(import_gazetteer(open_store(), file, replace), 'place')}.")


@places.command()
def correct(
    name: Annotated[str, typer.Argument(help="The passage's name.")],
    area: Annotated[str, typer.Option("--in", help="A country, a prefecture or a municipality.")] = "",
    place_type: Annotated[str, typer.Option("--type", help="Its sort, such as temple or 寺.")] = "",
    at: Annotated[str, typer.Option(help="Latitude and longitude, such as 34.712,137.725.")] = "",
    programme: _Programme = None,
) -> None:
    """Say where or what a place is, whatever the captions suggest."""
    from orchestration.services.places import Correction, correct_place

    latitude, longitude, *_ = [*re.split(r"[,，、\s]+", at.strip(), maxsplit=1), ""]
    row = correct_place(configured_store(), Correction(name, programme or "", area, place_type, latitude, longitude))
    said = (row[field] for field in ("country", "prefecture", "municipality", "place_type", "latitude", "longitude"))
    say(f"{name} in {row['programme'] or 'every programme'}: {' '.join(str(one) for one in said if one is not None)}")


@places.command("list")
def list_places(format_: Format = None, output: Output = None) -> None:
    """List your places and corrections. Edit the CSV, and give it to `teikei places add --replace`."""
    from orchestration.services.places import HEADER, list_places

    check_output(output, format_)
    write_records(list_places(configured_store()), HEADER, format_, output)


@places.command()
def remove(names: list[str], programme: _Programme = None) -> None:
    """Remove your places and corrections of these names."""
    from orchestration.services.places import remove_places

    say(f"Removed {counted(remove_places(configured_store(), names, programme), 'place')}.")
