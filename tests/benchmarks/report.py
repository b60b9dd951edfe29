# SPDX-License-Identifier: LGPL-2.1-or-later
"""The results as Markdown tables."""

from collections.abc import Iterator, Sequence

import jobs
from parts import FLOORS, OURS, PEERS
from worker import Json


def _table(title: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    if not rows:
        return ""
    widths = [max(len(row[column]) for row in [header, *rows]) for column in range(len(header))]
    lines = [header, ["-" * width for width in widths], *rows]
    body = "\n".join("| " + " | ".join(map(str.ljust, line, widths)) + " |" for line in lines)
    return f"{title}\n\n{body}\n\n"


def _figure(value: float) -> str:
    return f"{value:.3g}" if value < 1000 else f"{value:.0f}"


def _with_spread(figure: Json | None) -> str:
    if not figure or not figure["median"]:
        return "-"
    return f"{_figure(figure['median'])} ±{(figure['max'] - figure['min']) / 2 / figure['median']:.0%}"


def _times(title: str, results: Json, order: Sequence[str]) -> str:
    names = [name for name in order if any("ms" in job["contenders"].get(name, {}) for job in results.values())]
    return _table(title, ["Job", *names],
                  [[job, *(_with_spread(result["contenders"].get(name, {}).get("ms")) for name in names)]
                   for job, result in results.items()])


def _layers(results: Json) -> Iterator[list[str]]:
    for job, result in results.items():
        for name, found in result["contenders"].items():
            if "ms" in found:
                yield [job, name, *(_with_spread(found.get(field)) for field in ("ms", "cpu_ms", "kernel_ms")),
                       f"{found['max_error']:.2f}"]


def _details(speed: Json) -> Iterator[list[str]]:
    for job, result in speed.items():
        if ours := result["contenders"].get("pool"):
            kernels = [contender.get("kernel_ms", {}).get("median")
                       for contender in (ours, result["contenders"].get("copy-kernel", {}))]
            rates = [_figure((result["in_bytes"] + result["out_bytes"]) / ms / 1e6) if ms else "-" for ms in kernels]
            calls = [_figure(ours[name]["max"]) for name in ("imports", "maps", "allocations", "transfers")]
            yield [job, f"{ours['input-path']}, {ours['output-path']}", _with_spread(ours["kernel_ms"]), *rates,
                   _with_spread(ours["own_us"]), *calls]


def _accuracy(speed: Json) -> str:
    names = [name for name in (*OURS, *PEERS)
             if any("max_error" in job["contenders"].get(name, {}) for job in speed.values())]
    rows = [[job, *(f"{errors['max_error']:.2f} ({errors['mean_error']:.2f})" if "max_error" in errors else "-"
                    for errors in (result["contenders"].get(name, {}) for name in names))]
            for job, result in speed.items()]
    return _table("Largest (and mean) distance of the last timed frame from the reference, in levels. The peers "
                  "filter in other ways, which noise magnifies.", ["Job", *names], rows)


def _absences(speed: Json) -> str:
    reasons: dict[tuple[str, str], int] = {}
    for result in speed.values():
        for name, contender in result["contenders"].items():
            if "cannot_run" in contender:
                key = (name, contender["cannot_run"])
                reasons[key] = reasons.get(key, 0) + 1
    return _table("Not run", ["Peer", "Reason", "Jobs"], [[*key, str(count)] for key, count in reasons.items()])


def _growth(growth: Json) -> Iterator[list[str]]:
    for job in jobs.GROWING:
        if result := growth.get(job.name):
            ours, resident = result["contenders"]["pool"], result["contenders"]["pool"]["resident_mb"]
            yield [job.name, _with_spread(ours["ms"]), _figure(ours["ms"]["median"] * 1e6 / job.source.pixels),
                   _figure(resident["median"]), _figure(resident["max"] - resident["min"])]


def _counts(counts: Json) -> Iterator[list[str]]:
    for job, count in counts.items():
        shares = [("instructions", "out_pixels"), ("load_bytes", "out_pixels"), ("store_bytes", "out_pixels"),
                  ("load_bytes", "in_bytes"), ("store_bytes", "out_bytes"), ("load_bytes", "loads"),
                  ("store_bytes", "stores")]
        yield [job, *(_figure(count[part] / count[whole]) for part, whole in shares)]


def _compilers(gpu: str, estimates: Json) -> str:
    columns = {"scratch": "Scratch", "spills": "Spills", "registers": "Registers", "arithmetic": "Arithmetic",
               "load_store": "Load and store", "cycles": "Cycles a pixel", "floor": "Memory's floor", "bytes": "Bytes a pixel"}
    names = [name for name in columns if any(name in job for job in estimates.values())]
    return _table(f"The compiler for {gpu}. Nothing ran, and cycles are its estimates.",
                  ["Job", "Sampler", "Builds", *(columns[name] for name in names)],
                  [[job, found["sampler"], "yes" if found["builds"] else "NO",
                    *(_figure(found[name]) if name in found else "-" for name in names)]
                   for job, found in estimates.items()])


def render(results: Json) -> str:
    speed, streams = results.get("speed", {}), results.get("streams", {})
    text = "".join(f"{name}: {value}\n" for name, value in results["setup"].items()) + "\n"
    text += _times("Milliseconds a frame, host to host: median ± half the range of the rounds", speed,
                   (*OURS, *PEERS, *FLOORS))
    text += _table("Inside a frame from the element's own pool",
                   ["Job", "Paths", "Kernel ms", "GB/s", "Copy GB/s", "Own us", "Imports", "Maps", "Allocations",
                    "Transfers"], list(_details(speed)))
    text += _accuracy(speed) + _absences(speed)
    text += _times("Milliseconds a frame, over all streams", streams,
                   [name for result in streams.values() for name in result["contenders"]])
    text += _table("Growth with the pixels. Resident memory includes the benchmark's eight input frames.",
                   ["Job", "ms", "ns a pixel", "Resident MB", "Its range over the rounds"],
                   list(_growth(results.get("growth", {}))))
    text += _table("A zoom through crop-rect", ["Job", "Crop", "ms", "Own us", "Transfers"],
                   [[job, name.split()[1], _with_spread(ours["ms"]), _with_spread(ours["own_us"]), _figure(ours["transfers"]["max"])]
                    for job, result in results.get("zoom", {}).items() for name, ours in result["contenders"].items()])
    layers = {**results.get("walls", {}), **results.get("timestamp", {})}
    text += _table("Walls, and a timestamp: milliseconds an output frame. CPU time is that of all threads.",
                   ["Job", "Contender", "ms", "CPU ms", "Kernel ms", "Largest error"], list(_layers(layers)))
    fields = results.get("deinterlacing", {})
    text += _table("Deinterlacing: milliseconds an input frame, which gives two. CPU time is that of all threads.",
                   ["Job", "Contender", "ms", "CPU ms", "Kernel ms", "Largest error"], list(_layers(fields)))
    text += _absences({**layers, **fields})
    if start := results.get("start"):
        text += _table("Milliseconds from the context's creation to the first frame",
                       ["Job", "Empty program cache", "Warm", "Programs built warm"],
                       [[start["job"], _figure(start["empty_cache_ms"]), _with_spread(start["warm_ms"]),
                         str(start["programs_built_warm"])]])
    text += _table("Counted by Oclgrind. Loads include the kernels' tables.",
                   ["Job", "Instructions a pixel", "Bytes loaded a pixel", "Bytes stored a pixel", "Loaded / input",
                    "Stored / output", "Bytes a load", "Bytes a store"], list(_counts(results.get("counts", {}))))
    text += "".join(_compilers(gpu, estimates) for gpu, estimates in results.get("compilers", {}).items())
    return text + _table("Geometric means", ["Figure", "Value", "Target", "Jobs", "Range"],
                         [[row["name"], _figure(row["value"]), row["target"], str(len(each)),
                           f"{_figure(min(each))} to {_figure(max(each))}"]
                          for row in results["targets"] for each in [row.get("jobs", {"": row["value"]}).values()]])
