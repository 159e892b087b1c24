"""Turns the settings and the sample sheet into what each job runs and asks for.

Users' paths and names never become Snakemake's file patterns or wildcards, where braces and quotes have meanings. Each
job depends instead on a small file that describes it, and that is rewritten only when the description changes.
"""
import json
import math
import shlex
import shutil
from pathlib import Path
from typing import Any

from sheet import Lane, Refusal, Sample, file_stem, read_sheet

WORK = Path("work")
PLAN = WORK / "plan.json"
DEFAULTS: dict[str, Any] = {"format": "bam", "threads": 8, "shard_reads": None, "mark_duplicates": True,
                            "map_options": "", "swathe": "swathe"}
MOST_SHARDS, USUAL_SHARD_READS = 1000, 200_000_000
THREADS_FED_BY_GZIP = 12  # every shard must inflate all of a gzip file, so more shards than that would only wait

# Low guesses at the bytes of a read and a base, and several times the measured costs, so that requests err high.
BYTES_PER_READ, BASES_PER_BYTE = {True: 50, False: 250}, {True: 4, False: 1}  # by whether a file is compressed
MAP_SECONDS, SKIP_SECONDS, MERGE_SECONDS, INDEX_SECONDS = 12e-6, 2e-6, 8e-6, 2e-6
BASE_MINUTES, BASE_MB, MAP_MB_PER_THREAD, SORT_MB_PER_THREAD = 10, 500, 50, 256


def is_compressed(path: Path) -> bool:
    with open(path, "rb") as file:
        return file.read(2) in (b"\x1f\x8b", b"CR")


def is_plain_gzip(path: Path) -> bool:
    with open(path, "rb") as file:
        head = file.read(14)
    return head.startswith(b"\x1f\x8b") and not head.endswith(b"BC")


def describe(path: Path) -> list[Any]:
    about = path.stat()
    return [str(path), about.st_size, about.st_mtime_ns]


def keep(path: Path, content: Any) -> None:
    text = content if isinstance(content, str) else json.dumps(content)
    if not path.exists() or path.read_text() != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.with_suffix(".new").write_text(text)
        path.with_suffix(".new").replace(path)


def read_group(sample: Sample, lane: Lane) -> str:
    fields = {"ID": f"{sample.name}.{lane.name}", "SM": sample.name, "LB": lane.library, "PL": lane.platform}
    return "@RG" + "".join(f"\\t{tag}:" + value.replace("\\", "\\\\") for tag, value in fields.items())


def plan_sample(sample: Sample, settings: dict[str, Any], prefix: str) -> dict[str, Any]:
    files = [file for lane in sample.lanes for file in lane.files]
    reads = sum(file.stat().st_size / BYTES_PER_READ[is_compressed(file)] for file in files)
    shards = math.ceil(reads / (settings["shard_reads"] or USUAL_SHARD_READS))
    if not settings["shard_reads"] and any(map(is_plain_gzip, files)):
        shards = min(shards, THREADS_FED_BY_GZIP // settings["threads"])
    shards = min(max(shards, 1), MOST_SHARDS)
    groups = [word for lane in sample.lanes for word in ("-R", read_group(sample, lane))]
    lanes = [word for lane in sample.lanes for word in ("+", *map(str, lane.files))][1:]
    plan = {"reads": reads, "shards": shards,
            "arguments": [*shlex.split(settings["map_options"]), *groups, prefix, *lanes]}
    keep(WORK / "samples" / f"{file_stem(sample.name)}.json",
         [plan["arguments"], settings["mark_duplicates"], [describe(file) for file in files]])
    return plan


def plan_index(reference: Path) -> dict[str, Any]:
    """An index beside the reference is used as it is."""
    if not reference.is_file():
        raise Refusal(f"{reference}: no such file")
    alt = next((path for path in (Path(f"{reference}.64.alt"), Path(f"{reference}.alt")) if path.exists()), None)
    is_given = Path(f"{reference}.swathe").exists()
    keep(WORK / "reference.json", [describe(reference), alt and describe(alt)])
    if alt and not is_given:
        shutil.copyfile(alt, WORK / "reference.alt")
    else:
        (WORK / "reference.alt").unlink(missing_ok=True)
    return {"reference": str(reference), "prefix": str(reference if is_given else WORK / "reference"),
            "index": str(WORK / ("reference.json" if is_given else "reference.swathe")),
            "bases": reference.stat().st_size * BASES_PER_BYTE[is_compressed(reference)]}


def check_settings(settings: dict[str, Any]) -> None:
    for name in settings.keys() ^ {*DEFAULTS, "sheet", "reference"}:
        raise Refusal(f"there is no setting {name}" if name in settings else f"the setting {name} is needed")
    if settings["format"] not in ("bam", "cram"):
        raise Refusal("the format must be bam or cram")
    for name in ("threads", "shard_reads"):
        if settings[name] != DEFAULTS[name] and (not isinstance(settings[name], int) or settings[name] < 1):
            raise Refusal(f"{name} must be a whole number above 0")
    if not isinstance(settings["mark_duplicates"], bool):
        raise Refusal("mark_duplicates must be True or False")
    for program in (settings["swathe"], "multiqc"):
        if not shutil.which(program):
            raise Refusal(f"{program} is not on the PATH")


def make_plan(config: dict[str, Any]) -> None:
    settings = {**DEFAULTS, **config}
    check_settings(settings)
    samples = read_sheet(Path(settings["sheet"]).absolute())
    index = plan_index(Path(settings["reference"]).absolute())
    if settings["format"] == "cram" and is_plain_gzip(Path(index["reference"])):
        raise Refusal(f"{index['reference']}: CRAM needs the reference plain, or compressed with bgzip")
    plans = {file_stem(sample.name): plan_sample(sample, settings, index["prefix"]) for sample in samples}
    keep(WORK / "reports.txt", "".join(f"reports/{stem}_mqc.json\n" for stem in plans))
    keep(PLAN, {**settings, **index, "samples": plans})
    Path("logs").mkdir(exist_ok=True)


def load_plan() -> Any:
    return json.loads(PLAN.read_text())


def minutes(seconds: float, attempt: int) -> int:
    return attempt * math.ceil(BASE_MINUTES + seconds / 60)


def megabytes(wanted: float, attempt: int) -> int:
    return math.ceil((BASE_MB + wanted) * (attempt + 1) / 2)


def building_mb(plan: dict[str, Any]) -> float:
    """A small genome gets a denser index, so its cost for each base is higher."""
    bases: int = plan["bases"]
    return min(16 * bases, 4 * bases + 4e9) / 2**20


def index_mb(plan: dict[str, Any]) -> float:
    index = Path(plan["prefix"] + ".swathe")
    return index.stat().st_size / 2**20 if index.exists() else building_mb(plan)


def shard_seconds(sample: dict[str, Any], threads: int) -> float:
    """At worst, one thread reads through all the other shards' reads."""
    return float(sample["reads"] * (MAP_SECONDS / sample["shards"] / threads + SKIP_SECONDS))


def merge_mb(plan: dict[str, Any], threads: int) -> float:
    """For CRAM, htslib also holds a contig or two, and containers on every thread."""
    for_cram = min(plan["bases"] / 2**20, 1000) + 100 * threads if plan["format"] == "cram" else 0
    return float(threads * (SORT_MB_PER_THREAD + MAP_MB_PER_THREAD) + for_cram)
