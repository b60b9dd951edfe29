# SPDX-License-Identifier: LGPL-2.1-or-later
"""Warps against OpenCV, maps as NumPy saves them, and models' preprocessing against the libraries that train them."""

import io
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from peers import NOISE, PHOTO, SIDE, launch, psnr, to_rgb, video, worst

SIZE = WIDTH, HEIGHT = 1920, 1080
CAMERA = np.array([[1100.5, 0, 951.3], [0, 1098.2, 547.8], [0, 0, 1]])
LEVELS_A_PIXEL = 32


def array(numbers):
    return "<" + ",".join(repr(float(number)) for number in np.ravel(numbers)) + ">"


def camera(matrix):
    return array([matrix[0, 0], matrix[1, 1], matrix[0, 2], matrix[1, 2]])


def pixel_centres():
    return np.dstack(np.meshgrid(np.arange(WIDTH), np.arange(HEIGHT))).astype(float)


class Positions(unittest.TestCase):
    """The input's red is its x and its green its y, so the output says where each pixel came from. Border is blue."""

    def check(self, properties, expected):
        ramps = np.zeros((HEIGHT, WIDTH, 4), "<u2")
        ramps[..., :2] = pixel_centres() * LEVELS_A_PIXEL
        line = f"cltensor layout=nhwc border-color=0xff0000ff {properties}"
        tensor = launch(ramps, video("RGBA64_LE", *SIZE), line).view(np.float32).reshape(HEIGHT, WIDTH, 3)
        inside = ((expected >= 0) & (expected <= np.subtract(SIZE, 1))).all(axis=-1)
        outside = ~((expected > -0.51) & (expected < np.subtract(SIZE, 0.49))).all(axis=-1)
        error = worst(tensor[inside][:, :2].astype(float) * 65535 / LEVELS_A_PIXEL, expected[inside])
        print(f"{properties[:40]}: within {error:.5f} pixels of OpenCV")
        self.assertGreater(inside.mean(), 0.3)
        self.assertLessEqual(error, 1 / 50)
        self.assertTrue((tensor[outside] == (0, 0, 1)).all())

    def test_pinhole(self):
        coefficients = np.array([-0.31, 0.12, 0.0011, -0.0007, -0.02, 0.05, -0.01, 0.004,
                                 0.004, -0.002, -0.003, 0.001, 0.05, -0.08])
        for count, alpha in (4, 0), (5, 0.5), (8, 1), (12, 0), (14, 0.5):
            distortion = coefficients[:count]
            ideal, _ = cv2.getOptimalNewCameraMatrix(CAMERA, distortion, SIZE, alpha)
            expected, _ = cv2.initUndistortRectifyMap(CAMERA, distortion, None, ideal, SIZE, cv2.CV_32FC2)
            projection = np.column_stack([ideal, np.zeros(3)]) if count == 5 else ideal
            self.check(f"distortion={array(distortion)} camera-matrix={array(CAMERA)} new-camera-matrix={array(projection)}",
                       expected)

    def test_fisheye(self):
        real, ideal = CAMERA * [[0.55, 1, 1], [1, 0.55, 1], [1, 1, 1]], CAMERA * [[0.3, 1, 1], [1, 0.3, 1], [1, 1, 1]]
        distortion = np.array([-0.04, 0.012, -0.006, 0.001])
        expected = np.dstack(cv2.fisheye.initUndistortRectifyMap(real, distortion, np.eye(3), ideal, SIZE, cv2.CV_32FC1))
        self.check(f"lens-model=fisheye distortion={array(distortion)} camera-matrix={camera(real)} "
                   f"new-camera-matrix={camera(ideal)}", expected)

    def test_perspective(self):
        matrix = cv2.getPerspectiveTransform(np.float32([[700, 300], [1300, 320], [2000, 1000], [-50, 1100]]),
                                             np.float32([[0, 0], [WIDTH, 0], SIZE, [0, HEIGHT]]))
        self.check(f"perspective={array(matrix)}", cv2.perspectiveTransform(pixel_centres(), np.linalg.inv(matrix)))

    def test_rotation(self):
        # OpenCV's angles are anticlockwise.
        matrix = cv2.getRotationMatrix2D(((WIDTH - 1) / 2, (HEIGHT - 1) / 2), -12.5, 1)
        self.check("rotation=12.5", cv2.transform(pixel_centres(), cv2.invertAffineTransform(matrix)))


class Maps(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.path = Path(folder.name, "map.npy")
        x, y = np.meshgrid(np.arange(200), np.arange(120))
        # OpenCV rounds positions to 1/32 of a pixel.
        self.map = np.round(np.dstack([30 + 2.1 * x + 9 * np.sin(y / 7), 40 + 3.3 * y + 0.2 * x]) * 32) / 32

    def test_each_way_that_numpy_saves_gives_the_pixels_of_remap(self):
        expected = cv2.remap(NOISE.astype(np.float32), self.map.astype(np.float32), None, cv2.INTER_LINEAR)
        self.map[7, 9, 1] = np.nan
        expected[7, 9] = 0
        for dtype, order, version in [("<f4", "C", None), ("<f8", "C", None), ("<f4", "F", None), ("<f8", "F", (2, 0)),
                                      (">f4", "C", (3, 0)), (">f8", "F", None)]:
            with self.path.open("wb") as file:
                np.lib.format.write_array(file, np.array(self.map, dtype, order=order), version)
            actual = to_rgb(NOISE, video("RGB", SIDE, SIDE), f"clconvert remap-location={self.path}", 200, 120)
            self.assertLessEqual(worst(actual, expected), 0.51, (dtype, order))

    def test_other_files_are_refused_by_name(self):
        def saved(numbers, save=np.save):
            file = io.BytesIO()
            save(file, numbers)
            return file.getvalue()

        good = saved(self.map)
        for content, words in [
            (good[:-1], "is truncated"), (good[:40], "is truncated"), (b"", "is no .npy file"),
            (saved(self.map[..., 0]), "has the shape (120,200)"), (saved(self.map[:0]), "has the shape (0,200,2)"),
            (saved(self.map.transpose(2, 0, 1)), "has the shape (2,120,200)"),
            (saved(self.map.astype(np.int16)), "holds numbers of the type <i2"),
            (saved(self.map, np.savez), "is an archive"), (saved(self.map[0], np.savetxt), "is no .npy file"),
            (good.replace(b"(120, 200, 2), }    ", b"(30000,30000,2), }  "), "is a map of 30000x30000 pixels"),
        ]:
            self.path.write_bytes(content)
            line = f"videotestsrc num-buffers=1 ! clconvert remap-location={self.path} ! fakesink"
            result = subprocess.run([os.environ["GST_LAUNCH"], *line.split()], capture_output=True, text=True, check=False)
            self.assertNotEqual(result.returncode, 0)
            self.assertIn(f"remap-location={self.path} {words}", result.stderr)

    def test_a_photograph_through_warp_perspective(self):
        matrix = np.array([[1.3, 0.2, -90], [-0.1, 1.4, -40], [0.0002, 0.0003, 1]])
        for method, flag in [("nearest-neighbour", cv2.INTER_NEAREST), ("bilinear", cv2.INTER_LINEAR), ("catrom", cv2.INTER_CUBIC)]:
            element = f"clconvertscale method={method} perspective={array(matrix)}"
            actual = to_rgb(PHOTO, video("RGB", SIDE, SIDE), element, 400, 400)
            decibels = psnr(actual, cv2.warpPerspective(PHOTO, matrix, (400, 400), flags=flag))
            print(f"{method}: {decibels:.1f} dB against warpPerspective")
            self.assertGreaterEqual(decibels, 45)


def tensor_levels(picture, properties, side):
    caps = video("RGB", picture.shape[1], picture.shape[0])
    rows = picture.reshape(picture.shape[0], -1)
    padded = np.pad(rows, ((0, 0), (0, -rows.shape[1] % 4)))
    line = f"cltensor width={side} height={side} layout=nhwc {properties}"
    return launch(padded, caps, line).view(np.float32).reshape(side, side, 3) * 255


def noise(width, height):
    return np.random.default_rng(2).integers(0, 256, (height, width, 3), dtype=np.uint8)


class Preprocessing(unittest.TestCase):
    def test_the_letterbox_of_ultralytics(self):
        for width, height, rows, top in (2028, 1520, 480, 80), (1640, 1232, 481, 79), (1366, 768, 360, 140), (1280, 721, 360, 140):
            picture = noise(width, height)
            expected = np.full((640, 640, 3), 114, np.uint8)
            expected[top:top + rows] = cv2.resize(picture, (640, rows), interpolation=cv2.INTER_LINEAR)
            line = "fit=letterbox fit-rounding=nearest method=opencv-linear border-color=0xff727272"
            self.assertLessEqual(worst(tensor_levels(picture, line, 640), expected), 1, (width, height))

    def test_resize_and_centre_crop_of_torchvision(self):
        # The third is cut at 59.5, and the last is smaller than the output.
        for size, shorter, resized, left, top in [((640, 480), 256, (341, 256), 58, 16), ((333, 500), 232, (232, 348), 4, 62),
                                                  ((644, 480), 256, (343, 256), 60, 16), ((400, 300), 201, (268, 201), 22, -11)]:
            picture = noise(*size)
            expected = Image.fromarray(picture).resize(resized, Image.BILINEAR).crop((left, top, left + 224, top + 224))
            actual = tensor_levels(picture, f"resize-shorter={shorter} method=pillow-bilinear", 224)
            self.assertLessEqual(worst(actual.round(), np.asarray(expected)), 1, size)

    def test_the_shorter_side_is_resized_after_the_crop_and_the_turn(self):
        picture = noise(640, 480)
        upright = Image.fromarray(np.rot90(picture[:, 40:], -1))
        expected = upright.resize((257, 321), Image.BILINEAR).crop((16, 48, 240, 272))
        actual = tensor_levels(picture, "resize-shorter=257 method=pillow-bilinear crop-left=40 video-direction=90r", 224)
        self.assertLessEqual(worst(actual, np.asarray(expected)), 1)


if __name__ == "__main__":
    unittest.main()
