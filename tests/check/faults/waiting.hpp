// SPDX-License-Identifier: LGPL-2.1-or-later
// A push that the element is expected to keep waiting, and the ways to end that wait.
#pragma once

#include "support/harness.hpp"

#include <atomic>
#include <thread>

namespace faults {

class PendingPush {
public:
    PendingPush(const support::Harness &harness, support::Buffer frame);
    PendingPush(const PendingPush &) = delete;
    PendingPush &operator=(const PendingPush &) = delete;
    ~PendingPush();

    bool returns_within(double seconds) const;
    // Fails the test if the push returns in the next moment.
    void expect_waiting() const;
    GstFlowReturn finish();

    // Each fails the test unless the push returns as flushing within a second, without an output or an error.
    void expect_flush_ends_it();
    void expect_shutdown_ends_it();

private:
    void expect_interrupted(gint64 since);

    const support::Harness &harness_;
    std::atomic<GstFlowReturn> flow_ = GST_FLOW_CUSTOM_ERROR;
    std::thread thread_;
};

} // namespace faults
