"""The formats, by name and by extension."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import BinaryIO

from forumspider.corpus.posts import PlacedPost
from forumspider.extras import require
from forumspider.failures import BadArgument
from forumspider.store.feed import FeedRecord


@dataclass(frozen=True)
class Rows:
    """What a writer is given."""

    posts: Iterable[PlacedPost]
    to_record: Callable[[PlacedPost], FeedRecord]
    fields: Sequence[str]
    """Every record's keys, known even when there is no record."""

    def records(self) -> Iterable[FeedRecord]:
        return map(self.to_record, self.posts)


Writer = Callable[[Rows, BinaryIO], None]


@dataclass(frozen=True)
class Format:
    writer: str
    """A module of this package and a function in it, which is loaded only when it is used."""
    needs: str | None = None
    threaded: bool = False
    """Every reply must say which post it answers."""

    def load(self) -> Writer:
        module, function = self.writer.split(".")
        if self.needs:
            require(self.needs, f"Writing {module}")
        writer: Writer = getattr(import_module(f"{__package__}.{module}"), function)
        return writer


FORMATS = {
    "jsonl": Format("text.write_json_lines"),
    "json": Format("text.write_json"),
    "csv": Format("text.write_csv"),
    "parquet": Format("parquet.write_parquet", needs="pyarrow"),
    "mbox": Format("mbox.write_mbox", threaded=True),
}
_ALIASES = {"jl": "jsonl", "ndjson": "jsonl", "jsonlines": "jsonl"}


def is_website(output: str, name: str | None) -> bool:
    """That is many files, so it has no `Format`. A closing slash asks for it too."""
    if name is not None:
        return name.lower() in ("html", "htm")
    return output.lower().endswith((".html", ".htm", "/", "\\"))


def choose_format(path: Path | None, name: str | None) -> Format:
    if name is None:
        name = path.name.lower().removesuffix(".gz").rpartition(".")[2] if path else "jsonl"
    if chosen := FORMATS.get(_ALIASES.get(name.lower(), name.lower())):
        return chosen
    raise BadArgument(
        f"There is no format {name!r}: give one of {', '.join(FORMATS)}, html, "
        "as the file's extension or with --format."
    )
