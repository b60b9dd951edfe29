// SPDX-License-Identifier: LGPL-2.1-or-later
// The device memory that a plan names.
#pragma once

#include "image/frame_layout.hpp"
#include "image/picture.hpp"
#include "opencl/planes.hpp"

#include <memory>

namespace gstcl {

// A frame's buffer, or memory that the executor provides. Copies of a resource are the same memory. The executor keeps
// that memory, with whatever kernels have written to it, for as long as a copy or the `owner` lives.
struct Resource {
    // Memory whose contents are undefined until a kernel writes them.
    static Resource scratch(size_t bytes);
    static Resource zeroed(size_t bytes);

    // Memory that begins with a copy of the elements. They are uploaded once, however many plans name them.
    template <typename Element>
    static Resource holding(const std::shared_ptr<const std::vector<Element>> &elements)
    {
        return {.owner = elements, .bytes = elements->size() * sizeof(Element), .contents = elements->data()};
    }

    template <typename Element>
    static Resource copy_of(std::vector<Element> elements)
    {
        return holding(std::make_shared<const std::vector<Element>>(std::move(elements)));
    }

    bool operator==(const Resource &) const = default;

    // Set for a buffer that exists already, such as a frame's. Whoever sets it keeps the buffer alive.
    cl_mem handle = nullptr;
    std::shared_ptr<const void> owner;
    size_t bytes = 0;
    const void *contents = nullptr;
    bool is_zeroed = false;
};

struct Plane {
    Resource buffer;
    int offset = 0;
    int stride = 0;
};

using Int4 = std::array<cl_int, 4>;

// Where the planes of a picture lie.
struct Planes : std::array<Plane, max_planes> {
    Planes() = default;
    // NOLINTNEXTLINE(google-explicit-constructor): a bound frame's planes are planes.
    Planes(const DevicePlanes &bound);
    Planes(const Resource &buffer, const FrameLayout &layout);

    // New memory for a picture that only kernels see.
    static Planes scratch(const Picture &picture);

    Int4 offsets() const;
    Int4 strides() const;
    // The same layout in memory that no plan will ever run on. It tells which kernels a later frame will need.
    Planes placeholder() const;
};

// The bytes from a plane's first sample to its last.
int plane_span(const Picture &picture, const Planes &planes, int plane);

} // namespace gstcl
