#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Times the elements in turn with their peers, checks their pixels, and prints tables. tools/benchmark runs it."""

import argparse
import json
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import boards
import chart
import jobs
import report
import targets
from parts import FLOORS, ON_REQUEST, OURS, PARTS, PEERS, WALL_PEERS, Settings
from worker import CannotRun, Json, Worker

CONTENDERS = tuple(dict.fromkeys((*OURS, *PEERS, *WALL_PEERS, *FLOORS)))
TOLERANCE = 1
FAST_TOLERANCE = 4


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--measure", default="measure", help="the program built from this folder")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=[name for name in PARTS if name not in ON_REQUEST],
                        help="by default all but counts and compilers, which are about small GPUs and time nothing")
    parser.add_argument("--gpus", nargs="+", choices=boards.GPUS, default=boards.GPUS, help="whose compilers to ask")
    parser.add_argument("--jobs", default="", metavar="REGEX", help="the jobs whose names match; or 'seven'")
    parser.add_argument("--sample", type=int, default=0, metavar="COUNT", help="random jobs to add for the compilers")
    parser.add_argument("--seed", type=int, default=1, help="selects those jobs")
    parser.add_argument("--contenders", nargs="+", choices=CONTENDERS, default=CONTENDERS, metavar="NAME",
                        help="some of: " + ", ".join(CONTENDERS))
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=0.1, help="the length of one contender's round")
    parser.add_argument("--shrink", type=int, default=1, help="divides every width and height, to try the benchmark")
    parser.add_argument("--json", type=Path, help="write the results here")
    parser.add_argument("--svg", type=Path, help="write a chart here")
    parser.add_argument("--load", type=Path, metavar="JSON", help="report earlier results and measure nothing")
    return parser.parse_args()


def measurements(results: Json) -> Iterator[tuple[str, str, Json]]:
    for part in ("speed", "streams", "growth", "walls", "timestamp", "deinterlacing"):
        for job, result in results.get(part, {}).items():
            for name, contender in result["contenders"].items():
                if "cannot_run" not in contender:
                    yield job, name, contender


def measure(arguments: argparse.Namespace) -> Json:
    matching = [job for job in jobs.ALL if re.search(arguments.jobs, job.name)]
    chosen = jobs.SEVEN if arguments.jobs == "seven" else matching
    walls = [wall for wall in jobs.WALLS if re.search(arguments.jobs, wall.name)]
    interlaced = [job for job in jobs.INTERLACED if re.search(arguments.jobs, job.name)]
    untimed = [job for job in jobs.UNTIMED if re.search(arguments.jobs, job.name)]
    untimed += jobs.sample(arguments.sample, arguments.seed)
    if not (chosen or walls or interlaced or untimed):
        names = [job.name for job in (*jobs.ALL, *jobs.WALLS, *jobs.INTERLACED)] + [job.name for job in jobs.UNTIMED]
        sys.exit("No job matches. They are:\n" + "\n".join(names))
    # The floors come last, as they run on the device that an element has chosen.
    settings = Settings(arguments.measure, chosen, walls, interlaced, untimed,
                        [name for name in CONTENDERS if name in arguments.contenders],
                        arguments.rounds, arguments.seconds, arguments.shrink, arguments.gpus)
    results = {name: PARTS[name](settings) for name in arguments.parts}

    with Worker([settings.measure], jobs.MAIN.shrunk(10)) as worker:
        version = worker.ask("version")["gstreamer"]
    cpu = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    devices = {contender.get("device", "") for _, name, contender in measurements(results) if name.startswith(OURS)}
    setup = {"device": ", ".join(sorted(devices)), "gstreamer": version,
             "cpu": f"{cpu[1] if cpu else os.uname().machine}, {len(os.sched_getaffinity(0))} cores",
             "rounds": f"{settings.rounds} of {settings.seconds} s"}
    if "POCL_AFFINITY" in os.environ:
        setup["POCL_AFFINITY"] = os.environ["POCL_AFFINITY"]
    if settings.shrink != 1:
        setup["sizes"] = f"divided by {settings.shrink}"
    return {"setup": setup, **results}


def main() -> None:
    arguments = parse_arguments()
    try:
        results = json.loads(arguments.load.read_text()) if arguments.load else measure(arguments)
    except CannotRun as error:
        sys.exit(str(error))
    results["targets"] = targets.evaluate(results)
    print(report.render(results), end="")
    if arguments.json:
        arguments.json.write_text(json.dumps(results, indent=1) + "\n")
    if arguments.svg:
        arguments.svg.write_text(chart.render(results))

    wrong = [f"{job}, {name}: {contender['max_error']:.2f} levels" for job, name, contender in measurements(results)
             if name.startswith(OURS) and not contender["max_error"] <= (FAST_TOLERANCE if job.endswith(", fast") else TOLERANCE)]
    if wrong:
        sys.exit("Wrong pixels:\n" + "\n".join(wrong))


if __name__ == "__main__":
    main()
