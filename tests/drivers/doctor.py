# SPDX-License-Identifier: LGPL-2.1-or-later
"""gst-opencl-doctor under the emulated drivers. Usage: doctor.py DOCTOR LAYER VENDOR_FOLDER"""

import json
import os
import subprocess
import sys
import tempfile
import unittest

DOCTOR, LAYER, VENDOR_FOLDER = map(os.path.abspath, sys.argv[1:4])
PATHS = ["khr", "arm", "arm-host", "host", "opencl", "copy"]


def emulated(driver):
    return {"OPENCL_LAYERS": LAYER, "OCL_ICD_VENDORS": "pocl.icd", "TEST_DRIVER": driver, "TEST_DRIVER_FATAL": "1"}


def run(variables, *arguments):
    return subprocess.run([DOCTOR, *arguments], env=os.environ | variables, capture_output=True, text=True, timeout=120)


class Doctor(unittest.TestCase):
    def report(self, variables, *arguments, ok=True):
        result = run(variables, "--json", *arguments)
        self.assertEqual(result.returncode, 0 if ok else 1, result.stdout + result.stderr)
        report = json.loads(result.stdout)
        self.assertIs(report["ok"], ok)
        return report

    def test_each_driver(self):
        for driver, dma_buf_path in {
            "cpu": "host",
            "imx8mp": "khr",
            "mali-g52": "arm",
            "mali-g610": "arm",
            "unshared": None,
            "discrete": None,
        }.items():
            with self.subTest(driver):
                report = self.report(emulated(driver))
                paths = {path["name"]: path for path in report["paths"]}
                self.assertEqual(list(paths), PATHS)
                self.assertTrue(paths["copy"]["works"] and paths["opencl"]["works"])
                self.assertEqual(bool(paths["arm-host"]["works"]), driver == "mali-g610")
                # Without a heap there is no dma-buf to try, and the doctor must not guess.
                has_heap = any(heap["usable"] for heap in report["heaps"])
                for name in ("khr", "arm"):
                    if name == dma_buf_path:
                        self.assertIs(paths[name]["works"], True if has_heap else None)
                    else:
                        self.assertIsNot(paths[name]["works"], True)
                for path in paths.values():
                    self.assertTrue(path["works"] or (path["detail"] and path["remedy"]), path)
                for heap in report["heaps"]:
                    self.assertTrue(heap["usable"] or heap["remedy"], heap)
                self.assertTrue(report["self_test"])
                for test in report["self_test"]:
                    self.assertTrue(test["passed"] and test["frame_ms"] > 0, test)
                if not dma_buf_path:
                    self.assertIs(report["zero_copy"], False if has_heap else None)

    def test_lists_devices_and_says_why_it_chose(self):
        report = self.report(emulated("imx8mp"))
        self.assertIn("libOpenCL.so", report["library"])
        self.assertEqual([device["index"] for device in report["devices"]], [0, 1])
        self.assertIn("VIP8000", report["devices"][0]["name"])
        self.assertEqual(report["chosen"]["index"], 1)
        self.assertIn("GPU", report["chosen"]["reason"])

    def test_device_is_selected_as_in_the_elements(self):
        self.assertEqual(self.report(emulated("discrete"), "--device", "cpu")["chosen"]["index"], 0)
        self.assertEqual(self.report(emulated("discrete") | {"GST_OPENCL_DEVICE": "0"})["chosen"]["index"], 0)
        self.report(emulated("discrete"), "--device", "Mali", ok=False)

    def test_text_report_tells_the_same(self):
        result = run(emulated("mali-g52"))
        self.assertEqual(result.returncode, 0, result.stderr)
        for text in ["libOpenCL.so", "Mali-G52", *PATHS, " ms"]:
            self.assertIn(text, result.stdout)

    def test_names_the_vendor_library_that_was_loaded(self):
        search_path = ":".join(filter(None, [VENDOR_FOLDER, os.environ.get("LD_LIBRARY_PATH")]))
        report = self.report({"LD_LIBRARY_PATH": search_path, "TEST_DRIVER": "mali-g52"})
        self.assertIn("vendor", report["library"])
        self.assertEqual(report["chosen"]["name"], "Mali-G52")

    def test_benchmark_times_each_job_on_both_sides(self):
        self.assertNotIn("benchmark", self.report(emulated("cpu"), "--size", "96x54"))
        jobs = self.report(emulated("cpu"), "--size", "96x54", "--benchmark")["benchmark"]
        self.assertEqual(len(jobs), 6)
        self.assertEqual(jobs[1]["job"], "YUY2 96x54 to NV12 64x36")
        for job in jobs:
            self.assertNotIn("error", job)
            self.assertTrue(job["stock"].startswith("video") and job["input_path"] == "host", job)
            self.assertGreater(min(job["frame_ms"], job["cpu_ms"], job["stock_frame_ms"], job["stock_cpu_ms"]), 0)

    def test_benchmark_names_a_missing_stock_element_and_times_the_rest(self):
        with tempfile.TemporaryDirectory() as empty:
            alone = {"GST_PLUGIN_SYSTEM_PATH": empty, "GST_REGISTRY": f"{empty}/registry.bin"}
            for job in self.report(emulated("cpu") | alone, "--size", "96x54", "--benchmark")["benchmark"]:
                self.assertGreater(job["frame_ms"], 0)
                self.assertIn('no element "video', job["error"])

    def test_benchmark_times_nothing_that_fails_the_self_test(self):
        failing = emulated("khr") | {"TEST_DRIVER_FAIL": "event:1+"}
        self.assertNotIn("benchmark", self.report(failing, "--size", "96x54", "--benchmark", ok=False))

    def test_tuning_keeps_the_fastest_kernels_that_work_for_later_runs(self):
        with tempfile.TemporaryDirectory() as cache:
            variables = emulated("brittle") | {"GST_OPENCL_CACHE_DIR": cache}
            report = self.report(variables, "--size", "96x54", "--tune")
            timed = {row["kernels"] for row in report["tuning"] if "frame_ms" in row}
            self.assertEqual({kernels.split(":")[0] for kernels in timed}, {"portable"})
            self.assertGreaterEqual(len(timed), 6)
            self.assertIn(report["tuned_kernels"], timed)
            # The fast kernels are not tried any more, so nothing is warned of.
            self.assertIn("do not compile", report["self_test"][0]["detail"])
            self.assertNotIn("do not compile", self.report(variables, "--size", "96x54")["self_test"][0]["detail"])

    def test_a_program_cache_that_others_could_write_to_is_reported(self):
        with tempfile.TemporaryDirectory() as folder:
            os.chmod(folder, 0o775)
            cache = self.report(emulated("cpu") | {"GST_OPENCL_CACHE_DIR": folder}, "--size", "96x54")["program_cache"]
            self.assertEqual((cache["folder"], cache["writable"]), (folder, False))
            self.assertIn("chmod go-w", cache["fault"])

    def test_tuning_needs_a_program_cache(self):
        self.assertIn("GST_OPENCL_CACHE_DIR", self.report(emulated("cpu"), "--size", "96x54", "--tune", ok=False)["error"])

    def test_precompiled_kernels_serve_other_sizes_and_values(self):
        with tempfile.TemporaryDirectory() as cache:
            variables = {"GST_OPENCL_CACHE_DIR": cache}
            report = json.loads(run(variables, "--json", "--precompile", "YUY2:BGRx").stdout)
            self.assertGreater(report["precompiled"][0]["programs_built"], 5)
            line = ("videotestsrc num-buffers=1 ! video/x-raw,format=YUY2,width=320,height=180 ! tee name=t " + " ".join(
                f"t. ! queue ! clconvertscale {properties} ! video/x-raw,format=BGRx,width=200,height=100 ! fakesink"
                for properties in ("masks=<<1,2,30,40>>", "rotation=-20", "video-direction=90l")))
            log = subprocess.run(["gst-launch-1.0", *line.split()], env=os.environ | variables | {"GST_DEBUG": "opencl:4"},
                                 capture_output=True, text=True, check=True).stderr
            self.assertIn("loaded program", log)
            self.assertNotIn("built a program", log)

    def test_precompile_names_what_it_cannot_do(self):
        for arguments, words in ((["YUY2:NV12"], "GST_OPENCL_CACHE_DIR"), (["YUY2-NV12"], "'YUY2-NV12'"), ([], "pairs")):
            result = run({}, "--precompile", *arguments)
            self.assertNotEqual(result.returncode, 0)
            self.assertIn(words, result.stderr)

    def test_fails_without_a_driver(self):
        report = self.report({"OCL_ICD_VENDORS": "/nonexistent/libvendor.so"}, ok=False)
        self.assertEqual(report["devices"], [])
        self.assertIn("/nonexistent/libvendor.so cannot be loaded", report["unused_drivers"])

    def test_fails_when_kernels_do_not_build_or_run(self):
        for fault in ("clBuildProgram:1+", "event:1+"):
            with self.subTest(fault):
                report = self.report(emulated("khr") | {"TEST_DRIVER_FAIL": fault}, ok=False)
                self.assertTrue(all(not test["passed"] and test["detail"] for test in report["self_test"]))


unittest.main(argv=sys.argv[:1] + sys.argv[4:])
