# SPDX-License-Identifier: LGPL-2.1-or-later
"""What introspection cannot express. PyGObject adds these functions to gi.repository.GstOpenCL.

They work with gst-python's own overrides and without them.
"""

import contextlib
import math
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import gi  # type: ignore
from gi.module import get_introspection_module  # type: ignore

gi.require_version("GstVideo", "1.0")
from gi.repository import GObject, Gst, GstVideo  # type: ignore

if TYPE_CHECKING:
    from numpy.typing import NDArray

__all__ = ["as_array", "mapped_frame", "set_array"]

_library = get_introspection_module("GstOpenCL")


def set_array(target: Any, name: str, values: Iterable[Any]) -> None:
    """Sets an array property of an element or a pad, such as masks or camera-matrix, from lists or NumPy arrays."""
    spec = target.find_property(name)
    if spec is None or spec.value_type != GObject.type_from_name("GstValueArray"):
        raise TypeError(f"{target.name} has no array property named {name}")
    if not _is_sequence(values):
        raise TypeError(f"{name} takes a list of numbers, or of such lists, and not {values!r}")
    Gst.util_set_object_arg(target, name, _serialized(values))


def _is_sequence(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, (str, bytes))


def _serialized(value: Any) -> str:
    return f"<{','.join(map(_serialized, value))}>" if _is_sequence(value) else f"(double){float(value)!r}"


@contextlib.contextmanager
def mapped_frame(queue: Any, buffer: Any, caps: Any, flags: Any = Gst.MapFlags.READ) -> Iterator[Any]:
    """Gives a buffer to the queue's device for the length of a with block, whose end waits for the queue's kernels."""
    frame = _library.frame_map(queue, buffer, caps, flags)
    try:
        yield frame
    finally:
        _library.frame_unmap(queue, frame)


class _Layout(NamedTuple):
    """Where an array lies in a buffer. The offset and the strides are in bytes."""

    offset: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    dtype: str


class _MappedBytes:
    """Shows NumPy a GLib.Bytes in place. An array keeps this object alive, and with it the buffer and its mapping."""

    def __init__(self, data: Any) -> None:
        self._data = data
        size, read_only = data.get_size(), True
        self.__array_interface__ = {"version": 3, "shape": (size,), "typestr": "|u1",
                                    "data": (data.get_region(1, 0, size), read_only)}


def as_array(sample: Any, plane: int = 0) -> "NDArray[Any]":
    """Returns a sample's tensor, or one plane of its frame, as a read-only NumPy array, without a copy.

    The buffer stays mapped, and out of its pool, until the array and every view of it are gone.
    """
    # The rest of this module works without NumPy.
    import numpy as np

    buffer, caps = sample.get_buffer(), sample.get_caps()
    is_tensor = caps.to_string().startswith("other/tensor")
    offset, shape, strides, dtype = _tensor_layout(caps, plane) if is_tensor else _plane_layout(buffer, caps, plane)
    size = np.dtype(dtype).itemsize + sum((length - 1) * stride for length, stride in zip(shape, strides))
    if min(strides) <= 0:
        raise ValueError("The frame's rows run backwards. Put clconvert disable-passthrough=true before the sink.")
    data = np.asarray(_MappedBytes(_library.buffer_map_bytes(buffer, offset, size)))
    return np.ndarray(shape, dtype, data, strides=strides)


def _tensor_layout(caps: Any, plane: int) -> _Layout:
    import numpy as np

    # Some versions of gst-python hand out the caps' own structure only to a with block.
    fields = Gst.Structure.new_from_string(caps.to_string())
    dimensions = fields.get_string("dimensions") or fields.get_string("dimension")
    dtype = fields.get_string("types") or fields.get_string("type")
    if not dimensions or not dtype or "," in dtype:
        raise ValueError(f"The caps {caps.to_string()} do not give the dimensions and the type of one static tensor.")
    if plane != 0:
        raise IndexError("A tensor has one plane.")
    # NNStreamer names the innermost dimension first, and writes 0 for one that is not there.
    shape = tuple(int(length) for length in reversed(dimensions.split(":")) if int(length) > 0)
    strides = tuple(np.dtype(dtype).itemsize * math.prod(shape[axis + 1:]) for axis in range(len(shape)))
    return _Layout(0, shape, strides, dtype)


def _plane_layout(buffer: Any, caps: Any, plane: int) -> _Layout:
    info = GstVideo.VideoInfo.new_from_caps(caps)
    if info is None or info.finfo.n_components == 0:
        raise ValueError(f"The caps {caps.to_string()} are not those of a tensor or of raw video in a plain format. "
                         "Put clconvert and video/x-raw caps before the sink.")
    pixels = info.finfo
    if not 0 <= plane < pixels.n_planes:
        raise IndexError(f"{pixels.name} has {pixels.n_planes} planes, counted from 0.")
    components = [each for each in range(pixels.n_components) if pixels.plane[each] == plane]
    flags = GstVideo.VideoFormatFlags
    if (pixels.flags & (flags.COMPLEX | flags.TILED | flags.PALETTE) or max(pixels.depth) > 16
            or len({pixels.poffset[each] for each in components}) < len(components)):
        raise ValueError(f"The samples of {pixels.name} do not form an array. Convert it to a format such as BGR.")

    first = components[0]
    layout = GstVideo.buffer_get_video_meta(buffer) or info
    sample_bytes = 1 if pixels.depth[first] <= 8 else 2
    shape = (-(-layout.height >> pixels.h_sub[first]), -(-layout.width >> pixels.w_sub[first]),
             pixels.pixel_stride[first] // sample_bytes)
    strides = (layout.stride[plane], pixels.pixel_stride[first], sample_bytes)
    axes = 3 if shape[2] > 1 else 2
    return _Layout(layout.offset[plane], shape[:axes], strides[:axes],
                   f"{'<' if pixels.flags & flags.LE else '>'}u2" if sample_bytes == 2 else "u1")
