// SPDX-License-Identifier: LGPL-2.1-or-later
#include "plan/resource.hpp"

#include "support/rounding.hpp"

#include <bit>

namespace gstcl {

Resource Resource::scratch(size_t bytes)
{
    // The executor reuses a buffer only for the same size. With sizes in steps, a moving zoom seldom needs a new one.
    const size_t step = std::max<size_t>(std::bit_floor(bytes) / 16, 1);
    return {.owner = std::make_shared<char>(), .bytes = round_up(bytes, step)};
}

Resource Resource::zeroed(size_t bytes)
{
    return {.owner = std::make_shared<char>(), .bytes = bytes, .is_zeroed = true};
}

Planes::Planes(const DevicePlanes &bound)
{
    for (size_t p = 0; p < size(); p++)
        at(p) = {{bound[p].buffer}, bound[p].offset, bound[p].stride};
}

Planes::Planes(const Resource &buffer, const FrameLayout &layout)
{
    for (size_t p = 0; p < size(); p++)
        at(p) = {buffer, static_cast<int>(layout.planes[p].offset), layout.planes[p].stride};
}

Planes Planes::scratch(const Picture &picture)
{
    const FrameLayout layout = packed_layout(picture.format, picture.size, own_row_align);
    return {Resource::scratch(layout.bytes), layout};
}

Int4 Planes::offsets() const
{
    return {at(0).offset, at(1).offset, at(2).offset, at(3).offset};
}

Int4 Planes::strides() const
{
    return {at(0).stride, at(1).stride, at(2).stride, at(3).stride};
}

Planes Planes::placeholder() const
{
    Planes planes = *this;
    for (Plane &plane : planes)
        plane.buffer = {.bytes = max_frame_bytes};
    return planes;
}

int plane_span(const Picture &picture, const Planes &planes, int plane)
{
    FrameLayout layout = {.size = picture.size, .bytes = max_frame_bytes};
    layout.planes[plane].stride = planes[plane].stride;
    return static_cast<int>(checked_plane_bytes(picture.format, layout, plane));
}

} // namespace gstcl
