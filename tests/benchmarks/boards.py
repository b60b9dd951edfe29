# SPDX-License-Identifier: LGPL-2.1-or-later
"""Puts the kernels that a small GPU is given through that GPU's real compiler, and reads its statistics."""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from jobs import Interlaced, Job, Paint
from worker import Json

GPUS = ("g52", "g610", "v3d", "adreno", "intel")
BOARD_COMPILER = Path(__file__).resolve().parents[2] / "tools" / "board-compiler"
# A loop at an edge moves one byte in each turn, and fewer bytes than a run has.
EDGE_LOOP_CYCLES = 15
# What memory can move in one core's cycle, by public reports: 6 GB/s for two cores at 800 MHz, and 27 for four at 1 GHz.
BYTES_A_CYCLE = {"g52": 3.75, "g610": 6.75}
# Mesa's names for each unit's cycles. A G610 has three arithmetic units, which work side by side.
UNITS = {"cycles": ("cycles",), "arithmetic": ("arith", "fma", "cvt", "sfu"), "load_store": ("ldst", "ls")}


def _launches(printer: Path, folder: str, kind: str, job: Job | Paint) -> list[Json]:
    if isinstance(job, Paint):
        words, sides = [job.kernel], [job.target]
    elif isinstance(job, Interlaced):
        # The scene that follows is an ordinary one.
        words, sides = ["deinterlace"], [job.source]
    else:
        words = [kind, job.precision, job.method, job.direction, job.framing, job.warp,
                 job.colour if job.raw == "none" else job.raw]
        sides = [job.source, job.target]
    pictures = [str(word) for side in sides for word in (side.format, side.width, side.height)]
    printed = subprocess.run([printer, folder, *words, *pictures], stdout=subprocess.PIPE, text=True, check=True).stdout
    return [json.loads(line) for line in printed.splitlines()]


def _statistics(text: str) -> Json:
    """Mesa prints two variants of a kernel. The last is the one for launches without an offset, as ours are."""
    def figures(pattern: str) -> list[float]:
        return [float(number) for number in re.findall(pattern, text)]

    scratch = figures(r"built with (\d+) bytes of scratch")
    found: Json = {"builds": bool(scratch) or "Build succeeded" in text,
                   "spills": max(figures(r"(\d+):\d+ spills") + figures(r"spilled around (\d+)"), default=0)}
    for name, values in (("scratch", scratch), ("registers", figures(r"(\d+) registers")), ("loops", figures(r"(\d+) loops"))):
        if values:
            found[name] = values[-1]
    for name, units in UNITS.items():
        if cycles := [values[-1] for unit in units if (values := figures(rf"([\d.]+) {unit}\b"))]:
            found[name] = max(cycles)
    return found


def _compile(gpu: str, files: Sequence[Path]) -> dict[str, Json]:
    print(f"{len(files)} kernels for {gpu}", file=sys.stderr)
    printed = subprocess.run([BOARD_COMPILER, gpu, *files], stdout=subprocess.PIPE, text=True, check=False).stdout
    _, *names_and_texts = re.split(r"^file (.*)$", printed, flags=re.MULTILINE)
    texts = {Path(name).name: text for name, text in zip(names_and_texts[::2], names_and_texts[1::2])}
    return {file.name: _statistics(texts.get(file.name, "")) for file in files}


def _cycles(launch: Json, kernel: Json, unit: str) -> float:
    """The compiler counts each loop once. Repeating the whole kernel for each turn gives an upper bound."""
    at_edges = launch["edge_items"] * kernel["loops"] * EDGE_LOOP_CYCLES
    return float(launch["turns"] * (launch["items"] * kernel[unit] + at_edges))


def _totals(gpu: str, job: Job | Paint, launches: Sequence[Json], kernels: dict[str, Json]) -> Json:
    used = [kernels[launch["file"]] for launch in launches]
    totals: Json = {"builds": all(kernel["builds"] for kernel in used), "sampler": launches[0]["sampler"],
                    **{name: max(kernel[name] for kernel in used) for name in ("scratch", "spills")
                       if all(name in kernel for kernel in used)}}
    if gpu in BYTES_A_CYCLE and all("cycles" in kernel for kernel in used):
        totals["registers"] = max(kernel["registers"] for launch, kernel in zip(launches, used) if not launch["is_edge"])
        for unit in UNITS:
            totals[unit] = sum(_cycles(launch, kernel, unit) for launch, kernel in zip(launches, used)) / job.target.pixels
        if isinstance(job, Paint | Interlaced):
            return totals
        totals["bytes"] = launches[0]["frame_bytes"] / job.target.pixels
        totals["floor"] = totals["bytes"] / BYTES_A_CYCLE[gpu]
    return totals


def estimate(printer: Path, jobs: Sequence[Job | Paint], gpus: Sequence[str]) -> Json:
    """For each GPU and job: the worst scratch and spills, and the registers away from the edge. For a Mali also, for each
    pixel of the output: cycles, the bytes of both frames, and the cycles that memory needs for those."""
    with tempfile.TemporaryDirectory() as folder:
        launches = {job: _launches(printer, folder, os.environ.get("GST_OPENCL_KERNELS", "mobile"), job) for job in jobs}
        compiled = {gpu: _compile(gpu, sorted(Path(folder).iterdir())) for gpu in gpus}
    return {gpu: {job.name: _totals(gpu, job, launches[job], kernels) for job in jobs} for gpu, kernels in compiled.items()}
