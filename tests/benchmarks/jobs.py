# SPDX-License-Identifier: LGPL-2.1-or-later
"""The conversions that the benchmark times."""

import random
from dataclasses import dataclass, replace

TENSOR = "tensor"
HEIGHT_NAMES = {(640, 360): "360p", (1280, 720): "720p", (1920, 1080): "1080p", (2560, 1440): "1440p",
                (3840, 2160): "2160p"}
RAW_PROPERTIES = {"none": "", "directional": " demosaic=directional",
                  "developed": " black-level=64 white-balance-mode=gray-world raw-transfer=bt709 dither=none"
                               " color-matrix=<1.7,-0.5,-0.2,-0.3,1.6,-0.3,0.1,-0.6,1.5>"}


@dataclass(frozen=True)
class Picture:
    format: str
    width: int
    height: int

    @property
    def pixels(self) -> int:
        return self.width * self.height

    @property
    def is_mosaic(self) -> bool:
        return self.format.startswith("rggb")

    def __str__(self) -> str:
        return f"{self.format} " + HEIGHT_NAMES.get((self.width, self.height), f"{self.width}x{self.height}")

    def caps(self, yuv_colorimetry: str) -> str:
        if self.format == TENSOR:
            return f"other/tensors,format=static,num_tensors=1,types=float32,dimensions={self.width}:{self.height}:3:1"
        caps = f"video/x-raw,format={self.format},width={self.width},height={self.height},framerate=30/1"
        if self.is_mosaic:
            return caps.replace("x-raw", "x-bayer")
        if self.format.startswith(("RGB", "BGR")):
            return f"{caps},colorimetry=sRGB"
        return f"{caps},colorimetry={yuv_colorimetry},chroma-site=mpeg2"

    def shrunk(self, divisor: int) -> "Picture":
        """A smaller picture whose sides stay odd or even."""
        return Picture(self.format, *(side // divisor // 2 * 2 + side % 2 for side in (self.width, self.height)))


@dataclass(frozen=True)
class Job:
    source: Picture
    target: Picture
    method: str = "bilinear"
    direction: str = "identity"
    precision: str = "exact"
    # A lens model, or "turn" or "map", which only the boards' compilers are given.
    warp: str = "none"
    # "pq" or "hlg" for a source that is tone-mapped. Only the boards' compilers are given the others of OTHER_COLOURS.
    colour: str = "none"
    # A key of RAW_PROPERTIES.
    raw: str = "none"
    # "bars" keeps the picture's shape, as a tensor always does. "zoom" shows a part whose edges lie within pixels.
    framing: str = "stretch"

    @property
    def name(self) -> str:
        remarks = [word for word in (self.method, self.direction, self.framing, self.warp, self.colour, self.raw,
                                     self.precision)
                   if word not in ("bilinear", "identity", "stretch", "none", "exact")]
        return ", ".join([f"{self.source} to {self.target}", *remarks])

    @property
    def is_tensor(self) -> bool:
        return self.target.format == TENSOR

    @property
    def is_scaled(self) -> bool:
        return self.source.pixels != self.target.pixels

    @property
    def properties(self) -> str:
        fit = "fit=letterbox" if self.is_tensor or self.framing == "bars" else "add-borders=false"
        properties = f"method={self.method} video-direction={self.direction} precision={self.precision} {fit}"
        properties += RAW_PROPERTIES[self.raw]
        if self.colour != "none":
            # A dither would add its own level to the error.
            properties += " dither=none"
        if self.warp == "none":
            return properties
        camera, distortion = (",".join(map(str, numbers)) for numbers in self.lens)
        return f"{properties} lens-model={self.warp} camera-matrix=<{camera}> distortion=<{distortion}>"

    @property
    def lens(self) -> tuple[list[float], list[float]]:
        """fx, fy, cx and cy of a wide-angle camera, and its distortion. All of the corrected picture has a source."""
        width, height = self.source.width, self.source.height
        distortion = [-0.04, 0.012, -0.006, 0.001] if self.warp == "fisheye" else [-0.31, 0.12, 0.001, -0.0007, -0.02]
        return [0.57 * width, 0.57 * width, 0.495 * width, 0.507 * height], distortion

    def caps(self) -> list[str]:
        if self.colour != "none":
            return [self.source.caps(f"bt2100-{self.colour}"), self.target.caps("bt709")]
        # OpenCV knows only BT.601.
        return [picture.caps("bt601" if self.is_tensor or self.warp != "none" else "bt709") for picture in (self.source, self.target)]

    def shrunk(self, divisor: int) -> "Job":
        return replace(self, source=self.source.shrunk(divisor), target=self.target.shrunk(divisor))


@dataclass(frozen=True)
class Wall(Job):
    """Several inputs, each in a tile of a square grid that fills the target."""
    columns: int = 2

    @property
    def name(self) -> str:
        return f"a wall of {self.columns ** 2} {self.source} in {self.target}"

    @property
    def properties(self) -> str:
        return f"{super().properties} columns={self.columns}"

    def tiles(self) -> list[dict[str, int]]:
        """The properties of each pad."""
        width, height = self.target.width // self.columns, self.target.height // self.columns
        return [{"xpos": x * width, "ypos": y * height, "width": width, "height": height}
                for y in range(self.columns) for x in range(self.columns)]

    def shrunk(self, divisor: int) -> "Wall":
        step = 2 * self.columns
        sides = (side // divisor // step * step for side in (self.target.width, self.target.height))
        return replace(self, source=self.source.shrunk(divisor), target=Picture(self.target.format, *sides))


@dataclass(frozen=True)
class Interlaced(Job):
    """Each field becomes a frame, by yadif. Times are for an input frame, and so for two of the output."""

    @property
    def name(self) -> str:
        return f"interlaced {super().name}".replace("1080p", "1080i", 1)

    def caps(self) -> list[str]:
        source, target = super().caps()
        return [f"{source},interlace-mode=interleaved,field-order=top-field-first",
                target.replace("framerate=30/1", "framerate=60/1,interlace-mode=progressive")]


@dataclass(frozen=True)
class Paint:
    """One of the kernels that change a frame in place, over all of the target. It is compiled, and not timed."""
    kernel: str
    target: Picture

    @property
    def name(self) -> str:
        return f"paint {self.target}: {self.kernel}"


def _job(source: str, target: str, **settings: str) -> Job:
    def picture(text: str) -> Picture:
        name, size = text.split()
        named = {label: sides for sides, label in HEIGHT_NAMES.items()}
        return Picture(name, *(named.get(size) or map(int, size.split("x"))))

    return Job(picture(source), picture(target), **settings)


SEVEN = [
    _job("YUY2 1080p", "NV12 1080p"),
    _job("YUY2 1080p", "NV12 720p"),
    _job("NV12 1080p", "RGBA 1080p"),
    _job("NV12 2160p", "RGBA 1080p"),
    _job("NV12 1080p", "RGB 360p"),
    _job("BGRx 1080p", "NV12 1080p"),
    _job("NV12 720p", "NV12 1080p"),
]

# The geometric means against the peers are taken over these.
GENERAL = SEVEN + [
    _job("NV12 2160p", "NV12 720p", method="lanczos"),
    _job("P010_10LE 1080p", "NV12 1080p"),
    _job("NV12 1080p", "NV12 1080x1920", direction="90r"),
    _job("NV12 1919x1079", "RGBA 1279x719"),
    _job("I420 1366x768", "BGR 853x481"),
    _job("UYVY 1918x1078", "I420 1918x1078"),
]

# Large enough that a launch's fixed cost does not hide the kernel's own speed.
LARGE = [
    _job("NV12 2160p", "RGBA 2160p"),
    _job("YUY2 2160p", "NV12 2160p"),
    _job("BGRx 2160p", "NV12 2160p"),
    _job("YUY2 2160p", "NV12 1440p"),
    _job("NV12 1080p", "NV12 2160p"),
]

MODEL_INPUT = _job("YUY2 1080p", f"{TENSOR} 640x640")
MAIN = SEVEN[1]
ZOOM = _job("NV12 1080p", "NV12 1080p")
FAST_MAIN = replace(MAIN, precision="fast")
UNDISTORTED = replace(SEVEN[0], warp="pinhole")
LENSES = [UNDISTORTED, replace(UNDISTORTED, warp="fisheye"), replace(UNDISTORTED, method="catrom")]
# bayer2rgb reads these, and its own filter is a plain bilinear one.
MOSAICS = [_job("rggb 1080p", target) for target in ("NV12 1080p", "RGB 1080p", "NV12 720p")]
SENSORS = MOSAICS + [
    _job("rggb 1080p", "BGRx 1080p"),
    _job("rggb 2160p", "RGB 360p"),
    _job("rggb 1080p", f"{TENSOR} 640x640"),
    _job("rggb12le 2160p", "NV12 1080p"),
    _job("rggb 1080p", "NV12 1080p", raw="directional"),
    _job("rggb10m 1080p", "NV12 1080p"),
    _job("rggb10m 1080p", "NV12 1080p", raw="developed"),
]
HDR = _job("P010_10LE 2160p", "NV12 1080p", colour="pq")
# What a board does every day: substreams, a mounted camera's flip, a wall's tile and a decoder's frames.
EVERYDAY = [
    _job("NV12 1080p", "NV12 720p"),
    _job("YUY2 1080p", "NV12 960x540"),
    _job("YUY2 1080p", "NV12 360p"),
    _job("YUY2 1080p", "NV12 1100x620"),
    _job("NV12 1080p", "NV12 1100x620"),
    _job("NV12 1080p", "NV12 1080p", direction="180"),
    _job("NV12 1080p", "NV12 1920x1200", framing="bars"),
    _job("NV12 1080p", f"{TENSOR} 360p"),
    _job("NV12 1080p", "NV12 360p", method="opencv-area"),
    _job("NV12 1080p", "NV12 360p", method="bilinear2"),
    _job("NV12 1080p", "NV12 360x640", method="bilinear2", direction="90r"),
    _job("NV12 1080p", "NV12 480x270", method="bilinear2"),
    _job("NV12_4L4 1080p", "NV12 1080p"),
    _job("NV12_4L4 1080p", "NV12 720p"),
]
ALL = GENERAL + LARGE + EVERYDAY + [MODEL_INPUT, FAST_MAIN] + LENSES + SENSORS + [HDR, replace(HDR, colour="hlg")]
# With the lenses, these have every file of the warp's kernels. They are compiled, and not timed.
OTHER_WARPS = [replace(UNDISTORTED, warp="map"), replace(MODEL_INPUT, warp="turn"),
               _job("NV12 1080p", "RGBA 1080p", warp="map", method="catrom"),
               _job("rggb 1080p", "NV12 1080p", warp="fisheye"), _job("rggb 1080p", "NV12 1080p", warp="map", method="catrom")]

WALLS = [Wall(ZOOM.source, ZOOM.target, columns=columns) for columns in (2, 4)]
PAINTS = [Paint(kernel, Picture(name, 1920, 1080)) for name in ("NV12", "RGBA")
          for kernel in ("fill", "pixelate", "blend", "blend-with-alpha")]
PAINTS += [Paint(kernel, Picture("half-tensor", 640, 640)) for kernel in ("fill", "pixelate")]
OTHER_COLOURS = [replace(HDR, method="lanczos"), _job("P010_10LE 1080p", "RGBA 1080p", colour="pq"),
                 replace(MAIN, colour="cube"), replace(SEVEN[2], colour="cube"), replace(MAIN, colour="curves"),
                 replace(MAIN, colour="linear"), _job("RGBA 1080p", "RGBA 720p", colour="weighted")]
INTERLACED = [Interlaced(Picture(name, 1920, 1080), MAIN.target) for name in ("NV12", "UYVY")]
# With those, they have each kernel of the deinterlacer.
OTHER_INTERLACED = [Interlaced(Picture(name, width, 1080), MAIN.target)
                    for name, width in (("P010_10LE", 1920), ("Y210", 1920), ("I420", 1918), ("v210", 1920))]
# These ask the most registers of the mosaic's kernel.
OTHER_SENSORS = [_job("rggb 1080p", "YUY2 1080p"), _job("rggb12le 1080p", "NV12 1080p"),
                 _job("rggb10m 1080p", "BGRx 1080p", raw="directional"), _job("rggb12le 1080p", "BGRx 1080p", raw="developed")]
OTHER_EVERYDAY = [replace(ZOOM, framing="zoom"), _job("NV12_10LE40 1080p", "NV12 1080p"), _job("NV12_32L32 1080p", "NV12 720p"),
                  replace(ZOOM, warp="turn")]
UNTIMED: list[Job | Paint] = [*OTHER_EVERYDAY, *OTHER_WARPS, *OTHER_SENSORS, *PAINTS, *OTHER_COLOURS, *OTHER_INTERLACED]

# One, two, five and ten times the pixels of 1080p.
GROWING = [_job(f"NV12 {size}", f"RGBA {size}") for size in ("1080p", "2720x1524", "4288x2416", "6080x3412")]


def sample(count: int, seed: int) -> list[Job]:
    """Random combinations of what users ask for, to find one that spills or is far slower than its neighbours."""
    choose = random.Random(seed).choice
    jobs = []
    for _ in range(count):
        direction = choose(["identity", "identity", "180", "90r"])
        source = choose(["NV12", "NV12", "YUY2", "I420", "P010_10LE", "BGRx", "RGB", "NV12_4L4", "NV12_10LE40"])
        target = choose(["NV12", "NV12", "I420", "YUY2", "P010_10LE", "RGBA", "RGB", TENSOR])
        sides = choose([(1920, 1080), (1280, 720), (960, 540), (854, 480), (640, 360), (640, 640), (2560, 1440)])
        jobs.append(Job(Picture(source, *choose([(1920, 1080), (1280, 720), (3840, 2160)])),
                        Picture(target, *(sides[::-1] if direction == "90r" else sides)),
                        method=choose(["bilinear", "bilinear", "bilinear2", "opencv-area", "lanczos"]), direction=direction,
                        framing=choose(["stretch", "stretch", "bars", "zoom"]), warp=choose(["none"] * 7 + ["pinhole"]),
                        colour=choose(["none"] * 6 + ["cube", "linear"])))
    return jobs
