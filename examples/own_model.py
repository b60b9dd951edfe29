#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Runs a model of your own between cltensor and clmetamux, and outlines what it finds on the camera's full frames.

Usage: own_model.py [SOURCE [SINK]], which are the start and the end of a launch line; v4l2src and autovideosink by default.
"""

import sys
from collections.abc import Iterator

import gi  # type: ignore
import numpy as np
from numpy.typing import NDArray

gi.require_versions({"Gst": "1.0", "GstVideo": "1.0", "GstOpenCL": "1.0"})
from gi.repository import Gst, GstOpenCL, GstVideo  # type: ignore


def model(tensor: NDArray[np.float32]) -> Iterator[tuple[str, int, int, int, int]]:
    """Put your model here. It gives a label, left, top, width and height for each object, in the tensor's pixels."""
    rows, columns = np.nonzero(tensor[0, 0] > 0.5)
    if rows.size:
        yield "bright", int(columns.min()), int(rows.min()), int(np.ptp(columns)) + 1, int(np.ptp(rows)) + 1


def replace_with_results(pad: Gst.Pad, probe: Gst.PadProbeInfo) -> Gst.PadProbeReturn:
    """Python may not write to the tensor's buffer, so it sends the results on in a buffer of their own."""
    tensor = probe.get_buffer()
    # clmetamux finds the frame by the timestamp, and leads the boxes back to it by the mapping meta.
    results = tensor.copy_region(Gst.BufferCopyFlags.TIMESTAMPS | Gst.BufferCopyFlags.META, 0, tensor.get_size())
    for detection in model(GstOpenCL.as_array(Gst.Sample.new(tensor, pad.get_current_caps(), None, None))):
        GstVideo.buffer_add_video_region_of_interest_meta(results, *detection)
    pad.get_peer().chain(results)
    return Gst.PadProbeReturn.DROP


def main(source: str = "v4l2src num-buffers=300", sink: str = "autovideosink") -> None:
    Gst.init(None)
    pipeline = Gst.parse_launch(
        f"{source} ! tee name=frames  frames. ! queue ! mux.video  "
        "frames. ! queue ! cltensor name=tensors fit=letterbox width=640 height=640 ! mux.results  "
        f"clmetamux name=mux ! clconvertscale draw-regions=true ! {sink}")
    pipeline.get_by_name("tensors").get_static_pad("src").add_probe(Gst.PadProbeType.BUFFER, replace_with_results)
    pipeline.set_state(Gst.State.PLAYING)
    try:
        # Python acts on Ctrl-C only between two waits.
        while not (end := pipeline.get_bus().timed_pop_filtered(100 * Gst.MSECOND,
                                                                Gst.MessageType.EOS | Gst.MessageType.ERROR)):
            pass
        if end.type == Gst.MessageType.ERROR:
            sys.exit(end.parse_error()[0].message)
    finally:
        pipeline.set_state(Gst.State.NULL)


if __name__ == "__main__":
    main(*sys.argv[1:])
