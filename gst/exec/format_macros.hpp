// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "image/pixel_format.hpp"
#include "support/text.hpp"

namespace gstcl {

struct Macro {
    // With its parameters, if it has any.
    std::string name;
    std::string text;
};

// How the kernels learn where a format's samples lie. In the names, c is a component and p a plane.
std::vector<Macro> format_macros(const PixelFormat &format);

// An expression that picks a value by `index`. It is a chain of conditions, because not every compiler reduces a
// constant array to a number. An index beyond the end gives the last value.
template <typename Function>
std::string choice(const char *index, size_t count, Function value_at)
{
    std::string text = "(";
    // Values that equal the last need no test, which keeps the source short.
    for (size_t i = 0; i + 1 < count; i++)
        if (value_at(i) != value_at(count - 1))
            text += concat("(", index, ") == ", i, " ? ", value_at(i), " : ");
    return concat(text, value_at(count - 1), ")");
}

} // namespace gstcl
