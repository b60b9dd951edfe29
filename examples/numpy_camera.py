#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Gets a camera's frames as NumPy arrays in OpenCV's BGR order, without a copy.

Usage: numpy_camera.py [SOURCE], where SOURCE is the start of a launch line; v4l2src by default.
"""

import itertools
import sys
from collections.abc import Iterator

import gi  # type: ignore
import numpy as np
from numpy.typing import NDArray

gi.require_versions({"Gst": "1.0", "GstOpenCL": "1.0"})
from gi.repository import Gst, GstOpenCL  # type: ignore


def frames(source: str, width: int, height: int) -> Iterator[NDArray[np.uint8]]:
    Gst.init(None)
    pipeline = Gst.parse_launch(f"{source} ! clconvertscale ! video/x-raw,format=BGR,width={width},height={height} ! "
                                "appsink name=sink sync=false max-buffers=2 drop=true")
    sink = pipeline.get_by_name("sink")
    pipeline.set_state(Gst.State.PLAYING)
    try:
        while True:
            if sample := sink.emit("try-pull-sample", 100 * Gst.MSECOND):
                # The array is read-only, and holds the frame for as long as it lives. To draw on it, copy() it.
                yield GstOpenCL.as_array(sample)
            elif error := pipeline.get_bus().pop_filtered(Gst.MessageType.ERROR):
                raise RuntimeError(error.parse_error()[0].message)
            elif sink.get_property("eos"):
                return
    finally:
        pipeline.set_state(Gst.State.NULL)


if __name__ == "__main__":
    for frame in itertools.islice(frames(sys.argv[1] if len(sys.argv) > 1 else "v4l2src", 299, 299), 3):
        print(frame.shape, "mean BGR", frame.mean(axis=(0, 1)).round().astype(int).tolist())
