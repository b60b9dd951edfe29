# SPDX-License-Identifier: LGPL-2.1-or-later
"""The figures that the project holds itself to, from the measurements."""

import statistics
from collections.abc import Iterator, Sequence

import jobs
from jobs import Job
from parts import CUDA_PEERS, GL_PEERS, STAMPED, STOCK_DEINTERLACER, STREAMS, TENSOR_PEERS
from worker import Json

GPU_PEERS = {"CUDA": CUDA_PEERS, "GL": GL_PEERS}


def median(results: Json, job: Job, contender: str, field: str = "ms") -> float | None:
    figure = results.get(job.name, {}).get("contenders", {}).get(contender, {}).get(field)
    return figure["median"] if figure else None


def fastest(results: Json, job: Job, contenders: Sequence[str], field: str = "ms") -> float | None:
    return min(filter(None, (median(results, job, name, field) for name in contenders)), default=None)


def _arrangements(peers: Sequence[str], memory: str) -> list[str]:
    """Those that a source of that memory allows. One that can take a pool can also refuse it."""
    return [name for name in peers if memory == "pool" or "foreign" in name]


def _mean(figures: dict[str, float]) -> Json | None:
    return {"value": statistics.geometric_mean(figures.values()), "jobs": figures} if figures else None


def _ratio(results: Json, among: Sequence[Job], over: str | Sequence[str], under: str, field: str = "ms") -> Json | None:
    """The geometric mean of one contender's time over another's, on the jobs that both ran.

    Of several contenders, the fastest at each job counts.
    """
    ratios = {}
    for job in among:
        top, bottom = fastest(results, job, [over] if isinstance(over, str) else over, field), median(results, job, under, field)
        if top and bottom:
            ratios[job.name] = top / bottom
    return _mean(ratios)


def _rows(results: Json) -> Iterator[tuple[str, Json | None, str]]:
    speed = results.get("speed", {})
    for memory in ("foreign", "wrapped", "pool"):
        yield (f"{memory}: speed over videoconvertscale", _ratio(speed, jobs.GENERAL, "videoconvertscale", memory),
               "1.5 or more on a CPU")
    yield "foreign: speed over libyuv", _ratio(speed, jobs.GENERAL, "libyuv", "foreign"), "2 or more on a CPU"
    for api, peers in GPU_PEERS.items():
        for memory in ("foreign", "wrapped", "pool"):
            yield (f"{memory}: speed over {api} at its best",
                   _ratio(speed, jobs.GENERAL, _arrangements(peers, memory), memory), "over 1")
    yield "foreign: speed over CUDA with cudadownload", _ratio(speed, jobs.GENERAL, "cuda-foreign", "foreign"), ""

    uhd = [job for job in jobs.ALL if 2160 in (job.source.height, job.target.height)]
    yield "pool, 2160p: time over the bus floor", _ratio(speed, uhd, "pool", "pinned-transfers"), "1.3 or less on a GPU"
    for kind, among, goal in (
            ("unscaled", [job for job in uhd if not job.is_scaled], "0.75 or more on a GPU"),
            ("bilinear", [job for job in uhd if job.is_scaled and job.method == "bilinear"], "0.75 or more on a GPU"),
            ("Lanczos", [job for job in uhd if job.method == "lanczos"], "")):
        yield (f"kernel, 2160p {kind}: share of the copy kernel's bytes a second",
               _ratio(speed, among, "copy-kernel", "pool", "kernel_ms"), goal)

    for memory in ("foreign", "pool"):
        yield (f"{memory}: tensor speed over the faster OpenCV", _ratio(speed, [jobs.MODEL_INPUT], TENSOR_PEERS, memory),
               "3 or more on a GPU")
        yield (f"{memory}: throughput of {STREAMS} streams over one's",
               _ratio(results.get("streams", {}), [jobs.MAIN], f"{memory} x1", f"{memory} x{STREAMS}"), "1 or more")

    for peer, goal in (("opencv-remap", "2 or more on a CPU"), ("opencv-remap-planes", "")):
        for memory in ("foreign", "pool"):
            yield f"{memory}: undistortion's speed over {peer}", _ratio(speed, [jobs.UNDISTORTED], peer, memory), goal

    for memory in ("foreign", "pool"):
        yield (f"{memory}: HDR to SDR's speed over FFmpeg", _ratio(speed, [jobs.HDR], "ffmpeg-tonemap", memory),
               "3 or more on a CPU")
    yield "foreign: Bayer speed over bayer2rgb", _ratio(speed, jobs.MOSAICS, "bayer2rgb", "foreign"), "over 1"

    walls = results.get("walls", {})
    for memory in ("foreign", "pool"):
        for peer, goal in (("compositor", "1.5 or more on a CPU"), ("compositor-cubic", "")):
            yield f"{memory}: a wall's speed over {peer}", _ratio(walls, jobs.WALLS, peer, memory), goal
        for api, peers in GPU_PEERS.items():
            yield (f"{memory}: a wall's speed over {api} at its best",
                   _ratio(walls, jobs.WALLS, _arrangements(peers, memory), memory), "over 1")
    yield ("pool: time with a timestamp over that without",
           _ratio(results.get("timestamp", {}), [jobs.MAIN], STAMPED, "pool"), "under 1.1")

    for memory in ("foreign", "pool"):
        yield (f"{memory}: 1080i to 720p, speed over {STOCK_DEINTERLACER}",
               _ratio(results.get("deinterlacing", {}), jobs.INTERLACED, STOCK_DEINTERLACER, memory), "over 1 on a CPU")

    own = {job.name: time for job in jobs.GENERAL if (time := median(speed, job, "pool", "own_us"))}
    yield "pool: host us outside the driver", _mean(own), "under 30"
    still, moving = (median(results.get("zoom", {}), jobs.ZOOM, f"pool {motion}-zoom", "own_us") for motion in ("still", "moving"))
    if still and moving:
        yield "a moving zoom: host us more than a still one", {"value": moving - still}, "under 50"
    if "start" in results:
        yield "warm start: ms to the first frame", {"value": results["start"]["warm_ms"]["median"]}, "under 50 on a GPU"


def evaluate(results: Json) -> list[Json]:
    return [{"name": name, **figure, "target": goal} for name, figure, goal in _rows(results) if figure]
