# SPDX-License-Identifier: LGPL-2.1-or-later
"""The recipe of docs/detections.md that blurs faces in a recording, from vivid's camera into a real V4L2 encoder.

recordings.py runs it. The camera shows colour bars, and the stand-in for the model takes the red bar for a face.
"""

import re
from pathlib import Path

WIDTH, HEIGHT = 640, 360
# More than the camera and the encoder have buffers, so each has to come back and be used again.
FRAMES = 16
BARS = "extra-controls=c,test_pattern=0,horizontal_movement=3,vertical_movement=3,osd_text_mode=2,colorspace=1"
RED_BAR = 5


def line(encoder):
    """Returns what follows v4l2src."""
    text = (Path(__file__).resolve().parents[2] / "docs/detections.md").read_text().replace("\\\n", " ")
    recipe = re.search(r"^gst-launch-1\.0 -e v4l2src ! (.*v4l2h264enc.*)", text, re.MULTILINE)[1]
    for pattern, replacement in [("width=1920,height=1080", f"width={WIDTH},height={HEIGHT}"),
                                 ("width=640,height=640", "width=160,height=160"),
                                 (r"onnxinference .*yolov8tensordec \S+", "standinmodel"),
                                 ("v4l2h264enc", encoder), ("h264parse !", ""), (r"\.h264", ".fwht")]:
        recipe, count = re.subn(pattern, replacement, recipe)
        assert count == 1, f"the recipe has no {pattern}"
    return recipe


def check(log, camera_frame, frames):
    """camera_frame is one frame of YUY2, and frames are the decoded ones, each with its width and height."""
    import numpy as np

    assert "WARNING: " not in re.sub("WARNING: .*Still waiting", "", log), "an element has warned"
    # The stand-in reads its small picture on the CPU. The full frames go from dma-buf to dma-buf.
    paths = set(re.findall(r"<(\w+?)\d+[:>].*(input|output) path: (\w+)", log))
    assert {path for path in paths if path[:2] != ("clconvertscale", "output")} == {
        ("clconvertscale", "input", "khr"), ("clconvert", "input", "khr"), ("clconvert", "output", "khr")}, paths
    assert not re.search(r"(:sink|<camera:\S*)> copying buffer", log), "the camera or the encoder copies"

    assert len(frames) == FRAMES, f"the recording has {len(frames)} frames"
    camera = np.frombuffer(camera_frame, np.uint8)[:2 * WIDTH * HEIGHT:2].reshape(HEIGHT, WIDTH).astype(float)
    bar = WIDTH // 8
    left, right = RED_BAR * bar, (RED_BAR + 1) * bar
    for width, height, data in frames:
        assert (width, height) == (WIDTH, HEIGHT), f"the recording is {width}x{height}"
        luma = np.frombuffer(data, np.uint8)[:WIDTH * HEIGHT].reshape(HEIGHT, WIDTH).astype(float)
        error = abs(luma - camera).mean(axis=0)
        assert max(error[:left - 24].max(), error[right + 24:].max()) < 4, "the rest of the picture has changed"
        for edge in left, right:
            sharp, blurred = (abs(picture[:, edge - 2] - picture[:, edge + 1]).mean() for picture in (camera, luma))
            assert blurred < sharp / 4, f"the edge at {edge} steps by {blurred:.1f} levels, and did by {sharp:.1f}"
