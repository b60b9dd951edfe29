// SPDX-License-Identifier: LGPL-2.1-or-later
// The host's side of kernels/fields. Nothing here calls OpenCL.
#pragma once

#include "exec/program_source.hpp"
#include "nodes/convert/launches.hpp"
#include "nodes/fields/deinterlacing.hpp"

namespace gstcl {

// One value for each of the five fields that a frame is made from, in the order of time. The middle one is the frame's
// own field.
template <typename Type>
using EachField = std::array<Type, 2 * yadif_fields + 1>;

// One progressive frame, and the fields that it is made of. All are in its format.
struct FieldPass {
    const Picture *picture = nullptr;
    DeinterlaceMethod method = DeinterlaceMethod::Yadif;
    // The frame's own field has the even rows.
    bool is_top = true;
    // Each field has planes of its own, with half the rows. Otherwise its planes are those of a whole frame.
    bool are_separate = false;
    EachField<DevicePlanes> fields;
    DevicePlanes target;
};

// One for each plane. A plane whose size or alignment does not suit the fast kernel gets the portable one.
std::vector<Launch> field_launches(const FieldPass &pass, const DeviceTraits &traits);
bool is_fast_field_launch(const Launch &launch);

// From a format that needs_unpacking() into planes of one buffer. The formats must outlive the launch.
Launch unpacking_launch(const PixelFormat &stored, const PixelFormat &unpacked, Size size, const DevicePlanes &source,
                        const DevicePlanes &target, bool on_cpu);

// Every kernel that a stream in this format may need.
ProgramSource deinterlacing_program(const PixelFormat &stored, const DeviceTraits &traits);

} // namespace gstcl
