// SPDX-License-Identifier: LGPL-2.1-or-later
// Failures and warnings become messages on an element's bus. For any other object they only go to the log.
#pragma once

#include "support/error.hpp"
#include "support/owned.hpp"
#include "support/reporting.hpp"

namespace gstcl {

Owned<GError> to_gerror(const std::exception &failure) noexcept;
void post_error(GstObject *source, const std::exception &failure) noexcept;
// If `source` is a pad, the warning is posted by the pad's element, and on_pad() puts the pad's name before its text.
void post_warning(GstObject *source, Error::Kind kind, const std::string &text);
std::string on_pad(GstPad *pad, const std::string &text);

// The function holds no reference to `source`, so a pool that outlives its element may keep it.
Warn warner_for(GstObject *source, Error::Kind kind);

// Every callback from C goes through this, so that an exception becomes an error on the bus and the result `failed`.
template <typename Result, typename Body>
Result guarded(gpointer source, Result failed, Body body) noexcept
{
    try {
        return body();
    } catch (const Interrupted &) {
        return failed;
    } catch (const std::exception &failure) {
        post_error(GST_OBJECT_CAST(source), failure);
        return failed;
    }
}

// The same for a body that returns nothing. The result says whether it ran to its end.
template <typename Body>
gboolean succeeds(gpointer source, Body body) noexcept
{
    return guarded(source, false, [&] {
        body();
        return true;
    });
}

} // namespace gstcl
