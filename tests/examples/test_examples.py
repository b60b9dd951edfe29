#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Runs the examples and tools/demo's program. Usage: test_examples.py BUILT-EXAMPLES-FOLDER [unittest's arguments]"""

import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
BUILT = Path(sys.argv.pop(1)).resolve()
YUY2 = "video/x-raw,format=YUY2,width={},height={},pixel-aspect-ratio=1/1"
EMBED_FRAMES = [f"{'320x180' if n < 4 else '1280x720'}, luma {20 * (n + 1)}" for n in range(8)]


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout.splitlines()


def apply_kernel(name, parameters, caps_format, frame):
    height, width = frame.shape[:2]
    with tempfile.TemporaryDirectory() as folder:
        frame.tofile(f"{folder}/in")
        run("gst-launch-1.0", "filesrc", f"location={folder}/in", "!", "rawvideoparse", f"format={caps_format}",
            f"width={width}", f"height={height}", "!", "clkernel", f"location={ROOT}/examples/kernels/{name}",
            f'parameters="{parameters}"', "!", "filesink", f"location={folder}/out")
        return np.fromfile(f"{folder}/out", np.uint8).reshape(frame.shape)


def expect_arrays(lines, bgr, levels):
    """Checks what numpy_camera.py has printed. The source's own rounding to Y'CbCr accounts for the levels."""
    shapes, means = zip(*(line.split(" mean BGR ") for line in lines))
    np.testing.assert_equal(shapes, ["(299, 299, 3)"] * 3)
    np.testing.assert_allclose(list(map(json.loads, means)), [bgr] * 3, atol=levels)


def noise(*shape):
    return np.random.default_rng(1).integers(0, 256, shape, dtype=np.uint8)


class OnTheHost(unittest.TestCase):
    def test_embed_resizes_while_playing(self):
        *frames, stats = run(BUILT / "embed")
        self.assertEqual(frames, EMBED_FRAMES)
        self.assertIn(" frames=(guint64)8", stats)

    def test_check_conversion_passes(self):
        self.assertIn("100%: Checks: 1, Failures: 0, Errors: 0", run(BUILT / "check_conversion"))

    def test_a_box_goes_back_to_the_source(self):
        source = (f"videotestsrc pattern=white ! {YUY2.format(300, 300)} ! "
                  f"videobox left=-300 top=-300 right=-1320 bottom=-480 ! {YUY2.format(1920, 1080)}")
        self.assertEqual(run(BUILT / "camera_to_tensor", source),
                         ["tensor: 100x100 at (100, 240)", "camera: 300x300 at (300, 300)"] * 3)

    def test_numpy_gets_bgr_without_the_rows_padding(self):
        lines = run(ROOT / "examples/numpy_camera.py",
                    f"videotestsrc pattern=solid-color foreground-color=0xffc08040 ! {YUY2.format(640, 360)}")
        expect_arrays(lines, [0x40, 0x80, 0xC0], levels=2)

    def test_zebra(self):
        frame = noise(37, 50, 2)
        y, x = np.indices(frame.shape[:2])
        expected = frame.copy()
        expected[..., 0][(frame[..., 0] > 200) & ((x + y) % 16 < 8)] = 16
        np.testing.assert_array_equal(apply_kernel("zebra_yuy2.cl", "p,level=200", "yuy2", frame), expected)

    def test_vignette(self):
        frame = noise(37, 50, 4)
        y, x = np.indices(frame.shape[:2])
        light = 1 - 2 * 0.8 * (((x + 0.5) / 50 - 0.5) ** 2 + ((y + 0.5) / 37 - 0.5) ** 2)
        expected = frame.astype(float)
        expected[..., :3] *= light[..., None] * [1.0, 0.9, 0.7]
        np.testing.assert_allclose(apply_kernel("vignette.cl", "p,strength=0.8,tint=<1.0,0.9,0.7>", "rgba", frame),
                                   expected, atol=1)

    def test_demo_saves_the_converted_picture(self):
        with tempfile.TemporaryDirectory() as folder:
            lines = run(ROOT / "tools/lib/demo.py", "--no-window", "--output", f"{folder}/demo.png", "--frames", "3",
                        "--source", f"videotestsrc pattern=red ! {YUY2.format(640, 360)}")
            picture = Image.open(f"{folder}/demo.png").convert("RGB")
        self.assertIn("frames: 3", map(str.strip, lines))
        self.assertEqual(picture.size, (1280, 720))
        np.testing.assert_allclose(np.asarray(picture) - np.array([255, 0, 0]), 0, atol=2)


class InTheGuest(unittest.TestCase):
    """With a real dma-heap and a real V4L2 camera, whose pattern is white."""

    def test_embed_and_the_camera_programs(self):
        script = '"$1"/embed && "$1"/camera_to_tensor "$2" && "$3" "$2"'
        caps = YUY2.format(640, 360)

        def command(source):
            return ["sh", "-c", script, "sh", BUILT, f"{source} ! {caps}", ROOT / "examples/numpy_camera.py"]

        with tempfile.TemporaryDirectory() as cache:
            # The host compiles for the guest, which is twenty times slower at it.
            environment = {**os.environ, "POCL_KERNELLIB_NAME": "sse41", "POCL_WORK_GROUP_SPECIALIZATION": "0",
                           "OCL_ICD_VENDORS": "pocl.icd", "GST_OPENCL_CACHE_DIR": cache}
            run(*command("videotestsrc"), env=environment)
            lines = run(ROOT / "tests/vm/run", "--writable", cache, "--writable", os.environ["POCL_CACHE_DIR"],
                        *command("v4l2src extra-controls=c,test_pattern=6,osd_text_mode=2"),
                        env={**environment, "GST_REGISTRY_UPDATE": "no"})

        stats = lines.pop(len(EMBED_FRAMES))
        self.assertEqual(lines[:-3], EMBED_FRAMES + ["tensor: 640x360 at (0, 140)", "camera: 640x360 at (0, 0)"] * 3)
        expect_arrays(lines[-3:], [255, 255, 255], levels=1)
        self.assertEqual(re.search(r"copied-frames=\(guint64\)(\d+)", stats)[1], "0")


if __name__ == "__main__":
    unittest.main()
