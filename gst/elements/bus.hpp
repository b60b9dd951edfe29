// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "memory/pool.hpp"

namespace gstcl {

void post_error(GstElement *element, const std::exception &failure) noexcept;
void post_warning(GstElement *element, const std::string &text);

// Holds no reference to the element.
Warn warner_for(GstElement *element);

// Every callback from C goes through this, so that an exception becomes an error on the bus and the result `failed`.
template <typename Result, typename Body>
Result guarded(gpointer element, Result failed, Body body) noexcept
{
    try {
        return body();
    } catch (const std::exception &failure) {
        post_error(GST_ELEMENT_CAST(element), failure);
        return failed;
    }
}

} // namespace gstcl
