# SPDX-License-Identifier: LGPL-2.1-or-later
"""The measurements. Each part returns its branch of the JSON."""

import os
import sys
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import boards
import jobs
import oclgrind
from ffmpeg_peer import ToneMap
from jobs import Interlaced, Job, Paint, Wall
from worker import CannotRun, Contender, Json, Timing, Worker, summary

OURS = ("pool", "foreign", "wrapped")
# The GPU's peers in each arrangement. One that is "mapped" leaves its output in the GPU's memory for the sink to map.
# In the "direct" one the source fills that memory too, as an application can.
CUDA_PEERS = ("cuda-direct-mapped", "cuda-pool", "cuda-pool-mapped", "cuda-foreign", "cuda-foreign-mapped")
GL_PEERS = ("gl-pool", "gl-pool-mapped", "gl-foreign", "gl-foreign-mapped")
VIDEO_PEERS = ("videoconvertscale", "libyuv", *CUDA_PEERS, *GL_PEERS)
TENSOR_PEERS = ("opencv-blob", "opencv-split")
LENS_PEERS = ("opencv-remap", "opencv-remap-planes")
HDR_PEERS = ("ffmpeg-tonemap",)
MOSAIC_PEERS = ("bayer2rgb",)
PEERS = (*VIDEO_PEERS, *TENSOR_PEERS, *LENS_PEERS, *HDR_PEERS, *MOSAIC_PEERS)
# compositor's own default is a cubic filter. The first of the two is given ours.
WALL_PEERS = ("compositor", "compositor-cubic", *CUDA_PEERS, *GL_PEERS)
FLOORS = ("copy-kernel", "pinned-transfers")
STREAMS = 16
CORES = len(os.sched_getaffinity(0))
STOCK_CONVERTER = f"videoconvertscale n-threads={CORES} add-borders=false"
STOCK_DEINTERLACER = "deinterlace ! videoconvertscale"
STAMPED = "pool with clockoverlay"


@dataclass(frozen=True)
class Settings:
    measure: str
    jobs: list[Job]
    walls: list[Wall]
    interlaced: list[Interlaced]
    untimed: list[Job | Paint]
    contenders: list[str]
    rounds: int
    seconds: float
    shrink: int
    gpus: list[str]


def _our_pipeline(job: Job, memory: str) -> str:
    element = "cltensor" if job.is_tensor else "clconvertscale"
    return f"{memory} {element} name=opencl {job.properties}"


def _arrangement(name: str) -> tuple[str, str, str]:
    """The input's memory, and what stands before and after the work, for one of CUDA_PEERS or GL_PEERS."""
    api, memory, *mapped = name.split("-")
    download = f"video/x-raw(memory:{api.upper()}Memory)" if mapped else f"{api}download"
    return ("pool", "identity", download) if memory == "direct" else (memory, f"{api}upload", download)


def _make_contender(name: str, job: Job, worker: Worker) -> Contender:
    if name in OURS:
        return worker.add(_our_pipeline(job, name))
    if name in FLOORS:
        return worker.add(name)
    if name in HDR_PEERS:
        return ToneMap(job)
    if name.startswith("opencv"):
        try:
            from opencv_peer import OpenCv, Remap
        except ImportError as error:
            raise CannotRun(error) from error
        if name in LENS_PEERS:
            return Remap(job, by_planes=name == "opencv-remap-planes")
        return OpenCv(job, use_blob=name == "opencv-blob")
    if name == "bayer2rgb":
        if job.is_tensor:
            raise CannotRun("makes no tensor")
        return worker.add(f"foreign bayer2rgb ! {STOCK_CONVERTER}")
    if name == "videoconvertscale":
        if job.direction != "identity":
            return worker.add(f"foreign videoflip video-direction={job.direction}")
        return worker.add(f"foreign {STOCK_CONVERTER} method={job.method}")
    if job.method != "bilinear":
        raise CannotRun(f"has no {job.method}")
    if name == "libyuv":
        if job.direction != "identity":
            raise CannotRun("no call for this rotation")
        return worker.add(name)
    memory, upload, download = _arrangement(name)
    if name in CUDA_PEERS:
        work = f"cudaconvertscale add-borders=false video-direction={job.direction}"
    else:
        # The GL elements work on RGBA. Each passes a frame through if it has nothing to do.
        change = "glcolorscale" if job.direction == "identity" else f"glvideoflip video-direction={job.direction}"
        work = f"glcolorconvert ! {change} ! glcolorconvert"
    return worker.add(f"{memory} {upload} ! {work} ! {download}")


def _make_wall(name: str, wall: Wall, worker: Worker) -> Contender:
    memory, before, after = "foreign", "identity", ""
    each_pad: dict[str, str] = {}
    if name in OURS:
        memory, element = name, "clcompositor name=opencl"
        each_pad = {"method": wall.method}
    elif name in CUDA_PEERS:
        memory, before, download = _arrangement(name)
        element, after = "cudacompositor name=peer", f"! {download}"
    elif name in GL_PEERS:
        memory, upload, download = _arrangement(name)
        before, element, after = f"{upload} ! glcolorconvert", "glvideomixerelement name=peer", f"! glcolorconvert ! {download}"
    else:
        element = f"compositor name=peer max-threads={CORES}"
        if name == "compositor":
            each_pad = {"converter-config": '"c,GstVideoConverter.resampler-method=(GstVideoResamplerMethod)linear,'
                                            'GstVideoResampler.max-taps=2"'}
    label = "opencl" if name in OURS else "peer"
    links = [f"{before} ! {label}.sink_{pad}" for pad in range(wall.columns ** 2)]
    places = [f"sink_{pad}::{key}={value}" for pad, tile in enumerate(wall.tiles())
              for key, value in (*tile.items(), *each_pad.items())]
    return worker.add(" ".join([memory, *links, element, *places, after]))


def _in_turn(settings: Settings, job: Job, makers: Mapping[str, Callable[[Worker], Contender]]) -> Json:
    """Gives every contender a round before any gets the next, so that a drifting machine touches all alike."""
    print(job.name, file=sys.stderr)
    results: Json = {}
    timings = {}
    with Worker([settings.measure], job) as worker:
        for name, make in makers.items():
            try:
                timings[name] = Timing(make(worker), settings.seconds)
            except CannotRun as error:
                if name not in (*PEERS, *WALL_PEERS, STAMPED, STOCK_DEINTERLACER):
                    raise
                results[name] = {"cannot_run": str(error)}
        for _ in range(settings.rounds):
            for timing in timings.values():
                timing.run_round()
        results.update((name, timing.result()) for name, timing in timings.items())
        return {**worker.ask("sizes"), "contenders": results}


def _our_streams(job: Job, memory: str, streams: int, worker: Worker) -> Contender:
    return worker.add(_our_pipeline(job, memory), streams)


def _contenders_for(job: Job) -> tuple[str, ...]:
    if job.source.is_mosaic:
        # The elements offer no pool for Bayer input.
        return ("foreign", "wrapped", *MOSAIC_PEERS)
    peers = (TENSOR_PEERS if job.is_tensor else HDR_PEERS if job.colour != "none" else
             LENS_PEERS if job.warp != "none" else VIDEO_PEERS)
    return (*OURS, *FLOORS, *peers)


def speed(settings: Settings) -> Json:
    results = {}
    for job in settings.jobs:
        small = job.shrunk(settings.shrink)
        names = [name for name in settings.contenders if name in _contenders_for(job)]
        results[job.name] = _in_turn(settings, small, {name: partial(_make_contender, name, small) for name in names})
    return results


def streams(settings: Settings) -> Json:
    job = jobs.MAIN.shrunk(settings.shrink)
    makers = {f"{memory} x{count}": partial(_our_streams, job, memory, count)
              for memory in ("pool", "foreign") for count in (1, STREAMS)}
    return {jobs.MAIN.name: _in_turn(settings, job, makers)}


def growth(settings: Settings) -> Json:
    """Each size has a process of its own, whose resident memory is therefore that size's."""
    # The compiler's memory would be counted too, so an earlier process fills the program cache.
    first = jobs.GROWING[0].shrunk(settings.shrink)
    with Worker([settings.measure], first) as worker:
        _our_streams(first, "pool", 1, worker).run(1)
    results = {}
    for job in jobs.GROWING:
        small = job.shrunk(settings.shrink)
        results[job.name] = _in_turn(settings, small, {"pool": partial(_our_streams, small, "pool", 1)})
    return results


def zoom(settings: Settings) -> Json:
    """A crop that changes on every frame, beside one that is set as often but stays the same."""
    job = jobs.ZOOM.shrunk(settings.shrink)
    # Until the first crop is set the element would pass frames through, and offer no pool.
    element = f"clconvertscale name=opencl disable-passthrough=true {job.properties}"
    makers = {f"pool {motion}": partial(Worker.add, description=f"{motion} {element}")
              for motion in ("still-zoom", "moving-zoom")}
    return {jobs.ZOOM.name: _in_turn(settings, job, makers)}


def walls(settings: Settings) -> Json:
    names = [name for name in settings.contenders if name in (*OURS, *WALL_PEERS)]
    return {wall.name: _in_turn(settings, small, {name: partial(_make_wall, name, small) for name in names})
            for wall in settings.walls for small in [wall.shrunk(settings.shrink)]}


def timestamp(settings: Settings) -> Json:
    """The time includes clockoverlay's own, which draws its text anew once a second."""
    job = jobs.MAIN.shrunk(settings.shrink)
    stamped = f"stamped clockoverlay ! clconvertscale name=opencl {job.properties}"
    return {jobs.MAIN.name: _in_turn(settings, job, {"pool": partial(_our_streams, job, "pool", 1),
                                                     STAMPED: partial(Worker.add, description=stamped)})}


def deinterlacing(settings: Settings) -> Json:
    results = {}
    for job in settings.interlaced:
        lines = {memory: f"{memory} cldeinterlace name=opencl {job.properties}" for memory in ("pool", "foreign")}
        lines[STOCK_DEINTERLACER] = f"foreign deinterlace method=yadif ! {STOCK_CONVERTER}"
        makers = {name: partial(Worker.add, description=line) for name, line in lines.items()}
        results[job.name] = _in_turn(settings, job.shrunk(settings.shrink), makers)
    return results


def start(settings: Settings) -> Json:
    """From the OpenCL context's creation to the first frame's arrival. The first process fills the cache."""
    job = jobs.MAIN.shrunk(settings.shrink)
    replies = []
    with tempfile.TemporaryDirectory() as cache:
        for _ in range(1 + settings.rounds):
            with Worker([settings.measure], job, {**os.environ, "GST_OPENCL_CACHE_DIR": cache}) as worker:
                replies.append(worker.add(_our_pipeline(job, "foreign")).run(1))
    cold, *warm = (reply["context-age"] / 1e6 for reply in replies)
    return {"job": jobs.MAIN.name, "empty_cache_ms": cold, "warm_ms": summary(warm),
            "programs_built_warm": sum(reply["programs-built"] for reply in replies[1:])}


def counts(settings: Settings) -> Json:
    """Oclgrind interprets, so it gets frames of a fifth the width and height. The kernels are those of a GPU."""
    results = {}
    environment = {"GST_OPENCL_KERNELS": "mobile", **os.environ, "GST_OPENCL_CACHE_DIR": "", "LC_ALL": "C"}
    environment.pop("GST_OPENCL_DEVICE", None)
    for job in settings.jobs:
        print(job.name, file=sys.stderr)
        small = job.shrunk(5 * settings.shrink)
        with Worker(["oclgrind", "--inst-counts", settings.measure], small, environment) as worker:
            contender = worker.add(_our_pipeline(small, "foreign" if job.source.is_mosaic else "pool"))
            contender.run(1)
            # The first frame brings the trials' kernels with it.
            worker.driver_output.clear()
            contender.run(1)
            results[job.name] = {**worker.ask("sizes"), "out_pixels": small.target.pixels,
                                 **oclgrind.totals(worker.driver_output)}
    return results


def compilers(settings: Settings) -> Json:
    return boards.estimate(Path(settings.measure).with_name("print-kernels"),
                           [*settings.jobs, *settings.interlaced, *settings.untimed], settings.gpus)


PARTS = {part.__name__: part
         for part in (speed, streams, growth, zoom, walls, timestamp, deinterlacing, start, counts, compilers)}
ON_REQUEST = ("counts", "compilers")
