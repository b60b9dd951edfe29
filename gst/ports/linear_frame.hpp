// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "ports/submission.hpp"

namespace gstcl {

// Device memory with plain rows that stands in for a tiled frame, before kernels that know no tiles.
class LinearFrame {
public:
    // For reading, the submission untiles the frame into the result before any work that is added later. For writing,
    // it tiles the result into the frame after all other work. `serial` is that of HeldAs: a frame that has been
    // untiled already is not untiled again.
    const Planes &stand_in_for(const Picture &tiled, const Planes &planes, Access access, Submission &submission,
                               uint64_t serial = 0);
    // From the first sample of a plane of the result to its last.
    size_t plane_bytes(int plane) const { return plane_span(linear_, planes_, plane); }

private:
    void allocate(const Session &session);

    Picture tiled_;
    Picture linear_;
    std::array<cl::Buffer, max_planes> buffers_;
    Planes planes_;
    uint64_t serial_ = 0;
};

} // namespace gstcl
