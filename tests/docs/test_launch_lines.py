#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Runs every gst-launch-1.0 line in README.md and docs/, with stand-ins for cameras, codecs and screens.

A line must end without an error or a warning. One that asks the elements themselves for hardware, such as a dma-heap, is
parsed and linked but not run. Each new pair of formats or kind of filter costs a compile, so the lines share few.
"""

import itertools
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import gi

gi.require_version("Gst", "1.0")
from gi.repository import GLib, Gst

ROOT = Path(__file__).resolve().parents[2]
SOURCE = ["videotestsrc", "num-buffers=3"]
# Left to itself, videotestsrc picks a 64-bit format that no camera has, and that would need programs of its own.
CAMERA = [*SOURCE, "!", "capsfilter", "caps=video/x-raw,format=YUY2;video/x-raw;video/x-bayer"]
SINK = ["fakesink"]
STAND_INS = {
    **dict.fromkeys(["v4l2src", "libcamerasrc"], CAMERA),
    "rtspsrc": SOURCE,
    **dict.fromkeys(["kmssink", "waylandsink", "autovideosink", "v4l2sink", "appsink", "tensor_sink"], SINK),
    **dict.fromkeys(["rtph264depay", "h264parse", "v4l2h264enc", "tensor_filter"], ["identity"]),
    # tests/check/detector_recipes.cpp runs these lines with a model that finds something.
    **dict.fromkeys(["onnxinference", "yolov8tensordec", "objectdetectionoverlay"], ["identity"]),
    "v4l2h264dec": ["video/x-raw,format=NV12,width=1920,height=1080"],
}
PHONE_CLIP = "videotestsrc num-buffers=3 ! video/x-raw,format=v210,width=96,height=48 ! qtmux ! filesink location=phone.mov"
# qtmux keeps neither of these, so they are added on the way to playbin's sink.
PHONE_TAGS = "capssetter caps=video/x-raw,colorimetry=bt2100-hlg ! taginject tags=image-orientation=rotate-90"
NEEDS_HARDWARE = re.compile(r"memory:DMABuf|import-mode=(khr|arm)|output-memory=(dma-heap|udmabuf|drm-dumb)|heap=|"
                            r"cl-device=(?!cpu)|GST_OPENCL_DEVICE=(?!cpu)|OCL_ICD_VENDORS=/|LD_(PRELOAD|LIBRARY_PATH)=")


def launch_lines():
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]:
        text = page.read_text().replace("\\\n", " ")
        lines = re.findall(r"^ *((?:\w+=\S* +)*gst-launch-1\.0 .*)", text, re.MULTILINE)
        if len(lines) != text.count("gst-launch-1.0 "):
            sys.exit(f"{page} has a gst-launch-1.0 command that would not be run. Give it a line of its own.")
        for line in lines:
            yield page.relative_to(ROOT), line


def with_stand_ins(words):
    """Replaces each absent element and drops its properties. Test sources end, and JPEG caps get an encoder."""
    result, dropping = [], False
    for word in words:
        if dropping and re.match(r"[\w-]+=", word):
            continue
        dropping = word in STAND_INS
        if dropping:
            result += STAND_INS[word]
        elif word == "videotestsrc":
            result += SOURCE
        elif word.startswith("video-sink="):
            sink = with_stand_ins(word.removeprefix("video-sink=").split())
            result.append(f"video-sink={PHONE_TAGS} ! {' '.join(sink)}")
        elif word.startswith("image/jpeg"):
            result += ["video/x-raw,format=Y42B", "!", "jpegenc", "!", word]
        else:
            result.append(re.sub(r"^num-buffers=\d+", SOURCE[1], word))
    return result


def try_line(line, folder):
    """Returns what was done with the line, or raises."""
    words = list(itertools.takewhile(lambda word: not re.match(r"\||\d?>", word), shlex.split(line.replace("$PWD", folder), comments=True)))
    program = words.index("gst-launch-1.0")
    arguments = with_stand_ins(words[program + 1:])
    if NEEDS_HARDWARE.search(line):
        pipeline = [word for word in arguments if not word.startswith("-") and "memory:DMABuf" not in word]
        pipeline = [word for word, _ in itertools.groupby(pipeline)]
        Gst.parse_launchv_full(pipeline, None, Gst.ParseFlags.FATAL_ERRORS)
        return "parsed"
    # The page's own plugin path is that of a build that need not exist here.
    variables = dict(word.split("=", 1) for word in words[:program] if not word.startswith("GST_PLUGIN_PATH="))
    environment = {**os.environ, **variables, "HOME": folder, "LC_ALL": "C.UTF-8"}
    output = subprocess.run(["gst-launch-1.0", *arguments], cwd=folder, env=environment, check=True, text=True,
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=120).stdout
    # On a busy machine the compiler takes long enough to be warned of.
    if re.search(r"^WARNING: (?!.*Still waiting)", output, re.MULTILINE):
        raise subprocess.SubprocessError(output)
    return "ran"


def main():
    Gst.init(None)
    outcomes = []
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "examples").symlink_to(ROOT / "examples")
        subprocess.run(["gst-launch-1.0", "-q", *PHONE_CLIP.split()], cwd=folder, check=True)
        for page, line in launch_lines():
            try:
                outcomes.append(try_line(line, folder))
            except (GLib.Error, subprocess.SubprocessError) as error:
                outcomes.append("FAILED")
                print(getattr(error, "output", None) or error)
            print(f"{outcomes[-1]:6} {page}: {' '.join(line.split())}", flush=True)
    sys.exit("FAILED" in outcomes or "ran" not in outcomes)


if __name__ == "__main__":
    main()
