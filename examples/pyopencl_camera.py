#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Runs a PyOpenCL kernel on a camera's frames where they lie, in a context that the program shares with the pipeline.

Usage: pyopencl_camera.py [SOURCE], where SOURCE is the start of a launch line; v4l2src by default.
"""

import sys

import gi  # type: ignore
import numpy as np
import pyopencl as cl  # type: ignore

gi.require_versions({"Gst": "1.0", "GstOpenCL": "1.0"})
from gi.repository import Gst, GstOpenCL  # type: ignore

KERNEL = """
kernel void count_bright(global const uchar *plane, int offset, int stride, global int *count)
{
    if (plane[offset + get_global_id(1) * stride + get_global_id(0)] > 128)
        atomic_inc(count);
}
"""


def main(source: str = "v4l2src num-buffers=300") -> None:
    Gst.init(None)
    device = GstOpenCL.Device.new(None)
    queue = GstOpenCL.Queue.new(device)
    context = cl.Context.from_int_ptr(device.get_cl_context())
    commands = cl.CommandQueue.from_int_ptr(queue.get_cl_command_queue())
    count_bright = cl.Program(context, KERNEL).build().count_bright

    pipeline = Gst.parse_launch(f"{source} ! clconvertscale ! video/x-raw,format=NV12 ! "
                                "appsink name=sink sync=false max-buffers=2")
    pipeline.set_context(GstOpenCL.context_new(device))
    sink = pipeline.get_by_name("sink")
    pipeline.set_state(Gst.State.PLAYING)
    try:
        while True:
            if sample := sink.emit("try-pull-sample", 100 * Gst.MSECOND):
                count = np.zeros(1, np.int32)
                on_device = cl.Buffer(context, cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR, hostbuf=count)
                with GstOpenCL.mapped_frame(queue, sample.get_buffer(), sample.get_caps()) as frame:
                    luma = frame.get_plane(0)
                    count_bright(commands, (frame.width, frame.height), None, cl.Buffer.from_int_ptr(luma.memory),
                                 np.int32(luma.offset), np.int32(luma.stride), on_device)
                    cl.enqueue_copy(commands, count, on_device)
                    print(f"{count[0]} bright pixels, by the path {frame.path}")
            elif error := pipeline.get_bus().pop_filtered(Gst.MessageType.ERROR):
                sys.exit(error.parse_error()[0].message)
            elif sink.props.eos:
                break
    finally:
        pipeline.set_state(Gst.State.NULL)


if __name__ == "__main__":
    main(*sys.argv[1:])
