#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""The tracer, switched on as users do it. tests/vm/tracer.cpp tries it on a camera's dma-bufs."""

import contextlib
import os
import re
import subprocess
import unittest

import gi

gi.require_version("Gst", "1.0")
from gi.repository import Gst

CAPS = "video/x-raw,format=YUY2,width=64,height=48,framerate=30/1"
CAMERA = f"videotestsrc num-buffers=3 ! {CAPS}"
TO_NV12 = "video/x-raw,format=NV12 ! fakesink"


@contextlib.contextmanager
def launched(line, tracers="opencl"):
    environment = os.environ | {"GST_TRACERS": tracers, "GST_DEBUG": "GST_TRACER:7", "GST_DEBUG_NO_COLOR": "1"}
    with subprocess.Popen(["timeout", "300", "gst-launch-1.0", "-q", *line.split()], env=environment, text=True,
                          stderr=subprocess.PIPE) as process:
        try:
            yield process
        finally:
            process.terminate()


def records_in(lines):
    """Each as a dict, in which `record` is the structure's name."""
    for line in lines:
        if found := re.search(r"opencl-(element|pad|link),.*", line):
            structure = Gst.Structure.new_from_string(found[0])
            names = map(structure.nth_field_name, range(structure.n_fields()))
            yield {"record": found[1]} | {name: structure.get_value(name) for name in names}


def run(line, tracers="opencl"):
    with launched(line, tracers) as process:
        log = process.stderr.read()
        if process.wait() != 0:
            raise AssertionError(log)
    return log


def trace(line, tracers="opencl"):
    return list(records_in(run(line, tracers).splitlines()))


def copies_in(records):
    return {(each["copied-by"], each["how"]) for each in records if "copied-by" in each}


class Tracer(unittest.TestCase):
    def test_each_link_and_element_is_reported_once_in_order_also_through_bins(self):
        records = trace(f"{CAMERA} ! ( queue name=q ! clconvertscale name=ours ) ! {TO_NV12} name=sink "
                        "fakesrc num-buffers=2 ! fakesink")
        self.assertEqual([each.get("element") or each["to"] for each in records],
                         ["capsfilter0.sink", "q.sink", "ours.sink", "ours", "capsfilter1.sink", "sink.sink"])
        self.assertEqual({each["frames"] for each in records}, {3})
        self.assertEqual((records[-1]["memory"], records[-1]["dmabuf-frames"]), ("opencl", 0))
        self.assertEqual(copies_in(records), set())
        stats = Gst.ElementFactory.make("clconvertscale").props.stats
        self.assertEqual(list(records[3])[3:], list(map(stats.nth_field_name, range(stats.n_fields()))))
        self.assertGreater(records[3]["kernel-time"], 0)

    def test_it_names_the_elements_that_copy_and_no_others(self):
        records = trace(f"{CAMERA} ! videoconvert ! videobalance ! videocrop name=cropper left=2 ! "
                        f"clconvertscale ! {TO_NV12} "
                        f"{CAMERA} ! videoflip name=flipper video-direction=horiz ! clconvertscale ! {TO_NV12} "
                        f"{CAMERA} ! videobalance name=balance hue=0.5 ! fakesink "
                        f"{CAMERA} ! clconvertscale name=forced import-mode=copy ! {TO_NV12}")
        self.assertEqual(copies_in(records), {("flipper", "new-frame"), ("balance", "in-place"), ("forced", "to-device"),
                                              ("forced", "from-device")})

    def test_it_sees_text_that_the_cpu_draws(self):
        records = trace(f"{CAMERA} ! timeoverlay name=attached ! clconvertscale ! {TO_NV12} "
                        f"{CAMERA} ! timeoverlay name=filtered ! video/x-raw ! clconvertscale ! {TO_NV12} "
                        f"{CAMERA} ! timeoverlay name=split ! tee name=t ! queue ! clconvertscale ! {TO_NV12} "
                        "t. ! queue ! fakesink")
        self.assertEqual(copies_in(records), {("filtered", "overlay"), ("split", "overlay")})

    def test_each_input_of_a_wall_has_a_record(self):
        records = trace(f"clcompositor name=wall import-mode=copy sink_1::alpha=0 ! {TO_NV12} "
                        f"{CAMERA} ! wall.sink_0 {CAMERA.replace('=3 ', '=2 ')} ! wall.sink_1")
        self.assertEqual([(each["pad"], each["input-path"], each["frames"]) for each in records if "pad" in each],
                         [("wall.sink_0", "copy", 3), ("wall.sink_1", "none", 2)])
        self.assertEqual([each["to"] for each in records if each.get("how") == "to-device"], ["wall.sink_0"])

    def test_reports_go_on_while_no_frame_moves(self):
        with launched(f"videotestsrc ! {CAPS.replace('30/1', '1/1000')} ! fakesink sync=true",
                      "opencl(interval=0.02)") as process:
            last = (each for each in records_in(process.stderr) if each["to"] == "fakesink0.sink" and each["frames"] == 2)
            first, second = next(last), next(last)
        self.assertGreater(second["last-frame-age"], first["last-frame-age"])

    def test_a_stream_that_is_stopped_is_reported_too(self):
        with launched(f"{CAMERA} ! identity error-after=2 ! fakesink") as process:
            records = list(records_in(process.stderr))
        self.assertEqual([each["frames"] for each in records if each["to"] == "identity0.sink"], [2])

    def test_a_wrong_parameter_is_named(self):
        log = run(f"{CAMERA} ! fakesink", "opencl(intervall=1)")
        self.assertIn('ignores "intervall=1"', log)
        self.assertIn("opencl-link", log)

    def test_it_is_off_unless_it_is_named(self):
        self.assertEqual(trace(f"{CAMERA} ! clconvertscale ! {TO_NV12}", ""), [])


if __name__ == "__main__":
    Gst.init(None)
    unittest.main()
