// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "nodes/convert/converter.hpp"
#include "nodes/user/frames.hpp"

namespace gstcl {

// What surrounds a pixel function. The converters' kernels make a picture of 16-bit R'G'B'A from the input, and the
// output from a second one that the function fills. So the function runs once for each pixel, its program is the same
// for all formats, and keeping a picture for the next frame costs no copy.
class PixelFrames {
public:
    void add(Planner &planner, const UserProgram &program, const std::shared_ptr<const Scene> &scene,
             const Planes &source, const Planes &target, const AddUserKernels &add_kernels);
    // The next frame has none before it.
    void forget() { previous_input_ = previous_output_ = {}; }

private:
    Converter reader_;
    Converter writer_;
    // The scene that the two after it were made from.
    std::shared_ptr<const Scene> scene_;
    std::shared_ptr<const Scene> reading_;
    std::shared_ptr<const Scene> writing_;
    // Their sizes are 0 unless they were kept.
    UserFrame previous_input_;
    UserFrame previous_output_;
};

// The bytes of a pixel in such a picture.
constexpr int working_pixel_bytes = 8;

} // namespace gstcl
