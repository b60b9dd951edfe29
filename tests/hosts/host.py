#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Somebody's Python program. Each argument is a step that it takes: a function below, or a module to import.

It prints a line for each pipeline: the bus's warnings, and then its error or whether the pixels are right.
"""

import ctypes
import importlib
import os
import random
import signal
import sys

WIDTH, HEIGHT = 64, 48
CAPS = f"video/x-raw,format={{}},width={WIDTH},height={HEIGHT},framerate=30/1,colorimetry=bt709"
Gst = None


def gst():
    global Gst
    import gi
    gi.require_version("Gst", "1.0")
    from gi.repository import Gst
    Gst.init(None)


def static():
    """As a library that has the plugin linked in: the application loads the code, and registers it by a call."""
    folder = os.environ.pop("GST_PLUGIN_PATH")
    os.environ["GST_REGISTRY"] += ".without-plugin"
    gst()
    assert not Gst.ElementFactory.find("clconvert")
    ctypes.CDLL(f"{folder}/libgstopencl.so").gst_plugin_opencl_register()


def opencv_throws():
    import cv2
    try:
        cv2.resize(None, (0, 0))
    except cv2.error:
        print("caught")


def lazy_module_throws():
    """ctypes and Python's imports bind all of a library at once, so this calls dlopen() itself."""
    dlopen = ctypes.CDLL(None).dlopen
    dlopen.restype = ctypes.c_void_p
    assert ctypes.CDLL("", handle=dlopen(os.environb[b"THROWING_MODULE"], os.RTLD_LAZY)).throw_and_catch() == 1


def pyopencl_lists_devices():
    import pyopencl
    assert any(platform.get_devices() for platform in pyopencl.get_platforms())


def pipeline_of(element):
    return Gst.parse_launch(f"appsrc name=in format=time caps={CAPS.format('YUY2')} ! {element} name=element ! "
                            f"{CAPS.format('NV12')} ! appsink name=out sync=false wait-on-eos=false")


def convert(pipeline):
    """Noise in luma, and one colour all over, so that the right output needs no arithmetic."""
    luma = random.Random(1).randbytes(WIDTH * HEIGHT)
    yuy2 = bytearray([0, 90, 0, 240] * (len(luma) // 2))
    yuy2[::2] = luma
    pipeline.set_state(Gst.State.PLAYING)
    pipeline.get_by_name("in").emit("push-buffer", Gst.Buffer.new_wrapped(bytes(yuy2)))
    pipeline.get_by_name("in").emit("end-of-stream")
    texts = []
    while True:
        message = pipeline.get_bus().timed_pop_filtered(
            Gst.CLOCK_TIME_NONE, Gst.MessageType.EOS | Gst.MessageType.ERROR | Gst.MessageType.WARNING)
        if message.type != Gst.MessageType.WARNING:
            break
        texts.append(message.parse_warning()[0].message)
    if message.type == Gst.MessageType.ERROR:
        texts.append(message.parse_error()[0].message)
    else:
        nv12 = pipeline.get_by_name("out").emit("pull-sample").get_buffer()
        right = nv12.extract_dup(0, nv12.get_size()) == luma + bytes([90, 240] * (len(luma) // 4))
        texts.append("right pixels" if right else "wrong pixels")
    print(*" ".join(texts).split(), flush=True)


def run(element):
    pipeline = pipeline_of(element)
    convert(pipeline)
    pipeline.set_state(Gst.State.NULL)


def good():
    run("clconvert")


def bad():
    """Refused at the start, at negotiation, and by the driver's compiler."""
    run("clconvert cl-device=no-such-device")
    run("clconvertscale crop-left=64")
    run('clkernel source="kernel void process(global uchar *out0) { no_such_function(); }" ! videoconvert')


def in_child(*steps):
    sys.stdout.flush()
    if child := os.fork():
        assert os.waitpid(child, 0)[1] == 0
        return
    signal.alarm(120)  # A child that hangs must not outlive the test.
    for step in steps:
        step()
    os._exit(0)


def fork():
    in_child(good)


def fork_with_ready_pipeline():
    pipeline = pipeline_of("clconvert")
    pipeline.set_state(Gst.State.READY)
    # An inherited bus shares its socket with the parent.
    in_child(lambda: pipeline.set_bus(Gst.Bus()), lambda: convert(pipeline), lambda: pipeline.set_state(Gst.State.NULL))
    convert(pipeline)
    pipeline.set_state(Gst.State.NULL)


def autovideoconvert():
    pipeline = pipeline_of("autovideoconvert")
    convert(pipeline)
    ours = pipeline.get_by_name("clconvertscale0")
    print("clconvertscale converted", ours.props.stats.get_value("frames") if ours else 0)
    pipeline.set_state(Gst.State.NULL)


def autovideoconvert_with_nothing_to_do():
    """That of 1.22.0 picks videoscale for any job, unless it has a converter of a higher rank."""
    run(f"videoconvert ! {CAPS.format('NV12')} ! autovideoconvert")


def nobody():
    """Root may write to any folder."""
    if os.geteuid() == 0:
        # That user may be unable to read the plugins, so they are loaded first.
        pipeline_of("clconvert")
        os.setuid(65534)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        globals().get(name, lambda: importlib.import_module(name))()
