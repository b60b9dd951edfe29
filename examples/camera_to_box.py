#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""From a camera to a letterboxed tensor in NumPy, and from a box in that tensor back to the camera's pixels.

Usage: camera_to_box.py [SOURCE [CALIBRATION]]

SOURCE is the start of a launch line; v4l2src by default. CALIBRATION corrects a fisheye lens on the way. It is a file
from numpy.savez(path, K=K, D=D), with the results of cv2.fisheye.calibrate().
"""

import sys
from collections.abc import Sequence

import gi  # type: ignore
import numpy as np
from numpy.typing import NDArray

gi.require_versions({"Gst": "1.0", "GstOpenCL": "1.0"})
from gi.repository import Gst, GstOpenCL  # type: ignore


def detect(tensor: NDArray[np.float32]) -> list[float] | None:
    """Stands in for a model: the left, top, width and height of all that is bright in the first channel."""
    rows, columns = np.nonzero(tensor[0, 0] > 0.5)
    if rows.size == 0:
        return None
    return [float(each) for each in (columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1)]


def describe(box: Sequence[float]) -> str:
    left, top, width, height = (round(each) for each in box)
    return f"{width}x{height} at ({left}, {top})"


def find_box(sample: Gst.Sample) -> str:
    if (box := detect(GstOpenCL.as_array(sample))) is None:
        return "nothing bright"
    # This undoes every lens, crop, turn, border and resize since the source.
    found, *in_camera = GstOpenCL.box_to_source(sample.get_buffer(), 0, *box)
    return f"tensor: {describe(box)}, camera: {describe(in_camera) if found else 'outside the frame'}"


def main(source: str = "v4l2src num-buffers=300", calibration: str | None = None) -> None:
    Gst.init(None)
    pipeline = Gst.parse_launch(f"{source} ! cltensor name=tensors fit=letterbox width=640 height=640 layout=nchw "
                                "data-type=float32 ! appsink name=sink sync=false max-buffers=2")
    tensors, sink = pipeline.get_by_name("tensors"), pipeline.get_by_name("sink")
    if calibration:
        with np.load(calibration) as lens:
            tensors.props.lens_model = "fisheye"
            GstOpenCL.set_array(tensors, "camera-matrix", lens["K"])
            GstOpenCL.set_array(tensors, "distortion", lens["D"])
    pipeline.set_state(Gst.State.PLAYING)
    try:
        while True:
            if sample := sink.emit("try-pull-sample", 100 * Gst.MSECOND):
                print(find_box(sample))
            elif error := pipeline.get_bus().pop_filtered(Gst.MessageType.ERROR):
                sys.exit(error.parse_error()[0].message)
            elif sink.props.eos:
                break
        stats = tensors.props.stats
        print(stats.get_value("input-path"), "to", stats.get_value("output-path"))
    finally:
        pipeline.set_state(Gst.State.NULL)


if __name__ == "__main__":
    main(*sys.argv[1:])
