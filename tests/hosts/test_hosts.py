#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""The plugin as a guest in other people's processes. Each case is a fresh process: see host.py for its steps."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

RIGHT = "right pixels"
ONLY_POCL = {"OCL_ICD_VENDORS": "pocl.icd"}
EVERY_DRIVER = {"OCL_ICD_VENDORS": "/etc/OpenCL/vendors", "GST_OPENCL_DEVICE": "portable"}


def host(steps, variables):
    """A variable whose value is None is unset."""
    environment = {name: str(value) for name, value in (os.environ | variables).items() if value is not None}
    result = subprocess.run([Path(__file__).with_name("host.py"), *steps.split()], env=environment, text=True,
                            capture_output=True, timeout=120)
    if result.returncode != 0:
        raise AssertionError(f"{steps}: status {result.returncode}\n{result.stdout}{result.stderr}")
    return result.stdout.splitlines()


class Neighbours(unittest.TestCase):
    """Other C++ in the process. Whether libstdc++ comes before GStreamer decides which unwinder it has."""

    def expect_to_work(self, orders, variables):
        for order in orders:
            with self.subTest(order):
                pixels, device, crop, kernel = host(f"{order} good bad", variables)
                self.assertEqual(pixels, RIGHT)
                self.assertIn("no-such-device", device)
                self.assertIn("crop", crop)
                self.assertIn("no_such_function", kernel)

    def test_every_order_with_every_driver(self):
        # On Debian 12 these include Mesa's Clover, which throws exceptions of its own.
        self.expect_to_work(["cv2 gst", "gst cv2", "PIL.Image gst", "numpy gst PIL.Image", "pyopencl gst",
                             "gst pyopencl_lists_devices", "pyopencl_lists_devices gst", "cv2 gst pyopencl"],
                            EVERY_DRIVER)

    def test_with_pocl_alone(self):
        self.expect_to_work(["cv2 gst", "cv2 gst pyopencl_lists_devices"], ONLY_POCL)

    def test_a_lazily_bound_libstdcxx_that_has_thrown_once(self):
        self.expect_to_work(["lazy_module_throws gst", "lazy_module_throws gst lazy_module_throws"], ONLY_POCL)

    def test_linked_into_a_library(self):
        self.expect_to_work(["cv2 static", "static cv2"], EVERY_DRIVER)

    def test_the_neighbour_still_catches_its_own_exceptions(self):
        for order in ["cv2 gst good", "gst good cv2"]:
            with self.subTest(order):
                self.assertEqual(host(f"{order} opencv_throws good", EVERY_DRIVER), [RIGHT, "caught", RIGHT])


class Forks(unittest.TestCase):
    def test_a_child_from_before_the_first_use_works(self):
        self.assertEqual(host("gst fork good", ONLY_POCL), [RIGHT, RIGHT])

    def test_a_later_child_is_told_to_spawn_and_the_parent_goes_on(self):
        before, child, after = host("gst good fork good", ONLY_POCL)
        self.assertEqual([before, after], [RIGHT, RIGHT])
        self.assertIn("Spawn", child)

    def test_so_is_a_child_that_inherits_an_open_element(self):
        child, parent = host("gst fork_with_ready_pipeline", ONLY_POCL)
        self.assertIn("Spawn", child)
        self.assertEqual(parent, RIGHT)


class Remedies(unittest.TestCase):
    """Only someone who has no driver is told to install one."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.folder.chmod(0o755)

    def expect(self, variables, *mentions, steps="gst good"):
        [message] = host(steps, variables)
        for mention in mentions:
            self.assertIn(mention, message)
        self.assertEqual("pocl-opencl-icd" in message, "pocl-opencl-icd" in mentions, message)

    def test_no_driver(self):
        self.expect({"OCL_ICD_VENDORS": self.folder}, "pocl-opencl-icd")

    def test_a_cache_folder_that_cannot_be_made(self):
        (self.folder / "file").touch()
        below_a_file = f"{self.folder}/file/below"
        unset = dict.fromkeys(["POCL_CACHE_DIR", "XDG_CACHE_HOME"])
        for name in ["POCL_CACHE_DIR", "XDG_CACHE_HOME", "HOME"]:
            with self.subTest(name):
                self.expect(ONLY_POCL | unset | {name: below_a_file}, below_a_file, "POCL_CACHE_DIR")

    def test_a_cache_folder_that_cannot_be_written(self):
        self.folder.chmod(0o555)
        self.expect(ONLY_POCL | {"POCL_CACHE_DIR": self.folder}, str(self.folder), "POCL_CACHE_DIR",
                    steps="gst nobody good")

    def test_an_icd_file_that_names_a_missing_library(self):
        (self.folder / "mali.icd").write_text(f"{self.folder}/libmali.so\n")
        self.expect({"OCL_ICD_VENDORS": self.folder}, f"{self.folder}/libmali.so", "cannot be loaded")

    def test_a_driver_without_a_device(self):
        self.expect(ONLY_POCL | {"POCL_DEVICES": "none"}, "Portable Computing Language", "POCL_DEVICES")


def autovideoconvert_goes_by_rank():
    """From 1.24 on it has a fixed list of elements."""
    return subprocess.run(["pkg-config", "--atleast-version=1.23", "gstreamer-1.0"]).returncode != 0


class Ranks(unittest.TestCase):
    def test_autovideoconvert_takes_the_element_once_its_rank_is_raised(self):
        raised = f"clconvertscale converted {int(autovideoconvert_goes_by_rank())}"
        self.assertEqual(host("gst autovideoconvert", ONLY_POCL | {"GST_PLUGIN_FEATURE_RANK": "clconvertscale:MAX"}),
                         [RIGHT, raised])

    def test_without_a_driver_autovideoconvert_takes_another_element(self):
        steps, no_driver = "gst autovideoconvert_with_nothing_to_do", {"OCL_ICD_VENDORS": "/nonexistent/libvendor.so"}
        self.assertEqual(host(steps, no_driver), [RIGHT])
        [told] = host(steps, no_driver | {"GST_PLUGIN_FEATURE_RANK": "clconvertscale:MAX"})
        self.assertTrue(told.endswith(RIGHT), told)
        self.assertEqual("No OpenCL device" in told, autovideoconvert_goes_by_rank())


if __name__ == "__main__":
    unittest.main()
