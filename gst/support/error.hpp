// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "support/text.hpp"

#include <stdexcept>

namespace gstcl {

// A failure whose text names the cause and the remedy. ports/bus.hpp puts it on the bus.
class Error : public std::runtime_error {
public:
    // The kind picks the domain and code of the bus message. `Missing` and `Denied` are about a file or a device node.
    enum class Kind { Settings, Caps, Buffer, Device, Memory, Missing, Denied, Busy };

    template <typename... Parts>
    explicit Error(Kind kind, const Parts &...parts) : std::runtime_error(concat(parts...)), kind_(kind)
    {
    }

    Kind kind() const { return kind_; }

private:
    Kind kind_;
};

} // namespace gstcl
