"""Results as text for a terminal, or as Markdown."""

import textwrap
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

import rich.box
import rich.table
from rich.console import Console
from rich.text import Text

from .report import Result

_COLOURS = {"Reproduced": "green", "Differs": "yellow", "Not measured": "cyan"}


class Terminal:
    def __init__(self) -> None:
        self.console = Console(markup=False, highlight=False, emoji=False)
        if not self.console.is_terminal:
            self.console.width = 120

    def paragraph(self, text: str) -> None:
        self.console.print(text, end="\n\n")

    def heading(self, text: str) -> None:
        self.console.rule(Text(text, "bold"))

    def result(self, result: Result, picture: Path | None) -> None:
        self.console.print(result.title, style="bold underline", end="\n\n")
        for caption, header, rows in result.tables:
            columns = [list(map(str, column)) for column in zip(header, *rows, strict=True)]
            fits = sum(max(map(len, column)) + 2 for column in columns) <= self.console.width
            table = rich.table.Table(box=rich.box.SIMPLE_HEAD, show_edge=False, padding=(0, int(fits), 0, 0))
            for index, column in enumerate(columns):
                # Too wide a table breaks its cells, but no word or number.
                width = None if fits else max(len(word) for cell in column for word in cell.split(" "))
                table.add_column(
                    column[0], justify="right" if index else "left", width=width, overflow="fold"
                )
            for row in rows:
                table.add_row(*map(str, row))
            self.paragraph(caption)
            self.console.print(table, "", crop=False)
        for outcome, text in result.verdicts:
            self.console.print(Text.assemble((f"{outcome}.", f"bold {_COLOURS[outcome]}"), f" {text}"))
        self.console.print(f"Plot: {picture}\n" if picture else "", soft_wrap=True)


class Markdown:
    def paragraph(self, text: str) -> None:
        print(_wrap(text), end="\n\n", flush=True)

    def heading(self, text: str) -> None:
        print(f"### {text}\n")

    def result(self, result: Result, picture: Path | None) -> None:
        print(f"#### {result.title}\n")
        for caption, header, rows in result.tables:
            self.paragraph(caption)
            print(_row(header), "|---" + "|--:" * (len(header) - 1) + "|", *map(_row, rows), "", sep="\n")
        if picture:
            print(f"![{result.title}]({quote(picture.as_posix())})\n")
        for outcome, text in result.verdicts:
            print(_wrap(f"- **{outcome}.** {text}", "  "))
        print(flush=True)


def _wrap(text: str, indent: str = "") -> str:
    return textwrap.fill(text, 118, subsequent_indent=indent, break_on_hyphens=False)


def _row(cells: Sequence[object]) -> str:
    return f"| {' | '.join(map(str, cells))} |"
