#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""A small network video recorder: RTSP cameras on a labelled wall, with privacy masks.

Usage: nvr.py CONFIGURATION FOLDER [TILE_WIDTH TILE_HEIGHT]

It writes main.mkv, sub.mkv at half the size, and snapshot.jpg into the folder, until it is interrupted. A camera may go
away and come back at any size. The configuration is an INI file with a section for each camera:

    [Gate]
    url = rtsp://127.0.0.1:8554/gate
    masks = <<192,72,128,72>>
    reference-size = <640,360>

Every key but `url` is a property of the camera's pad on clcompositor.
"""

import configparser
import math
import signal
import sys
from pathlib import Path
from typing import Any

import gi  # type: ignore

gi.require_version("Gst", "1.0")
from gi.repository import GLib, Gst  # type: ignore

# Put your board's encoder here.
ENCODER = "x264enc speed-preset=ultrafast tune=zerolatency key-int-max=30"
SECONDS_BEFORE_RETRY = 1


class Camera:
    """Receives one camera in a pipeline of its own, so that its faults and its end do not reach the recordings."""

    def __init__(self, name: str, url: str, destination: Any) -> None:
        self.name, self.url, self.destination = name, url, destination
        self.pipeline: Any = None
        self.connect()

    def connect(self) -> None:
        self.pipeline = Gst.parse_launch("rtspsrc name=source protocols=tcp latency=200 ! application/x-rtp,media=video ! "
                                         "decodebin ! appsink name=sink emit-signals=true sync=false")
        self.pipeline.get_by_name("source").props.location = self.url
        self.pipeline.get_by_name("sink").connect("new-sample", self.forward)
        self.pipeline.get_bus().add_watch(GLib.PRIORITY_DEFAULT, self.take_message)
        self.pipeline.set_state(Gst.State.PLAYING)

    def forward(self, sink: Any) -> Any:
        sample = sink.emit("pull-sample")
        # The copy shares the frame's memory. Without times of its own, it gets that of its arrival on the wall's clock.
        frame = sample.get_buffer().copy()
        frame.pts = frame.dts = frame.duration = Gst.CLOCK_TIME_NONE
        self.destination.emit("push-sample", Gst.Sample.new(frame, sample.get_caps(), None, None))
        return Gst.FlowReturn.OK

    def take_message(self, _bus: Any, message: Any) -> bool:
        if message.type not in (Gst.MessageType.ERROR, Gst.MessageType.EOS):
            return True
        print(f"{self.name} is away", flush=True)
        self.stop()
        GLib.timeout_add_seconds(SECONDS_BEFORE_RETRY, self.connect)
        return False

    def stop(self) -> None:
        self.pipeline.set_state(Gst.State.NULL)


def recorder(width: int, height: int, folder: Path) -> Any:
    """Each branch names its colorimetry: GStreamer would take BT.601 for a small picture, and JPEG is full-range."""
    video = "video/x-raw,format=NV12,colorimetry=bt709"
    pipeline = Gst.parse_launch(f"""
        clcompositor name=wall background=black latency=100000000 !
            {video},width={width},height={height},framerate=10/1 ! tee name=tee
        tee. ! queue ! {ENCODER} ! matroskamux ! filesink name=main
        tee. ! queue ! clconvertscale ! {video},width={width // 4 * 2},height={height // 4 * 2} !
            {ENCODER} ! matroskamux ! filesink name=sub
        tee. ! queue ! videorate drop-only=true ! video/x-raw,framerate=1/1 !
            clconvert ! video/x-raw,format=I420,colorimetry=1:4:7:1 ! jpegenc ! multifilesink name=snapshot""")
    for name, file in ("main", "main.mkv"), ("sub", "sub.mkv"), ("snapshot", "snapshot.jpg"):
        pipeline.get_by_name(name).props.location = str(folder / file)
    return pipeline


def is_array(text: str) -> bool:
    return text.startswith("<") and Gst.Structure.from_string(f"check,value={text}")[0] is not None


def add_tile(pipeline: Any, label: str, properties: dict[str, str]) -> Any:
    """Returns the appsrc that takes the camera's frames. The label is attached to them, and clcompositor blends it."""
    source = Gst.ElementFactory.make("appsrc")
    for name, value in ("is-live", "true"), ("do-timestamp", "true"), ("format", "time"), ("leaky-type", "downstream"):
        Gst.util_set_object_arg(source, name, value)
    text = Gst.parse_launch('textoverlay font-desc="Sans Bold 40" halignment=left valignment=bottom xpad=4 ypad=4')
    text.props.text = GLib.markup_escape_text(label)
    pad = pipeline.get_by_name("wall").request_pad_simple("sink_%u")
    for name, value in properties.items():
        # GStreamer ignores what it cannot set, and a typing mistake must not leave a face uncovered.
        spec = pad.find_property(name)
        if not spec:
            sys.exit(f"{label}: clcompositor's pads have no property {name}")
        if spec.value_type.name == "GstValueArray" and not is_array(value):
            sys.exit(f"{label}: {name} is no array. Write it as <1,2>, or <<1,2,3,4>,<5,6,7,8>>")
        Gst.util_set_object_arg(pad, name, value)
    pipeline.add(source)
    pipeline.add(text)
    source.link(text)
    text.get_static_pad("src").link(pad)
    return source


def main(configuration_file: Path, folder: Path, tile_width: int = 640, tile_height: int = 360) -> None:
    Gst.init(None)
    configuration = configparser.ConfigParser(interpolation=None)
    configuration.read_string(configuration_file.read_text(encoding="utf-8-sig"))
    names = configuration.sections()
    if not names:
        sys.exit(f"{configuration_file} names no camera")
    columns = math.ceil(math.sqrt(len(names)))
    pipeline = recorder(columns * tile_width, math.ceil(len(names) / columns) * tile_height, folder)
    tiles = []
    for index, name in enumerate(names):
        properties = {"xpos": str(index % columns * tile_width), "ypos": str(index // columns * tile_height),
                      "width": str(tile_width), "height": str(tile_height), "sizing-policy": "keep-aspect-ratio",
                      **configuration[name]}
        url = properties.pop("url")
        tiles.append((name, url, add_tile(pipeline, name, properties)))

    loop = GLib.MainLoop()
    errors: list[str] = []

    def take_message(_bus: Any, message: Any) -> bool:
        if message.type == Gst.MessageType.WARNING:
            print("warning:", message.parse_warning()[0].message, flush=True)
        elif message.type == Gst.MessageType.ERROR:
            errors.append(message.parse_error()[0].message)
        if message.type in (Gst.MessageType.ERROR, Gst.MessageType.EOS):
            loop.quit()
        return True

    def finish() -> bool:
        pipeline.send_event(Gst.Event.new_eos())
        return False

    pipeline.get_bus().add_watch(GLib.PRIORITY_DEFAULT, take_message)
    GLib.unix_signal_add(GLib.PRIORITY_DEFAULT, signal.SIGINT, finish)
    pipeline.set_state(Gst.State.PLAYING)
    cameras = [Camera(*tile) for tile in tiles]
    loop.run()
    for camera in cameras:
        camera.stop()
    pipeline.set_state(Gst.State.NULL)
    if errors:
        sys.exit(errors[0])


if __name__ == "__main__":
    if len(sys.argv) not in (3, 5):
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]), *map(int, sys.argv[3:]))
