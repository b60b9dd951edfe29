#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Usage: recordings.py warm-up|record|check [padded]

Records vivid's camera with vicodec, a real V4L2 encoder that pads its planes, and decodes the recordings. The pipelines
are those below and, unless "padded" is given, each recipe in the docs that has an encoder. TEST_RECORDING picks one by name.

warm-up fills the program cache on the host, record runs in the guest, and check runs on the host again. They share the
current folder. LAUNCH_LINES is the program that plays pipelines, and DECODE_FWHT the decoder.
"""

import functools
import os
import re
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import blurred_recording

ENCODER = "v4l2fwhtenc"
IMPORTING = f"{ENCODER} output-io-mode=dmabuf-import"
# Coloured squares that stand still, so that a frame which is captured apart shows the same picture.
STILL_PICTURE = "extra-controls=c,test_pattern=4,horizontal_movement=3,vertical_movement=3,osd_text_mode=2,colorspace=1"
# The encoder loses some detail. These bound the mean error of a plane, and of its worst row or column, in levels.
MEAN_ERROR, LINE_ERROR = 2, 32


@dataclass
class Recording:
    name: str
    # What follows v4l2src, with the camera's caps first.
    line: str
    # The element that makes the expected picture in the place of clconvertscale.
    reference: str = "clconvertscale"
    # A part of the one warning that is expected.
    warning: str = ""
    frames: int = 1
    controls: str = STILL_PICTURE

    @property
    def camera(self):
        return self.line.split()[0]


def padded_recordings():
    def through(name, output, encoder, camera="YUY2,width=320,height=180", **more):
        line = (f"video/x-raw,format={camera},pixel-aspect-ratio=1/1 ! clconvertscale ! "
                f"video/x-raw,format=NV12,{output} ! {encoder} ! filesink location={name}.fwht")
        return Recording(name, line, "videoconvertscale", **more)

    wide, low = "width=856,height=480", "width=640,height=360"
    return [
        through("padded-rows", wide, f"queue ! {IMPORTING}", frames=2),
        through("padded-planes", low, IMPORTING),
        # More frames than the encoder's pool has buffers.
        through("default-mode", "width=648,height=360", ENCODER, frames=5),
        through("same-caps", low, IMPORTING, camera=f"NV12,{low}"),
        through("behind-a-tee", low, f"tee name=t ! queue ! fakevideosink t. ! queue ! {ENCODER}",
                warning="output-io-mode=dmabuf-import"),
    ]


def recipes():
    text = (Path(__file__).resolve().parents[2] / "docs/recipes.md").read_text().replace("\\\n", " ")
    lines = re.findall(r"^gst-launch-1\.0 -e v4l2src ! (.*v4l2h264enc.*)", text, re.MULTILINE)
    assert lines, "docs/recipes.md has no recording recipe"
    for line in lines:
        line = line.replace("v4l2h264enc", ENCODER).replace("h264parse !", "").replace(".h264", ".fwht")
        # The clock would show another time when the expected picture is made.
        line = re.sub(r'time-format="[^"]*"', "time-format=12:00", line)
        yield Recording(re.search(r"(\w+)\.fwht", line)[1], line)
    yield Recording("blurred", blurred_recording.line(ENCODER), frames=blurred_recording.FRAMES,
                    controls=blurred_recording.BARS)


@functools.cache
def launcher():
    # The V4L2 plugin makes an element of each codec that it finds, and the registry was made where there is none.
    plugin = f"--gst-plugin-load={os.environ['GST_PLUGIN_SYSTEM_PATH']}/libgstvideo4linux2.so"
    variables = {"OPENCL_LAYERS": os.environ["TEST_DRIVER_LAYER"], "TEST_DRIVER": "khr",
                 "GST_DEBUG": "opencl:4,v4l2bufferpool:6", "GST_DEBUG_NO_COLOR": "1"}
    return subprocess.Popen([os.environ["LAUNCH_LINES"], plugin], env=os.environ | variables, text=True,
                            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


def launch(line, log_name="host.log"):
    print(line, file=launcher().stdin, flush=True)
    with open(log_name, "w", buffering=1) as file:
        while (text := launcher().stdout.readline()) != "END\n":
            assert text, f"the process has died; see {log_name}"
            file.write(text)
    log = Path(log_name).read_text()
    errors = re.findall(r"ERROR: .*|.*(?:VIOLATION|CRITICAL).*", log)
    assert not errors, f"{line}\n{errors}"


def without_encoder(line):
    return re.sub(rf"{ENCODER}[^!]*!", "", line).replace(".fwht", ".nv12")


def warm_up(recording):
    """Which kernels are needed depends on the camera's colorimetry and on the encoder's padding, so both are imitated."""
    line = without_encoder(recording.line).replace(recording.camera, f"{recording.camera},colorimetry=bt709", 1)
    line = re.sub(r"\b(clconvert|clconvertscale|cldeinterlace) ", r"\1 stride-align=16 height-align=16 ", line)
    launch(f"videotestsrc num-buffers={recording.frames} ! {line}")


def record(recording):
    television = "interlace-mode" in recording.camera
    subprocess.run(["v4l2-ctl", *(["--set-input=2", "--set-standard=pal"] if television else ["--set-input=0"])],
                   check=True, stdout=subprocess.DEVNULL)
    camera = f"v4l2src name=camera {recording.controls} num-buffers={recording.frames}"
    # filesink cannot write a device's buffer to the host's folder, so the files are made in the guest's memory.
    line = recording.line.replace("location=", "location=/dev/shm/")
    launch(f"{camera} ! {line}", f"{recording.name}.log")
    subprocess.run(["v4l2-ctl", "--stream-mmap", "--stream-count=1", f"--stream-to=/dev/shm/{recording.name}.raw"],
                   check=True, capture_output=True)
    for made in [*Path("/dev/shm").glob("*.fwht"), *Path("/dev/shm").glob("*.raw")]:
        Path(made.name).write_bytes(made.read_bytes())
        made.unlink()


def decoded_frames(path):
    with open(path, "rb") as packets:
        rest = subprocess.run([os.environ["DECODE_FWHT"]], stdin=packets, capture_output=True, check=True).stdout
    while rest:
        size, _, rest = rest.partition(b"\n")
        width, height = map(int, size.split())
        yield width, height, rest[:width * height * 3 // 2]
        rest = rest[width * height * 3 // 2:]


def check(recording):
    import numpy as np  # Not at the top, since it would take the guest long to load.

    log = Path(f"{recording.name}.log").read_text()
    if recording.name == "blurred":
        blurred_recording.check(log, Path("blurred.raw").read_bytes(), list(decoded_frames("blurred.fwht")))
        return
    warnings = re.findall(r"WARNING: (?!.*Still waiting)(.*)", log)
    assert [recording.warning in warning for warning in warnings] == [True] * bool(recording.warning), warnings
    paths = set(re.findall(r"(input|output) path: (\w+)", log))
    assert paths == {("input", "khr"), ("output", "khr")}, paths
    assert (":sink> copying buffer" in log) == bool(recording.warning), "the encoder copies, or is wrongly said to"

    caps = re.search(r"CAMERA: (.*)", log)[1]
    line = without_encoder(recording.line).replace("clconvertscale", recording.reference)
    # The text elements drop frames that have no timestamps.
    stamps = f"imagefreeze num-buffers={recording.frames} !" if "overlay" in line else ""
    launch(f'multifilesrc location={recording.name}.raw caps="{caps}" num-buffers={recording.frames} ! {stamps} {line}')
    for name in re.findall(r"(\S+)\.fwht", recording.line.replace("location=", "")):
        frames = list(decoded_frames(f"{name}.fwht"))
        width, height, _ = frames[0]
        expected = np.fromfile(f"{name}.nv12", np.uint8).reshape(-1, height * 3 // 2, width).astype(float)
        assert len(frames) == len(expected), f"{name} has {len(frames)} frames, not {len(expected)}"
        assert expected.std() > 10, f"the picture of {name} is too plain to show a fault"
        actual = np.array([np.frombuffer(data, np.uint8).reshape(-1, width) for _, _, data in frames])
        for error in np.split(abs(actual - expected), [height], axis=1):
            worst_line = max(error.mean(axis=1).max(), error.mean(axis=2).max())
            print(f"  {name} {width}x{height}: mean error {error.mean():.2f}, worst line {worst_line:.2f}")
            assert error.mean() < MEAN_ERROR and worst_line < LINE_ERROR, f"{name} does not show the picture"


def main():
    step = {"warm-up": warm_up, "record": record, "check": check}[sys.argv[1]]
    failed = False
    for recording in [*padded_recordings(), *([] if sys.argv[2:] == ["padded"] else recipes())]:
        if os.environ.get("TEST_RECORDING", recording.name) != recording.name:
            continue
        start = time.monotonic()
        try:
            step(recording)
            print(f"{sys.argv[1]} {recording.name}: passed in {time.monotonic() - start:.1f} s", flush=True)
        except (AssertionError, OSError, subprocess.SubprocessError) as error:
            print(f"{sys.argv[1]} {recording.name}: FAILED: {error}", flush=True)
            failed = True
    sys.exit(failed)


if __name__ == "__main__":
    main()
