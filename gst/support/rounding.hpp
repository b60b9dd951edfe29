// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <type_traits>

namespace gstcl {

template <typename Integer>
constexpr Integer divide_up(Integer value, std::type_identity_t<Integer> divisor)
{
    return (value + divisor - 1) / divisor;
}

// Unlike the operator, it rounds a negative value down too.
constexpr int divide_down(int value, int divisor)
{
    return (value < 0 ? value - divisor + 1 : value) / divisor;
}

template <typename Integer>
constexpr Integer round_up(Integer value, std::type_identity_t<Integer> multiple)
{
    return divide_up(value, multiple) * multiple;
}

} // namespace gstcl
