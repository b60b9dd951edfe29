// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

namespace gstcl {

// `Portable` is one kernel in the plainest OpenCL C that can do every step. The others are the fast kernels, shaped for
// a kind of device, which leave to the portable one what they cannot do.
enum class KernelKind { Portable, Cpu, Mobile, Desktop };

// What the planner must know of the device and of the frames' memory.
struct DeviceTraits {
    KernelKind kind = KernelKind::Portable;
    // Any kind may be forced onto a CPU, whose compiler inlines only when it is told to.
    bool is_cpu = false;
    // The texture unit can read the source's planes.
    bool image_views = false;
    // Blocks take at most half the registers that they could, so that a GPU runs more of them at once.
    bool small_blocks = false;

    DeviceTraits portable() const { return {KernelKind::Portable, is_cpu}; }
    bool operator==(const DeviceTraits &) const = default;
};

constexpr const char *to_string(KernelKind kind)
{
    return kind == KernelKind::Cpu       ? "cpu"
           : kind == KernelKind::Mobile  ? "mobile"
           : kind == KernelKind::Desktop ? "desktop"
                                         : "portable";
}

} // namespace gstcl
