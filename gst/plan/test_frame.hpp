// SPDX-License-Identifier: LGPL-2.1-or-later
// The made-up frames of self-tests.
#pragma once

#include "plan/planner.hpp"

namespace gstcl {

// A value for each component, from 0 for the lowest code to 1 for the highest.
using Levels = std::array<double, 4>;

// How far a result may lie from what is expected of it.
struct Tolerance {
    // In codes, and on top of that as a share of the whole range.
    int codes = 0;
    double range = 0;
    // The share of the samples that may lie further off, because more than one result is right for them.
    double strays = 0;
};

class TestFrame {
public:
    // Seeded noise, in planes that have the strides and the alignment of `like`, so that they get the same kernels.
    TestFrame(const Picture &picture, const Planes &like, unsigned seed, int slots = 1);
    // A small frame of noise in that picture's format.
    static TestFrame small(Picture picture, unsigned seed);

    // Makes the frame one flat colour, as near to this one as the format allows, and returns that. Components that
    // differ also show whether a kernel mixes them up.
    Levels flatten(const Levels &colour = {0.55, 0.4, 0.65, 0.8});

    const Picture &picture() const { return picture_; }
    const Planes &planes() const { return planes_; }
    const Resource &buffer() const { return planes_.front().buffer; }
    // What the frame holds before any kernel has run.
    const Bytes &initial() const { return *bytes_; }
    // `bytes` is what the frame holds. The position is in pixels, and slots lie below each other.
    double level(const Bytes &bytes, int component, int x, int y) const;

    // Describes the first sample that is not as expected, or returns nothing. `expected` gets what level() does, and
    // then the level that was found there, so that it can choose between right results.
    using Expected = std::function<double(int component, int x, int y, double found)>;
    std::string compare(const Bytes &result, const Expected &expected, const Tolerance &tolerance) const;
    std::string compare(const Bytes &result, const Bytes &expected, const Tolerance &tolerance) const;

private:
    Picture picture_;
    int slots_;
    size_t slot_bytes_ = 0;
    Planes planes_;
    std::shared_ptr<Bytes> bytes_ = std::make_shared<Bytes>();
};

} // namespace gstcl
