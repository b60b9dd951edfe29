// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "nodes/user/frames.hpp"

namespace gstcl {

// What surrounds raw kernels: it finds their planes, and keeps the input for the next frame. It keeps a copy, because
// holding the buffer would take it from a camera that has only a few.
class RawFrames {
public:
    // Returns why a plane of this frame is copied on the device, or nothing if none is.
    std::string add(Planner &planner, const UserProgram &program, const Scene &scene, const Planes &source,
                    const Planes &target, const AddUserKernels &add_kernels);
    // The next frame has none before it.
    void forget() { previous_ = {}; }

private:
    struct Previous {
        std::string format;
        UserFrame frame;
        // A bit for each plane that it has.
        unsigned planes = 0;
    };

    Previous previous_;
};

} // namespace gstcl
