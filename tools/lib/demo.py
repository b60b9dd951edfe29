#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Converts a camera's frames, or else a test pattern's, to NV12 1280x720. Saves the last and prints the stats."""

import argparse
import os
import sys
from pathlib import Path
from typing import Any

import gi  # type: ignore

gi.require_versions({"Gst": "1.0", "GstVideo": "1.0"})
from gi.repository import GLib, Gst, GstVideo  # type: ignore

PATTERN = "videotestsrc horizontal-speed=4 ! video/x-raw,format=YUY2,width=1920,height=1080"


def find_camera() -> str | None:
    """The first V4L2 device that gives raw frames, as the start of a launch line."""
    provider = Gst.DeviceProviderFactory.get_by_name("v4l2deviceprovider")
    for device in provider.get_devices() if provider else []:
        if device.has_classes("Video/Source") and device.get_caps().can_intersect(Gst.Caps.from_string("video/x-raw")):
            return f"v4l2src device={device.get_properties().get_string('device.path')} ! video/x-raw"
    return None


def play(pipeline: Any) -> None:
    pipeline.set_state(Gst.State.PLAYING)
    kinds = Gst.MessageType.EOS | Gst.MessageType.ERROR | Gst.MessageType.WARNING
    while True:
        # A wait without an end would shut out Ctrl-C.
        if not (message := pipeline.get_bus().timed_pop_filtered(100 * Gst.MSECOND, kinds)):
            continue
        if message.type == Gst.MessageType.EOS:
            return
        if message.type == Gst.MessageType.ERROR:
            sys.exit(f"{message.src.name}: {message.parse_error()[0].message}")
        print(f"Warning from {message.src.name}: {message.parse_warning()[0].message}")


def save_png(sample: Any, path: Path) -> None:
    png = GstVideo.video_convert_sample(sample, Gst.Caps.from_string("image/png"), Gst.CLOCK_TIME_NONE)
    path.write_bytes(png.get_buffer().extract_dup(0, png.get_buffer().get_size()))


def main() -> None:
    parser = argparse.ArgumentParser(prog="tools/demo", description=__doc__)
    parser.add_argument("--source", help="the start of a launch line, in place of the camera")
    parser.add_argument("--frames", type=int, default=90)
    parser.add_argument("--output", type=Path, default="demo.png")
    parser.add_argument("--no-window", action="store_true", help="show nothing, even where there is a display")
    arguments = parser.parse_args()

    Gst.init(None)
    first, separator, rest = (arguments.source or find_camera() or PATTERN).partition(" !")
    line = (f"{first} num-buffers={arguments.frames}{separator}{rest} ! clconvertscale name=converter ! "
            "video/x-raw,format=NV12,width=1280,height=720,pixel-aspect-ratio=1/1 ! ")
    if not arguments.no_window and (os.getenv("WAYLAND_DISPLAY") or os.getenv("DISPLAY")):
        line += "tee name=t ! queue ! clconvert ! autovideosink t. ! queue ! "
    line += "fakesink name=sink"
    print(line, flush=True)

    try:
        pipeline = Gst.parse_launch_full(line, None, Gst.ParseFlags.FATAL_ERRORS)
    except GLib.Error as error:
        sys.exit(error.message)
    try:
        play(pipeline)
        stats = pipeline.get_by_name("converter").get_property("stats")
        for name in map(stats.nth_field_name, range(stats.n_fields())):
            print(f"  {name}: {stats.get_value(name)}")
        save_png(pipeline.get_by_name("sink").get_property("last-sample"), arguments.output)
        print(f"Saved {arguments.output}")
    finally:
        pipeline.set_state(Gst.State.NULL)


if __name__ == "__main__":
    main()
