// SPDX-License-Identifier: LGPL-2.1-or-later
// OpenCL C's built-in number types, and values of them in the form that a kernel takes.
#pragma once

#include <gst/gst.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace gstcl {

using Bytes = std::vector<uint8_t>;

struct NumberType {
    struct Scalar;

    // Empty for any other name, such as that of a struct or of a typedef.
    static std::optional<NumberType> named(const std::string &name);

    const char *scalar_name() const;
    // A vector of three takes the room of four.
    size_t size() const;
    // Takes a number or an array, in which arrays may nest. The result has one or more elements of this type. It is
    // empty if the last would be incomplete, or if a value is no number or does not fit.
    Bytes pack(const GValue *value) const;

    const Scalar *scalar = nullptr;
    int count = 1;
};

} // namespace gstcl
