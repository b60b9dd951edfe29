#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Runs the examples and tools/demo's program. Usage: test_examples.py BUILT-EXAMPLES-FOLDER [unittest's arguments]"""

import json
import os
import re
import shutil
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


def source_of(frames, caps_format, folder):
    """The start of a launch line. The frames' shape is count, height, width and bytes of a pixel."""
    frames.tofile(f"{folder}/in")
    return (f"filesrc location={folder}/in ! rawvideoparse format={caps_format} width={frames.shape[2]} "
            f"height={frames.shape[1]}")


def apply_kernel(name, parameters, caps_format, frames, **options):
    with tempfile.TemporaryDirectory() as folder:
        run("gst-launch-1.0", *source_of(frames, caps_format, folder).split(), "!", "clkernel",
            f"location={ROOT}/examples/kernels/{name}", f'parameters="{parameters}"', "!", "filesink",
            f"location={folder}/out", **options)
        return np.fromfile(f"{folder}/out", np.uint8).reshape(frames.shape)


def motion_in(frames):
    """What motion_alarm.py should print for these YUY2 frames."""
    lines = ["still"]
    for change in np.diff(frames[..., 0].astype(int), axis=0):
        y, x = np.nonzero(abs(change) > 20)
        lines.append(f"{x.size} pixels changed within {np.ptp(x) + 1}x{np.ptp(y) + 1} at ({x.min()}, {y.min()})")
    return lines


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
        source = (f"videotestsrc num-buffers=3 pattern=white ! {YUY2.format(300, 300)} ! "
                  f"videobox left=-300 top=-300 right=-1320 bottom=-480 ! {YUY2.format(1920, 1080)}")
        self.assertEqual(run(BUILT / "camera_to_tensor", source),
                         ["tensor: 100x100 at (100, 240)", "camera: 300x300 at (300, 300)"] * 3)
        self.assertEqual(run(ROOT / "examples/camera_to_box.py", source)[:-1],
                         ["tensor: 100x100 at (100, 240), camera: 300x300 at (300, 300)"] * 3)

    def test_the_second_stage_gets_a_turned_plate_upright(self):
        y, x = np.indices((480, 640))
        on_plate = (x - 319.5 + 1j * (y - 239.5)) * np.exp(-1j * np.radians(25))
        frame = np.full((480, 640, 2), 128, np.uint8)
        frame[..., 0] = np.where((abs(on_plate.real) < 150) & (abs(on_plate.imag) < 50), 235, 16)
        with tempfile.TemporaryDirectory() as folder:
            lines = run(BUILT / "two_stages", source_of(np.stack([frame] * 2), "yuy2", folder))
        numbers = [int(number) for number in re.findall(r"\d+", " ".join(lines))]
        np.testing.assert_allclose(numbers, [300, 100, 320, 240, 25, 100] * 2, atol=2)

    def test_numpy_gets_bgr_without_the_rows_padding(self):
        lines = run(ROOT / "examples/numpy_camera.py",
                    f"videotestsrc pattern=solid-color foreground-color=0xffc08040 ! {YUY2.format(640, 360)}")
        expect_arrays(lines, [0x40, 0x80, 0xC0], levels=2)

    def test_zebra(self):
        frame = noise(37, 50, 2)
        y, x = np.indices(frame.shape[:2])
        expected = frame.copy()
        expected[..., 0][(frame[..., 0] > 200) & ((x + y) % 16 < 8)] = 16
        np.testing.assert_array_equal(apply_kernel("zebra_yuy2.cl", "p,level=200", "yuy2", frame[None])[0], expected)

    def test_vignette(self):
        frame = noise(37, 50, 4)
        y, x = np.indices(frame.shape[:2])
        light = 1 - 2 * 0.8 * (((x + 0.5) / 50 - 0.5) ** 2 + ((y + 0.5) / 37 - 0.5) ** 2)
        expected = frame.astype(float)
        expected[..., :3] *= light[..., None] * [1.0, 0.9, 0.7]
        np.testing.assert_allclose(apply_kernel("vignette.cl", "p,strength=0.8,tint=<1.0,0.9,0.7>", "rgba", frame[None])[0],
                                   expected, atol=1)

    def test_denoise(self):
        frames = noise(37, 50, 4) // 2 + noise(4, 37, 50, 4) // 6
        expected = [frames[0].astype(float)]
        for now in frames[1:]:
            change = np.linalg.norm((now - expected[-1])[..., :3], axis=-1, keepdims=True) / 255
            expected.append(now + (expected[-1] - now) * 0.8 * np.maximum(1 - change / 0.2, 0))
        np.testing.assert_allclose(apply_kernel("denoise.cl", "p,strength=0.8,motion=0.2", "rgba", frames), expected, atol=1)

    def test_motion_is_counted_and_boxed(self):
        frames = np.stack([noise(360, 640, 2)] * 3)
        frames[1:, 100:130, 200:250] = noise(2, 30, 50, 2)
        with tempfile.TemporaryDirectory() as folder:
            lines = run(ROOT / "examples/motion_alarm.py", source_of(frames, "yuy2", folder))
        self.assertEqual(lines[:-1], motion_in(frames))

    def test_demo_saves_the_converted_picture(self):
        with tempfile.TemporaryDirectory() as folder:
            lines = run(ROOT / "tools/lib/demo.py", "--no-window", "--output", f"{folder}/demo.png", "--frames", "3",
                        "--source", f"videotestsrc pattern=red ! {YUY2.format(640, 360)}")
            picture = Image.open(f"{folder}/demo.png").convert("RGB")
        self.assertIn("frames: 3", map(str.strip, lines))
        self.assertEqual(picture.size, (1280, 720))
        np.testing.assert_allclose(np.asarray(picture) - np.array([255, 0, 0]), 0, atol=2)


def build_against_installed_library(folder):
    """As a user would: installs, copies the examples out of the tree and builds them. Returns what running them needs."""
    run("meson", "install", "-C", BUILT.parent, "--no-rebuild", "--destdir", folder / "root")
    [pkg_config] = (folder / "root").rglob("gstreamer-opencl-1.0.pc")
    [prefix] = (folder / "root").rglob("bin")
    pkg_config.write_text(re.sub(r"^prefix=.*", f"prefix={prefix.parent}", pkg_config.read_text()))
    shutil.copytree(ROOT / "examples/library", folder / "source")
    libraries = pkg_config.parents[1]
    run("meson", "setup", folder / "built", folder / "source", "--werror", "--buildtype=plain",
        f"--pkg-config-path={pkg_config.parent}")
    run("meson", "compile", "-C", folder / "built")
    return {"LD_LIBRARY_PATH": str(libraries), "GST_PLUGIN_PATH": str(libraries / "gstreamer-1.0"),
            "GST_REGISTRY": str(folder / "registry.bin")}


class InTheGuest(unittest.TestCase):
    """With a real dma-heap and a real V4L2 camera. One boot runs the script run-with-camera, which leaves its results in files."""

    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        # The host compiles for the guest, which is twenty times slower at it.
        cls.environment = environment = os.environ | build_against_installed_library(cls.folder) | {
            "POCL_KERNELLIB_NAME": "sse41", "POCL_WORK_GROUP_SPECIALIZATION": "0", "OCL_ICD_VENDORS": "pocl.icd",
            "GST_OPENCL_CACHE_DIR": str(cls.folder / "programs")}
        script = [Path(__file__).with_name("run-with-camera"), BUILT, cls.folder / "built"]
        # A slow live source gives the elements time for the kernels that they build behind a camera.
        run(*script, *["videotestsrc is-live=true"] * 3, "1/2", env=environment, cwd=cls.folder)
        camera = "v4l2src extra-controls=c,osd_text_mode=2,test_pattern={},horizontal_movement={}".format
        run(ROOT / "tests/vm/run", "--writable", cls.folder, "--writable", os.environ["POCL_CACHE_DIR"], *script,
            camera(6, 3), camera(3, 3), camera(4, 6), env=environment | {"GST_REGISTRY_UPDATE": "no"}, cwd=cls.folder)
        cls.squares = np.fromfile(cls.folder / "pattern.yuy2", np.uint8).reshape(360, 640, 2)[..., 0]

    def lines(self, name):
        return (self.folder / name).read_text().splitlines()

    def runs_without_a_copy(self, program, process=None):
        """Yields each import's name, and what the program printed under it."""
        for path in ["khr", "arm"]:
            with self.subTest(path):
                counters = dict(line.split("=") for line in self.lines(f"{process or program}.{path}.report"))
                self.assertIn(f"{path}-imports", counters)
                self.assertFalse({"copies", "violations", "double-closed-fds"} & set(counters), counters)
            yield path, self.lines(f"{program}.{path}")

    def test_embed(self):
        *frames, stats = self.lines("embed")
        self.assertEqual(frames, EMBED_FRAMES)
        self.assertEqual(re.search(r"copied-frames=\(guint64\)(\d+)", stats)[1], "0")

    def test_a_white_picture_as_a_tensor_and_as_arrays(self):
        self.assertEqual(self.lines("camera_to_tensor"), ["tensor: 640x360 at (0, 140)", "camera: 640x360 at (0, 0)"] * 3)
        for _, lines in self.runs_without_a_copy("numpy_camera", "python"):
            expect_arrays(lines, [255, 255, 255], levels=1)

    def test_python_finds_its_box(self):
        for path, (*boxes, paths) in self.runs_without_a_copy("camera_to_box", "python"):
            self.assertEqual(boxes, ["tensor: 640x360 at (0, 140), camera: 640x360 at (0, 0)"] * 3)
            self.assertEqual(paths, f"{path} to opencl")

    def frames(self, name):
        return np.fromfile(self.folder / name, np.uint8).reshape(3, 360, 640, 2)

    def test_python_reads_the_motion(self):
        for path, lines in self.runs_without_a_copy("motion_alarm", "python"):
            self.assertEqual(lines, motion_in(self.frames(f"motion_alarm.{path}.yuy2")) + [f"by the path {path}"])

    def test_a_histogram_comes_through_the_denoiser(self):
        for path, lines in self.runs_without_a_copy("paths", "python"):
            self.assertEqual(lines, [f"{path}, 0 copied"] * 2)
            frames = self.frames(f"denoise.{path}.yuy2")
            np.testing.assert_array_equal(np.fromfile(self.folder / f"histogram.{path}", np.uint32).reshape(3, 256),
                                          [np.bincount(frame[..., 0].flat, minlength=256) for frame in frames])
            on_the_host = apply_kernel("denoise.cl", "p,strength=0.8,motion=2", "yuy2", frames, env=self.environment)
            self.assertGreater(abs(on_the_host.astype(int) - frames).max(), 20)
            np.testing.assert_allclose(self.frames(f"denoise.{path}")[..., 0], on_the_host[..., 0], atol=1)

    def test_an_own_kernel_reads_the_camera_and_fills_the_pool(self):
        self.assertGreater(len(np.unique(self.squares)), 4)
        for path, lines in self.runs_without_a_copy("camera_kernel"):
            self.assertEqual(lines, [f"{path} to {path}"] * 3)
            negatives = np.fromfile(self.folder / f"negative.{path}", np.uint8).reshape(-1, 360, 640)
            np.testing.assert_array_equal(negatives, [255 - self.squares] * 3)

    def test_opencv_counts_on_the_device(self):
        # A GRAY8 level above 128 is a limited-range luma above this. Halving blurs the squares' edges.
        bright = np.count_nonzero(self.squares > 16 + 128.5 * 219 / 255) / 4
        for _, lines in self.runs_without_a_copy("opencv_umat"):
            self.assertEqual([line.split(":")[0] for line in lines], ["opencl"] * 3)
            np.testing.assert_allclose([int(line.split()[1]) for line in lines], bright, rtol=0.02)


if __name__ == "__main__":
    unittest.main()
