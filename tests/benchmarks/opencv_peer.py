# SPDX-License-Identifier: LGPL-2.1-or-later
"""A YUY2 frame to a letterboxed float32 tensor, as OpenCV's users make it."""

import time

import cv2  # type: ignore
import numpy as np

from jobs import Job
from worker import RING_SIZE, Json


class OpenCv:
    """Takes blobFromImage, as most programs do, or splits the channels into a tensor that it keeps."""

    streams = 1

    def __init__(self, job: Job, use_blob: bool) -> None:
        source, target = job.source, job.target
        random = np.random.default_rng(1)
        self._inputs = random.integers(0, 256, (RING_SIZE, source.height, source.width, 2), dtype=np.uint8)
        self._rgb = np.zeros((source.height, source.width, 3), np.uint8)
        self._canvas = np.zeros((target.height, target.width, 3), np.uint8)
        self._tensor = np.zeros((3, target.height, target.width), np.float32)
        rows = target.width * source.height // source.width
        top = (target.height - rows) // 2
        self._rows = slice(top, top + rows)
        self._use_blob = use_blob
        self._time = 0

    def run(self, frames: int) -> Json:
        picture = self._canvas[self._rows]
        start = time.perf_counter_ns()
        for frame in range(frames):
            cv2.cvtColor(self._inputs[frame % RING_SIZE], cv2.COLOR_YUV2RGB_YUY2, dst=self._rgb)
            cv2.resize(self._rgb, picture.shape[1::-1], dst=picture, interpolation=cv2.INTER_LINEAR)
            if self._use_blob:
                cv2.dnn.blobFromImage(self._canvas, 1 / 255)
            else:
                for channel, plane in zip(cv2.split(picture), self._tensor):
                    np.multiply(channel, np.float32(1 / 255), out=plane[self._rows])
        self._time += time.perf_counter_ns() - start
        return {"time": self._time, "device": f"OpenCV {cv2.__version__}, {cv2.getNumThreads()} threads"}

    def refill(self) -> None:
        """OpenCV keeps no copy that could be stale."""

    def check(self) -> Json:
        return {}
