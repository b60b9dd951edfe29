// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "support/text.hpp"

#include <stdexcept>

namespace gstcl {

// A failure whose text names the cause and the remedy. elements/bus.hpp puts it on the bus.
class Error : public std::runtime_error {
public:
    enum class Kind { Settings, Caps, Buffer, Device, Memory };

    template <typename... Parts>
    explicit Error(Kind kind, const Parts &...parts) : std::runtime_error(concat(parts...)), kind_(kind)
    {
    }

    Kind kind() const { return kind_; }

private:
    Kind kind_;
};

} // namespace gstcl
