#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Runs examples/nvr.py on two RTSP cameras of its own on the loopback address, and decodes what it wrote with FFmpeg."""

import json
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

import gi
import numpy as np
from PIL import Image

gi.require_version("Gst", "1.0")
gi.require_version("GstRtspServer", "1.0")
from gi.repository import GLib, Gst, GstRtspServer

EXAMPLE = Path(__file__).parents[2] / "examples/nvr.py"
TILE_WIDTH, TILE_HEIGHT = 160, 96
# Saturated, so that a wrong matrix or range moves them by far more than the codecs do.
FIRST, SECOND, YARD, FACE = (30, 200, 40), (40, 60, 210), (210, 190, 30), (230, 20, 20)
TOLERANCE = 10


class Cameras:
    """Each shows one colour. The gate's also has a face, at the same part of its view whatever its size."""

    def __init__(self, folder):
        self.folder = folder
        self.server = GstRtspServer.RTSPServer(address="127.0.0.1", service="0")
        self.server.attach(None)

    def url(self, name):
        return f"rtsp://127.0.0.1:{self.server.get_bound_port()}/{name}"

    def show(self, name, colour, scale, colorimetry):
        picture = Image.new("RGB", (TILE_WIDTH * scale, TILE_HEIGHT * scale), colour)
        if name == "gate":
            picture.paste(FACE, [side * scale for side in (96, 16, 128, 48)])
        path = self.folder / f"{name}-{scale}.png"
        picture.save(path)
        factory = GstRtspServer.RTSPMediaFactory()
        factory.set_launch(f"( filesrc location={path} ! pngdec ! videoconvert ! "
                           f"video/x-raw,format=I420,colorimetry={colorimetry} ! imagefreeze is-live=true ! "
                           "video/x-raw,framerate=5/1 ! x264enc speed-preset=ultrafast tune=zerolatency key-int-max=5 ! "
                           "rtph264pay name=pay0 config-interval=-1 )")
        self.server.get_mount_points().add_factory(f"/{name}", factory)

    def disconnect(self):
        self.server.client_filter(lambda *_: GstRtspServer.RTSPFilterResult.REMOVE)


def colour_at(picture, x, y):
    """x and y are in the pixels of the wall at its full size."""
    scale = picture.shape[0] / TILE_HEIGHT
    return picture[int(y * scale), int(x * scale)].astype(int)


def shows(picture, x, y, colour):
    return np.abs(colour_at(picture, x, y) - colour).max() <= TOLERANCE


def is_wall_with(picture, gate):
    return shows(picture, 40, 16, gate) and shows(picture, TILE_WIDTH + 80, 16, YARD)


class Nvr(unittest.TestCase):
    def await_snapshot(self, recorder, path, gate):
        deadline = time.monotonic() + 240
        while time.monotonic() < deadline and recorder.poll() is None:
            while GLib.MainContext.default().iteration(False):
                pass
            try:
                with Image.open(path) as snapshot:
                    if is_wall_with(picture := np.array(snapshot), gate):
                        return picture
            except OSError:
                pass  # It is being written.
            time.sleep(0.05)
        self.fail(f"no snapshot shows the gate in {gate}; the status is {recorder.poll()}")

    def check_picture(self, picture):
        red, green, _ = picture.astype(int).transpose(2, 0, 1)
        self.assertFalse((red - green > 100).any(), "the face shows")
        if is_wall_with(picture, FIRST) or is_wall_with(picture, SECOND):
            self.assertTrue(shows(picture, 112, 32, (0, 0, 0)), "the mask is missing")
            self.assertFalse(shows(picture, 56, 16, (0, 0, 0)), "the mask is at its unscaled place too")

    def check_recording(self, path, width, height):
        stream, = json.loads(subprocess.check_output(["ffprobe", "-v", "error", "-show_streams", "-of", "json", path]))["streams"]
        self.assertEqual([stream[key] for key in ("width", "height", "color_space", "color_transfer", "color_range")],
                         [width, height, "bt709", "bt709", "tv"])
        pixels = subprocess.check_output(["ffmpeg", "-v", "error", "-i", path, "-f", "rawvideo", "-pix_fmt", "rgb24", "-"])
        frames = np.frombuffer(pixels, np.uint8).reshape(-1, height, width, 3)
        for frame in frames:
            self.check_picture(frame)
        # At the very end a tile may be missing, since the cameras' streams end one after the other.
        whole = [frame for frame in frames if is_wall_with(frame, FIRST) or is_wall_with(frame, SECOND)]
        self.assertTrue(is_wall_with(whole[0], FIRST))
        self.assertTrue(is_wall_with(whole[-1], SECOND))
        return whole[-1]

    def test_a_camera_comes_back_at_another_size(self):
        Gst.init(None)
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            cameras = Cameras(folder)
            cameras.show("gate", FIRST, 1, "bt601")
            cameras.show("yard", YARD, 2, "bt709")
            (folder / "nvr.ini").write_text(f"[Gate]\nurl = {cameras.url('gate')}\nmasks = <<90,10,44,44>>\n"
                                            f"reference-size = <160,96>\n[Yard]\nurl = {cameras.url('yard')}\n")
            recorder = subprocess.Popen([EXAMPLE, folder / "nvr.ini", folder, str(TILE_WIDTH), str(TILE_HEIGHT)])
            self.addCleanup(recorder.wait)
            self.addCleanup(recorder.kill)
            self.check_picture(self.await_snapshot(recorder, folder / "snapshot.jpg", FIRST))
            cameras.show("gate", SECOND, 2, "bt709")
            cameras.disconnect()
            self.check_picture(self.await_snapshot(recorder, folder / "snapshot.jpg", SECOND))
            recorder.send_signal(signal.SIGINT)
            while recorder.poll() is None:
                GLib.MainContext.default().iteration(False)
                time.sleep(0.01)
            self.assertEqual(recorder.returncode, 0)

            last = self.check_recording(folder / "main.mkv", 2 * TILE_WIDTH, TILE_HEIGHT)
            self.check_recording(folder / "sub.mkv", TILE_WIDTH, TILE_HEIGHT // 2)
            for tile in np.hsplit(last, 2):
                self.assertGreater((tile[TILE_HEIGHT // 2:].min(axis=-1) > 170).sum(), 10, "the label is missing")


if __name__ == "__main__":
    unittest.main()
