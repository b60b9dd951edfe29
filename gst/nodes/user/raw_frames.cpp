// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/user/raw_frames.hpp"

#include "kernel_sources.h"
#include "nodes/user/numbers.hpp"
#include "plan/frame_spec.hpp"
#include "support/rounding.hpp"

#include <numeric>
#include <utility>

namespace gstcl {
namespace {

std::vector<int> planes_in_mask(unsigned mask)
{
    std::vector<int> planes;
    for (int plane = 0; plane < max_planes; plane++)
        if ((mask >> plane & 1) != 0)
            planes.push_back(plane);
    return planes;
}

// A caller would make a pointer to ushort or uchar4, say, that is not aligned for its type.
bool has_misaligned_plane(const UserProgram &program, const Planes &source, const Planes &target)
{
    for (const Signature &signature : program.signatures) {
        for (const UserArgument &argument : signature.arguments) {
            const int offset = (argument.side == Side::Output ? target : source)[argument.plane].offset;
            if (argument.role != Role::Plane || offset == 0)
                continue;
            if (const auto type = NumberType::named(argument.type); type && offset % type->size() != 0)
                return true;
        }
    }
    return false;
}

// Has no handle if the driver refuses, as it does for an offset that is not aligned to its liking.
Resource sub_buffer_of(const Plane &plane, size_t bytes)
{
    const cl_buffer_region region = {static_cast<size_t>(plane.offset), bytes};
    const auto part = std::make_shared<const cl::Buffer>(
        plane.buffer.handle ? clCreateSubBuffer(plane.buffer.handle, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr)
                            : nullptr);
    return {part->get(), part};
}

struct Copy {
    Plane from;
    Plane to;
    int row_bytes = 0;
    int rows = 1;
};

Node copy_node(const Copy &copy)
{
    // As in kernels/user/copy.cl.
    constexpr int bytes_per_item = 16;
    Planes from, to;
    from[0] = copy.from;
    to[0] = copy.to;
    KernelSpec spec = frame_spec(false, {from, 1}, {to, 1});
    spec.value("row_bytes", copy.row_bytes);
    spec.value("rows", copy.rows);
    spec.include(kernels::user_copy);
    return {std::move(spec), items_of(divide_up(copy.row_bytes, bytes_per_item), copy.rows)};
}

SelfTest copy_test()
{
    Bytes bytes(41);
    std::iota(bytes.begin(), bytes.end(), 1);
    const Resource target = Resource::zeroed(bytes.size());
    return {{copy_node({{Resource::copy_of(bytes)}, {target}, static_cast<int>(bytes.size())})},
            target,
            [bytes](const Bytes &result, const RunNodes &) { return result == bytes ? "" : "a copy differs"; }};
}

void add_copies(Planner &planner, const std::vector<Copy> &copies)
{
    for (const Copy &copy : copies)
        planner.add({.general = [&] { return Variant{{copy_node(copy)}, {}, [] { return copy_test; }}; }});
}

// Gives the planes that are `used` buffers of their own, in which they have the offset 0. Those that cannot be
// sub-buffers get stand-ins, and a copy into or out of each. Returns why, or nothing.
std::string give_own_buffers(Side side, const Picture &picture, unsigned used, size_t alignment, Planes &planes,
                             std::vector<Copy> &copies)
{
    // If any plane needs a sub-buffer, even one at offset 0 gets one, because a kernel may not write both to a buffer
    // and to a part of it.
    const std::vector<int> numbers = planes_in_mask(used);
    std::string reason;
    if (std::ranges::all_of(numbers, [&](int p) { return planes[p].offset == 0; }))
        return reason;
    for (const int p : numbers) {
        const Plane plane = planes[p];
        const int span = plane_span(picture, planes, p);
        const bool is_aligned = plane.offset % alignment == 0;
        planes[p] = {is_aligned ? sub_buffer_of(plane, span) : Resource(), 0, plane.stride};
        if (planes[p].buffer.handle)
            continue;
        planes[p].buffer = Resource::scratch(span);
        copies.push_back(side == Side::Input ? Copy{plane, planes[p], span}
                                             : Copy{planes[p], plane, row_bytes(picture.format, p, picture.size.width),
                                                    plane_rows(picture.format, p, picture.size.height)});
        reason = concat("A kernel with local memory or with pointers to wide types needs planes that begin at "
                        "multiples of ",
                        alignment, " bytes. ", side == Side::Input ? "in" : "out", p,
                        is_aligned ? " does, but the driver makes no sub-buffer of it" : " does not",
                        ", so the device has to copy it.");
    }
    return reason;
}

} // namespace

std::string RawFrames::add(Planner &planner, const UserProgram &program, const Scene &scene, const Planes &source,
                           const Planes &target, const AddUserKernels &add_kernels)
{
    UserFrames frames;
    UserFrame &input = frames[Side::Input] = {source, scene.source.size};
    frames[Side::Output] = {target, program.writes_output() ? scene.target.size : scene.source.size};
    const unsigned kept_planes = program.planes_of(Side::PreviousInput);
    const bool as_written = !program.with_callers.program() || has_misaligned_plane(program, source, target);
    std::vector<Copy> before, after;
    std::string reason;
    if (as_written) {
        reason = give_own_buffers(Side::Input, scene.source, program.planes_of(Side::Input) | kept_planes,
                                  program.sub_buffer_alignment, input.planes, before);
        const std::string of_output =
            give_own_buffers(Side::Output, scene.target, program.planes_of(Side::Output), program.sub_buffer_alignment,
                             frames[Side::Output].planes, after);
        reason = of_output.empty() ? reason : of_output;
    }

    const bool has_previous = previous_.format == scene.source.format.name && previous_.frame.size == input.size &&
                              (kept_planes & ~previous_.planes) == 0;
    frames[Side::PreviousInput] = has_previous && kept_planes != 0 ? previous_.frame : input;
    Previous kept = {scene.source.format.name, {input.planes.placeholder(), input.size}, kept_planes};
    for (const int p : planes_in_mask(kept_planes)) {
        const int span = plane_span(scene.source, input.planes, p);
        kept.frame.planes[p] = {Resource::scratch(span), 0, input.planes[p].stride};
        after.push_back({input.planes[p], kept.frame.planes[p], span});
    }
    add_copies(planner, before);
    add_kernels(frames, as_written);
    add_copies(planner, after);
    planner.when_done([this, kept = std::move(kept)] { previous_ = kept; });
    return reason;
}

} // namespace gstcl
