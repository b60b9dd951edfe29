// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "nodes/convert/converter.hpp"
#include "nodes/fields/field_nodes.hpp"
#include "plan/planner.hpp"

#include <map>

namespace gstcl {

// What a deinterlacer is given for one frame. The pictures must outlive the plan.
struct FieldTask {
    struct Source {
        Planes planes;
        HeldAs held;
    };

    // What each input buffer holds, which is one field or both.
    const Picture *stored = nullptr;
    const Picture *progressive = nullptr;
    // Empty for a frame that is progressive already.
    std::optional<DeinterlaceMethod> method;
    // These two are as in FieldPass.
    bool is_top = true;
    bool are_separate = false;
    EachField<Source> fields;
};

// Adds the making of a progressive frame to each frame's plan, for a scene to read. It must outlive the plans.
class Deinterlacer {
public:
    // Returns where the frame will be: in `target` if that is given and there are rows to fill in, else in the input or
    // in a resource.
    Planes add(Planner &planner, const FieldTask &task, const std::optional<Planes> &target = {});

private:
    // An input buffer serves several frames, and is unpacked for the first.
    struct Unpacked {
        uint64_t serial = 0;
        Planes planes;
    };

    EachField<Planes> add_unpacking(Planner &planner, const FieldTask &task);

    std::shared_ptr<const Scene> unpacking_;
    Converter unpacker_;
    // By HeldAs::index.
    std::map<size_t, Unpacked> unpacked_;
};

} // namespace gstcl
