#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""The library and the examples through PyGObject, in one process. Usage: test_python.py [unittest's arguments]"""

import contextlib
import gc
import io
import re
import runpy
import sys
import tempfile
import unittest
from pathlib import Path
from unittest import mock

import gi
import numpy as np

gi.require_versions({"Gst": "1.0", "GstVideo": "1.0", "GstOpenCL": "1.0"})
from gi.repository import GLib, Gst, GstOpenCL, GstVideo

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


def setUpModule():
    global FOLDER
    Gst.init(None)
    folder = tempfile.TemporaryDirectory()
    unittest.addModuleCleanup(folder.cleanup)
    FOLDER = Path(folder.name)


def noise(*shape):
    return np.random.default_rng(1).integers(0, 256, shape, dtype=np.uint8)


def camera_showing(*lumas):
    """The start of a launch line that plays these gray pictures as YUY2."""
    frames = np.stack([lumas, np.full_like(lumas, 128)], axis=-1).astype(np.uint8)
    frames.tofile(FOLDER / "frames")
    return f"filesrc location={FOLDER}/frames ! rawvideoparse format=yuy2 width={frames.shape[2]} height={frames.shape[1]}"


def run_example(name, *arguments):
    with contextlib.redirect_stdout(io.StringIO()) as output, mock.patch.object(sys, "argv", [name, *arguments]):
        runpy.run_path(str(EXAMPLES / name), run_name="__main__")
    return output.getvalue().splitlines()


def first_sample(line, **arrays):
    """Sets the array properties on the element named `element`. The sample outlives its pipeline."""
    pipeline = Gst.parse_launch(f"{line} ! appsink name=sink")
    for name, values in arrays.items():
        GstOpenCL.set_array(pipeline.get_by_name("element"), name, values)
    pipeline.set_state(Gst.State.PAUSED)
    try:
        if pipeline.get_state(Gst.CLOCK_TIME_NONE)[0] == Gst.StateChangeReturn.FAILURE:
            raise AssertionError(pipeline.get_bus().pop_filtered(Gst.MessageType.ERROR).parse_error()[0].message)
        return pipeline.get_by_name("sink").emit("pull-preroll")
    finally:
        pipeline.set_state(Gst.State.NULL)


def sample_of(buffer, caps):
    return Gst.Sample.new(buffer, Gst.Caps.from_string(caps), None, None)


def buffer_of(array):
    return Gst.Buffer.new_wrapped(array.tobytes())


class Fisheye(unittest.TestCase):
    """The packaging test also runs this class, on the installed packages."""

    K = np.array([[110.0, 0, 158.3], [0, 108, 121.4], [0, 0, 1]])
    D = np.array([[-0.03], [0.011], [-0.004], [0.001]])

    def in_camera(self, x, y):
        """OpenCV's fisheye model, from the corrected picture to the camera's. Pixel i spans i to i + 1."""
        (fx, _, cx), (_, fy, cy), _ = self.K
        ray = (x - 0.5 - cx) / fx + 1j * (y - 0.5 - cy) / fy
        angle = np.arctan(abs(ray))
        bent = ray / abs(ray) * angle * (1 + sum(k * angle ** (2 * n + 2) for n, k in enumerate(self.D.flat)))
        return bent.real * fx + cx + 0.5, bent.imag * fy + cy + 0.5

    def test_the_example_takes_a_box_back_to_the_cameras_pixels(self):
        # The camera sees a white rectangle, whose sides the lens bends.
        x, y = self.in_camera(*np.meshgrid(np.arange(30, 280, 0.25), np.arange(20, 200, 0.25)))
        luma = np.full((240, 320), 16)
        luma[y.astype(int), x.astype(int)] = 235
        np.savez(FOLDER / "lens.npz", K=self.K, D=self.D)
        line, _ = run_example("camera_to_box.py", camera_showing(luma), str(FOLDER / "lens.npz"))

        numbers = list(map(int, re.findall(r"\d+", line)))
        # Near the corners, one of the camera's pixels spans about seven of the tensor's.
        np.testing.assert_allclose(numbers[:4], [500, 360, 60, 120], atol=14)
        rows, columns = np.nonzero(luma == 235)
        np.testing.assert_allclose(numbers[4:], [np.ptp(columns) + 1, np.ptp(rows) + 1, columns.min(), rows.min()], atol=2)
        self.assertGreater(x[[0, -1], 0].min() - columns.min(), 6, "the corners alone would have passed")

    def test_a_point_goes_back(self):
        tensor = first_sample(f"{camera_showing(noise(240, 320))} ! cltensor name=element lens-model=fisheye "
                              "fit=letterbox width=640 height=640", camera_matrix=self.K, distortion=self.D).get_buffer()
        found, *point = GstOpenCL.point_to_source(tensor, 0, 101, 433)
        self.assertTrue(found)
        np.testing.assert_allclose(point, self.in_camera(101 / 2, (433 - 80) / 2), atol=1e-6)
        self.assertFalse(GstOpenCL.point_to_source(tensor, 1, 101, 433)[0])


class OwnModel(unittest.TestCase):
    def test_each_frame_gets_the_outline_of_its_own_object(self):
        boxes = [(40, 30, 100, 60), None, (200, 120, 60, 80)]
        lumas = np.full((3, 240, 320), 16)
        for luma, (x, y, width, height) in zip(lumas[::2], boxes[::2]):
            luma[y:y + height, x:x + width] = 235
        run_example("own_model.py", camera_showing(*lumas), f"video/x-raw,format=NV12 ! filesink location={FOLDER}/out")

        outlines = np.fromfile(FOLDER / "out", np.uint8).reshape(3, 360, 320)[:, :240] != lumas
        self.assertFalse(outlines[1].any())
        for outline, box in zip(outlines[::2], boxes[::2]):
            rows, columns = np.nonzero(outline)
            np.testing.assert_allclose([columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1], box, atol=1)


class ArrayProperties(unittest.TestCase):
    def test_masks_from_lists_and_from_numpy(self):
        luma = noise(48, 64) // 2 + 100
        expected = luma.copy()
        expected[8:20, 4:14] = expected[30:36, 40:60] = 16
        for masks in [[[4, 8, 10, 12], (40, 30, 20.0, 6)], np.array([[4, 8, 10, 12], [40, 30, 20, 6]], np.int16)]:
            sample = first_sample(f"{camera_showing(luma)} ! clconvertscale name=element ! video/x-raw,format=NV12",
                                  masks=masks)
            np.testing.assert_array_equal(GstOpenCL.as_array(sample), expected)

    def test_mistakes_raise(self):
        element = Gst.ElementFactory.make("clconvertscale")
        for name, values, words in [("maks", [], "no array property named maks"), ("rotation", [1], "no array property"),
                                    ("masks", "<<1,2,3,4>>", "takes a list"), ("masks", [[1, None]], "NoneType")]:
            self.assertRaisesRegex(TypeError, words, GstOpenCL.set_array, element, name, values)


class Arrays(unittest.TestCase):
    def test_an_array_is_the_buffers_own_memory_and_keeps_it(self):
        pool = Gst.BufferPool.new()
        config = pool.get_config()
        Gst.BufferPool.config_set_params(config, None, 32, 1, 1)
        self.assertTrue(pool.set_config(config) and pool.set_active(True))
        at_once = Gst.BufferPoolAcquireParams()
        at_once.flags = Gst.BufferPoolAcquireFlags.DONTWAIT
        sample = sample_of(pool.acquire_buffer(at_once)[1], "video/x-raw,format=GRAY8,width=8,height=4")
        first, corner = GstOpenCL.as_array(sample), GstOpenCL.as_array(sample)[:2, :2]
        self.assertTrue(np.shares_memory(first, corner))
        self.assertFalse(first.flags.writeable)

        del sample, first
        gc.collect()
        self.assertEqual(pool.acquire_buffer(at_once)[0], Gst.FlowReturn.EOS)
        del corner
        self.assertEqual(pool.acquire_buffer(at_once)[0], Gst.FlowReturn.OK)
        pool.set_active(False)

    def test_each_kind_of_plane(self):
        data = noise(400)
        for name, plane, expected in [
            ("BGR", 0, data[:80].reshape(5, 16)[:, :15].reshape(5, 5, 3)),
            ("YUY2", 0, data[:60].reshape(5, 6, 2)[:, :5]),
            ("NV12", 1, data[48:72].reshape(3, 4, 2)[:, :3]),
            ("I420", 2, data[60:72].reshape(3, 4)[:, :3]),
            ("GRAY16_BE", 0, data[:60].view(">u2").reshape(5, 6)[:, :5]),
            ("P010_10LE", 1, data[72:108].view("<u2").reshape(3, 3, 2)),
        ]:
            with self.subTest(name):
                sample = sample_of(buffer_of(data), f"video/x-raw,format={name},width=5,height=5")
                np.testing.assert_array_equal(GstOpenCL.as_array(sample, plane), expected)

    def test_a_video_meta_gives_the_layout_of_planes_in_separate_memories(self):
        luma, chroma = noise(4, 20), noise(3, 6, 2) // 2
        buffer = buffer_of(luma).append(buffer_of(chroma))
        GstVideo.buffer_add_video_meta_full(buffer, 0, GstVideo.VideoFormat.NV12, 8, 4, 2, [0, 92, 0, 0], [20, 12, 0, 0])
        sample = sample_of(buffer, "video/x-raw,format=NV12,width=8,height=4")
        np.testing.assert_array_equal(GstOpenCL.as_array(sample), luma[:, :8])
        np.testing.assert_array_equal(GstOpenCL.as_array(sample, 1), chroma[1:, :4])
        self.assertTrue(np.shares_memory(GstOpenCL.as_array(sample, 1), GstOpenCL.as_array(sample, 1)))

    def test_tensors(self):
        values = noise(1, 3, 4, 5).astype(np.float16)
        for caps in ["other/tensors,format=static,num_tensors=1,types=float16,dimensions=5:4:3:1",
                     "other/tensor,type=float16,dimension=5:4:3:1"]:
            np.testing.assert_array_equal(GstOpenCL.as_array(sample_of(buffer_of(values), caps)), values)

    def test_what_is_no_array_is_refused_by_name(self):
        for caps, plane, kind, words in [
            ("video/x-raw,format=RGB16,width=4,height=4", 0, ValueError, "RGB16"),
            ("video/x-raw,format=v210,width=6,height=1", 0, ValueError, "v210"),
            ("image/jpeg,width=4,height=4", 0, ValueError, "image/jpeg"),
            ("other/tensors,format=flexible", 0, ValueError, "one static tensor"),
            ("video/x-raw,format=NV12,width=4,height=4", 2, IndexError, "2 planes"),
            ("video/x-raw,format=GRAY8,width=40,height=40", 0, GLib.Error, "400 bytes does not hold 1600"),
        ]:
            self.assertRaisesRegex(kind, words, GstOpenCL.as_array, sample_of(buffer_of(noise(400)), caps), plane)


class PyOpenCL(unittest.TestCase):
    def test_the_example_reads_an_elements_output_in_place(self):
        lumas = noise(2, 48, 64) // 2 + 60
        self.assertEqual(run_example("pyopencl_camera.py", camera_showing(*lumas)),
                         [f"{np.count_nonzero(luma > 128)} bright pixels, by the path opencl" for luma in lumas])

    def test_the_programs_own_context_fills_a_pools_buffer(self):
        import pyopencl as cl
        handle = cl.Device.from_int_ptr(GstOpenCL.Device.new(None).get_cl_device_id())
        context = cl.Context([handle])
        device = GstOpenCL.Device.new_wrapped(context.int_ptr, handle.int_ptr)
        self.assertEqual(GstOpenCL.context_get_device(GstOpenCL.context_new(device)).get_cl_context(), context.int_ptr)

        queue, caps = GstOpenCL.Queue.new(device), Gst.Caps.from_string("video/x-raw,format=GRAY8,width=8,height=4")
        pool = GstOpenCL.buffer_pool_new(device, caps)
        pool.set_active(True)
        _, buffer = pool.acquire_buffer(None)
        with GstOpenCL.mapped_frame(queue, buffer, caps, Gst.MapFlags.WRITE) as frame:
            self.assertNotEqual(frame.path, "copy")
            self.assertIsNone(frame.get_plane(1))
            memory = cl.Buffer.from_int_ptr(frame.get_plane(0).memory)
            self.assertEqual((memory.context, frame.get_plane(0).offset), (context, 0))
            cl.enqueue_copy(cl.CommandQueue.from_int_ptr(queue.get_cl_command_queue()), memory, noise(4, 8))
        np.testing.assert_array_equal(GstOpenCL.as_array(Gst.Sample.new(buffer, caps, None, None)), noise(4, 8))
        pool.set_active(False)

    def test_a_failure_is_a_glib_error(self):
        self.assertRaisesRegex(GLib.Error, "no-such-device", GstOpenCL.Device.new, "no-such-device")


if __name__ == "__main__":
    unittest.main()
