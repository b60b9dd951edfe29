// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <string>
#include <string_view>
#include <type_traits>

namespace gstcl {

template <typename Part>
void append(std::string &text, const Part &part)
{
    if constexpr (std::is_same_v<Part, char>)
        text += part;
    else if constexpr (std::is_arithmetic_v<Part>)
        text += std::to_string(part);
    else
        text += std::string_view(part);
}

// Unlike a stream, this does not group digits by the application's locale, which would break kernel source.
template <typename... Parts>
std::string concat(const Parts &...parts)
{
    std::string text;
    (append(text, parts), ...);
    return text;
}

template <typename Range>
std::string join(const Range &parts, std::string_view separator)
{
    std::string text;
    for (const auto &part : parts) {
        if (!text.empty())
            text += separator;
        append(text, part);
    }
    return text;
}

} // namespace gstcl
