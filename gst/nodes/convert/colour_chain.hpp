// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "nodes/convert/step.hpp"

namespace gstcl {

// Scales a format's codes to the range from 0 to 1, which is what the writers take.
ColourMatrix to_written(const PixelFormat &format);

// What a scene does to colours, as the operations of its steps. The order is tone mapping, primaries, LUT and balance.
class ColourChain {
public:
    // `input` is the source as the sampler sees it. All three must outlive the chain.
    ColourChain(const Picture &input, const Picture &output, const ColourOptions &options);

    // Whether something is to be done to the pixels before they are resampled, which takes a step of its own.
    bool prepares() const { return options_.linear_light || weights_by_alpha_; }
    // What that step makes.
    PixelFormat prepared_format() const;

    // Each gives a step its operations. A scene of one step uses add_all(). A prepared scene uses the next two, and
    // add_encoding() if it has a third step.
    void add_all(Step &step) const;
    void add_before_resampling(Step &step) const;
    void add_after_resampling(Step &step, bool is_last) const;
    void add_encoding(Step &step) const;

private:
    class Builder;

    void decode(Builder &builder) const;
    void add_to_hdr(Builder &builder) const;
    void grade(Builder &builder) const;

    const Picture &input_;
    const Picture &output_;
    const ColourOptions &options_;
    ColourMatrices matrices_;
    bool weights_by_alpha_;
};

} // namespace gstcl
