"""Reads a sample sheet: one row for each lane, in CSV or TSV as a spreadsheet saves it."""
import csv
import io
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

COLUMNS = {
    "sample": ("sample", "sampleid", "samplename"),
    "reads": ("reads", "fastq1", "fq1", "read1", "reads1", "r1"),
    "mates": ("mates", "fastq2", "fq2", "read2", "reads2", "r2"),
    "lane": ("lane",),
    "library": ("library",),
    "platform": ("platform",),
}
LONGEST_NAME, MOST_LANES = 200, 256
READ_FILE = re.compile(r"\.(fastq|fq|bam|cram)(\.b?gz)?$", re.IGNORECASE)


class Refusal(Exception):
    """What the user gave cannot be run. The message says where and why."""


@dataclass
class Lane:
    files: list[Path]
    name: str
    library: str
    platform: str


@dataclass
class Sample:
    name: str
    lanes: list[Lane] = field(default_factory=list)


def file_stem(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_.-]|^[.-]", "_", name)


def column_of(title: str) -> str:
    plain = re.sub(r"[\W_]", "", title.lower())
    return next((column for column, titles in COLUMNS.items() if plain in titles), "")


def split_rows(text: str) -> tuple[list[str], Iterator[tuple[int, list[str]]]]:
    """Finds the header, and so the separator. Returns its columns and the numbered rows below it."""
    for separator in ",\t;":
        rows = enumerate(csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True), 1)
        for number, cells in rows:
            columns = [column_of(cell) for cell in cells]
            if "sample" in columns and "reads" in columns:
                for column in COLUMNS:
                    if columns.count(column) > 1:
                        raise Refusal(f"row {number}: two columns give the {column}")
                return columns, rows
            if any(READ_FILE.search(cell.strip()) for cell in cells):
                break
    raise Refusal("no row above the files names the columns: sample, fastq_1 and, for pairs, fastq_2")


def parse_row(columns: list[str], cells: list[str]) -> dict[str, str]:
    row = dict.fromkeys(COLUMNS, "")
    if any(cells[len(columns):]):
        raise Refusal("it has more cells than the header")
    for number, (column, cell) in enumerate(zip(columns, cells), 1):
        if not column and READ_FILE.search(cell):
            raise Refusal(f"column {number} has the file {cell}, but is not headed fastq_1 or fastq_2")
        if column and re.search(r"[\x00-\x1f\x7f]", cell):
            raise Refusal(f"the {column} has a tab, a line break or another control character")
        row[column] = cell
    for column in ("sample", "reads"):
        if not row[column]:
            raise Refusal(f"it has no {column}")
    if len(row["sample"]) > LONGEST_NAME:
        raise Refusal(f"the sample's name is longer than {LONGEST_NAME} characters")
    return row


def claim_file(path: Path, number: int, claimed: dict[tuple[int, int], int]) -> Path:
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        raise Refusal(f"{path} is not a file that can be read")
    about = path.stat()
    if (about.st_dev, about.st_ino) in claimed:
        raise Refusal(f"{path} was already given in row {claimed[about.st_dev, about.st_ino]}")
    claimed[about.st_dev, about.st_ino] = number
    return path


def add_lane(samples: dict[str, Sample], row: dict[str, str], files: list[Path]) -> None:
    stem = file_stem(row["sample"])
    sample = samples.setdefault(stem.lower(), Sample(row["sample"]))
    if sample.name != row["sample"]:
        raise Refusal(f"the samples {sample.name} and {row['sample']} are too alike for their files' names to differ")
    name = row["lane"] or str(len(sample.lanes) + 1)
    if any(lane.name == name for lane in sample.lanes):
        raise Refusal(f"{sample.name} has the lane {name} twice")
    if len(sample.lanes) == MOST_LANES:
        raise Refusal(f"{sample.name} has more than {MOST_LANES} lanes")
    sample.lanes.append(Lane(files, name, row["library"] or sample.name, row["platform"].upper() or "ILLUMINA"))


def read_sheet(path: Path) -> list[Sample]:
    """Paths in the sheet are taken from its own folder."""
    try:
        columns, rows = split_rows(path.read_text("utf-8-sig"))
        filled = [(number, [cell.strip() for cell in cells]) for number, cells in rows if "".join(cells).strip()]
    except UnicodeDecodeError:
        raise Refusal(f"{path}: it is not UTF-8 text; save it as CSV UTF-8") from None
    except OSError as error:
        raise Refusal(f"{path}: {error.strerror}") from None
    except (csv.Error, Refusal) as error:
        raise Refusal(f"{path}: {error}") from None
    samples: dict[str, Sample] = {}
    claimed: dict[tuple[int, int], int] = {}
    for number, cells in filled:
        try:
            row = parse_row(columns, cells)
            names = [row[column] for column in ("reads", "mates") if row[column]]
            add_lane(samples, row, [claim_file(path.parent / name, number, claimed) for name in names])
        except Refusal as error:
            raise Refusal(f"{path}: row {number}: {error}") from None
    if not samples:
        raise Refusal(f"{path}: it has no samples")
    return list(samples.values())
