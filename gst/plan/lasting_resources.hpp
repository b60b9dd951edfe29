// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "plan/resource.hpp"

#include <map>
#include <utility>

namespace gstcl {

// Memory in which kernels carry something from frame to frame, such as the gains of a white balance. It lasts through a
// change of scene, unless the new scene does not ask for it.
class LastingResources {
public:
    void start_scene() { earlier_ = std::exchange(used_, {}); }

    // The name must be a string literal. `initial` is taken only if there is no such resource yet.
    const Resource &get(std::string_view name, const Resource &initial)
    {
        if (auto kept = earlier_.extract(name))
            used_.insert(std::move(kept));
        return used_.try_emplace(name, initial).first->second;
    }

private:
    std::map<std::string_view, Resource> used_;
    std::map<std::string_view, Resource> earlier_;
};

} // namespace gstcl
