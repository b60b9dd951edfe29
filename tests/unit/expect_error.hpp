// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "support/error.hpp"

#include <gst/gst.h>
#include <gtest/gtest.h>

// Passes if the call throws an Error whose text has these words.
template <typename Call>
testing::AssertionResult refuses(Call call, const std::string &words)
{
    try {
        call();
    } catch (const gstcl::Error &error) {
        if (std::string(error.what()).find(words) != std::string::npos)
            return testing::AssertionSuccess();
        return testing::AssertionFailure() << "'" << words << "' is not in: " << error.what();
    }
    return testing::AssertionFailure() << "nothing was thrown";
}

class WithGStreamer : public testing::Test {
protected:
    static void SetUpTestSuite() { gst_init(nullptr, nullptr); }
};
