// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "plan/device_traits.hpp"
#include "plan/plan.hpp"

namespace gstcl {

// Runs nodes, and returns what the resource holds afterwards.
using RunNodes = std::function<Bytes(const Nodes &, const Resource &result)>;

// Launches a variant's kernels on made-up frames, to see whether a compiler that we do not know has got them right.
// With a compiler that we know, the nodes alone serve as a warm-up.
struct SelfTest {
    Nodes nodes;
    Resource result;
    // Returns what is wrong with the result, or nothing. It may run other kernels to compare it with. It also owns the
    // formats that the nodes describe.
    std::function<std::string(const Bytes &result, const RunNodes &run)> judge;
};

// One way to do a piece of work.
struct Variant {
    Nodes nodes;
    // The kind of kernel, for the stats. It is empty for work that only paints on a picture.
    std::string_view kernels;
    // Returns a function that makes the self-test. That one is called on another thread, perhaps after the element has
    // gone, so it must own what it uses.
    std::function<std::function<SelfTest()>()> self_test;
};

// The ways to do a piece of work, best first. Each is made only if it is considered.
struct Variants {
    // Kernels for just this geometry. A live stream never waits for them. It may be empty, or return nothing.
    std::function<std::optional<Variant>()> specialised;
    std::function<Variant()> general;
    // It is empty if the general variant is the portable one.
    std::function<Variant()> portable;
};

// How soon a plan's kernels are needed.
enum class Urgency {
    // The frame is being made, and waits for them.
    Now,
    // They are built at once, and the stream goes on without them meanwhile.
    Soon,
    // A later change may need them. They are built at a low priority.
    InCase
};

// Puts one frame's plan together. Each feature adds its work, and the planner has a variant of it picked.
class Planner {
public:
    // Returns nothing if no variant is ready, which cannot happen if they are needed now.
    using Pick = std::function<std::optional<Variant>(const Variants &, Urgency)>;

    struct Context {
        DeviceTraits traits;
        // By default the best variant is taken, which needs no device.
        Pick pick;
        // Returns the device's limits on image views. Without it, nothing is read through the texture unit.
        std::function<const ImageViews &()> views;
        // The stream is live and has begun, so what add_unless_late() adds must not hold it up.
        std::function<bool()> is_in_a_hurry;
    };

    explicit Planner(const Context &context, Urgency urgency = Urgency::Now) : context_(context), urgency_(urgency) {}

    const DeviceTraits &traits() const { return context_.traits; }
    Urgency urgency() const { return urgency_; }
    const ImageViews *views() const { return context_.views ? &context_.views() : nullptr; }

    void add(const Variants &variants);
    // For a kernel that has been built already.
    void add(Node node) { plan_.nodes.push_back(std::move(node)); }
    // Keeps all the work that the function adds, or in a hurry none of it if a kernel is not ready. Returns which.
    bool add_unless_late(const std::function<void()> &add_work);
    void read_back(const Resource &from, Bytes &to) { plan_.readbacks.push_back({from, &to}); }
    void when_done(std::function<void()> function) { plan_.when_done.push_back(std::move(function)); }
    void name_kernels(std::string_view kind);

    // Whether every piece of work had a variant that is ready.
    bool is_complete() const { return is_complete_; }
    const Plan &plan() const { return plan_; }

private:
    const Context &context_;
    Urgency urgency_;
    Plan plan_;
    bool is_complete_ = true;
};

} // namespace gstcl
