// SPDX-License-Identifier: LGPL-2.1-or-later
// What deinterlacing needs to know of formats. It comes before a scene, and makes the frame that the scene reads.
#pragma once

#include "image/picture.hpp"

namespace gstcl {

enum class DeinterlaceMethod { Yadif, Linear };

// How many fields yadif looks back and ahead, and how many samples to each side and rows up and down.
constexpr int yadif_fields = 2;
constexpr int yadif_reach_across = 3;
constexpr int yadif_reach_down = 2;

// One value for each of the five fields that a frame is made from, in the order of time. The middle one is the frame's
// own field.
template <typename Type>
using EachField = std::array<Type, 2 * yadif_fields + 1>;

// A plane whose rows are nothing but samples of one size. They are deinterlaced without being sorted by component.
struct SampleRow {
    int bytes = 1;
    int depth = 8;
    // The unused bits below each sample.
    int shift = 0;
    // The distance, in samples, from one sample of a component to its next.
    int step = 1;
    // In packed 4:2:2, luma has every other sample, and so half the step. This is 0 if it has the even ones and 1 if it
    // has the odd ones. In any other format it is -1.
    int dense_lane = -1;
};

// The format must be one that deinterlaced_format() returns.
SampleRow sample_row_of(const PixelFormat &format, int plane);

// Whether a format has tiles, a palette, swapped bytes or samples that share bytes, and so must be unpacked first.
bool needs_unpacking(const PixelFormat &format);
// The format itself, or else one with the same codes in planes of their own.
PixelFormat deinterlaced_format(const PixelFormat &format);

// The part of the progressive frame that depends on this part of the interlaced ones.
Rect reach_of_deinterlacing(const Rect &rect, const Picture &picture);

} // namespace gstcl
