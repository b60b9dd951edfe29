#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Makes the README's picture: five kinds of input, each above what the elements make of it.

NumPy only imitates the sources, from photographs that come with scikit-image. One pipeline does the rest. The plugin must be
installed, or in GST_PLUGIN_PATH.
"""

import shlex
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from skimage import data, transform

Samples = NDArray[np.float64]

OUTPUT = Path(__file__).resolve().parents[1] / "docs/images/features.jpg"
SIDE = 256
GAP = 4
CENTRE = (SIDE - 1) / 2
SHAPE = f"width={SIDE},height={SIDE},framerate=1/1"
RGB = f"rawvideoparse format=rgb width={SIDE} height={SIDE} framerate=1/1"
TEXT = 'textoverlay auto-resize=false font-desc="Sans Bold 15px" halignment=left xpad=8 ypad=6'


@dataclass
class Column:
    frames: bytes
    # Caps or a parser, which say what those bytes are.
    description: str
    # Each is a caption, and the elements that make the tile.
    before: tuple[str, str]
    after: tuple[str, str]


def square(photo: NDArray[np.uint8], left: int) -> Samples:
    """A square as high as the photograph, at a tile's size and from 0 to 1."""
    return np.array(transform.resize(photo[:, left:left + len(photo)], (SIDE, SIDE), order=3, anti_aliasing=True))


def to_bytes(samples: Samples) -> bytes:
    return bytes(np.round(255 * samples.clip(0, 1)).astype(np.uint8).tobytes())


def to_light(srgb: Samples) -> Samples:
    return np.where(srgb < 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)


def fisheye() -> Column:
    focal, flat_focal = 140, 100

    def to_flat(points: Samples) -> Samples:
        angle = np.linalg.norm(points - CENTRE, axis=1, keepdims=True) / focal
        return np.array(CENTRE + (points - CENTRE) * flat_focal * np.tan(angle) / (focal * angle))

    bent = transform.warp(square(data.rocket(), 110), to_flat, order=3)
    # The corrected view is a little narrower than the photograph, so that none of the black around it shows.
    lens = (f'clconvert lens-model=fisheye method=catrom camera-matrix="<{focal},{focal},{CENTRE},{CENTRE}>" '
            f'new-camera-matrix="<{flat_focal + 4},{flat_focal + 4},{CENTRE},{CENTRE}>"')
    return Column(to_bytes(bent), RGB, ("Fisheye", "identity"), ("Corrected", lens))


def camera() -> Column:
    hide = (f'{TEXT} valignment=top halignment=right text="2026-01-01 12:00:00" ! '
            'clconvert overlays=blend masks="<<80,28,66,70>>" mask-style=pixelate')
    return Column(to_bytes(square(data.astronaut(), 0)), RGB, ("Camera", "identity"), ("Masked and stamped", hide))


def hdr() -> Column:
    light = to_light(square(data.coffee(), 90))
    # Midtones stay where BT.2408 puts them, and highlights reach 1000 cd/m².
    nits = light * (203 + 797 * light.max(axis=2, keepdims=True) ** 6)
    to_bt2020 = np.array([[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]])
    power = (nits @ to_bt2020.T / 10000) ** 0.1593017578125
    pq = ((0.8359375 + 18.8515625 * power) / (1 + 18.6875 * power)) ** 78.84375
    luma = pq @ np.array([0.2627, 0.6780, 0.0593])
    chroma = transform.downscale_local_mean((pq[..., [2, 0]] - luma[..., None]) / [1.8814, 1.4746], (2, 2, 1))
    codes = np.concatenate([64 + 876 * luma.ravel(), 512 + 896 * chroma.ravel()])
    return Column((codes.round().astype("<u2") << 6).tobytes(),
                  f"video/x-raw,format=P010_10LE,colorimetry=bt2100-pq,chroma-site=jpeg,{SHAPE}",
                  ("HDR, as it is", "clconvert tone-mapping=none ! video/x-raw,colorimetry=sRGB ! identity"),
                  ("Tone-mapped", "clconvert tone-mapping=sdr"))


def sensor() -> Column:
    light = to_light(square(data.chelsea(), 80)) / [1.9, 1, 1.6]
    rows, columns = np.indices((SIDE, SIDE))
    mosaic = 64 + 959 * light[rows, columns, rows % 2 + columns % 2]
    develop = 'clconvert black-level=64 white-balance="<1.9,1,1.6>" raw-transfer=srgb'
    return Column(mosaic.round().astype("<u2").tobytes(), f"video/x-bayer,format=rggb10le,{SHAPE}",
                  ("Raw sensor", "clconvert"), ("Developed", develop))


def television() -> Column:
    # The camera pans by 6 pixels from field to field.
    views = np.array([data.astronaut()[:SIDE, left:left + SIDE] for left in range(232, 256, 6)])
    frames = views[::2]
    frames[:, 1::2] = views[1::2, 1::2]
    parse = f"{RGB} interlaced=true top-field-first=true"
    return Column(frames.tobytes(), parse, ("Interlaced", "identity"), ("Deinterlaced", "cldeinterlace fields=bottom"))


def main() -> None:
    pads, branches = "", ""
    with tempfile.TemporaryDirectory() as folder:
        for x, column in enumerate([fisheye(), camera(), hdr(), sensor(), television()]):
            Path(folder, str(x)).write_bytes(column.frames)
            for y, (caption, elements) in enumerate([column.before, column.after]):
                pad = f"sink_{2 * x + y}"
                pads += f" {pad}::xpos={x * (SIDE + GAP)} {pad}::ypos={y * (SIDE + GAP)}"
                branches += (f" filesrc location={x} blocksize={len(column.frames)} ! {column.description} ! {elements} ! "
                             "video/x-raw,format=RGB ! imagefreeze num-buffers=1 ! "
                             f'{TEXT} valignment=bottom text="{caption}" ! wall.{pad}')
        line = (f"clcompositor name=wall background=white {pads} ! video/x-raw,format=RGB ! clconvert ! "
                "video/x-raw,format=I420,colorimetry=1:4:7:1 ! jpegenc quality=82 snapshot=true ! "
                f"filesink location={shlex.quote(str(OUTPUT))} {branches}")
        subprocess.run(["gst-launch-1.0", "-q", *shlex.split(line)], cwd=folder, check=True)


if __name__ == "__main__":
    main()
