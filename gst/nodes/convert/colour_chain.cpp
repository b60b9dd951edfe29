// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/convert/colour_chain.hpp"

#include <cmath>

namespace gstcl {
namespace {

// Which components a matrix mixes. The caller leaves the balance out of the matrix, and the answer allows for any
// balance, so that a change of balance needs no new program.
MatrixOperation::Mixing mixing_of(const ColourMatrix &matrix, ColourModel from, ColourModel to)
{
    using enum MatrixOperation::Mixing;
    if (to == ColourModel::Rgb || (to == ColourModel::Yuv && (matrix.uses(1, 0) || matrix.uses(2, 0))))
        return All;
    if (matrix.uses(0, 1) || matrix.uses(0, 2))
        return ChromaIntoAll;
    return to == ColourModel::Yuv && from != ColourModel::Gray ? WithinChroma : None;
}

} // namespace

// Appends to a step's operations, and folds neighbouring matrices into one.
class ColourChain::Builder {
public:
    explicit Builder(Step &step) : step_(step) {}

    void add(const Operation &operation) { step_.operations.push_back(operation); }

    void add(const ColourMatrix &matrix)
    {
        auto &operations = step_.operations;
        if (auto *last = operations.empty() ? nullptr : std::get_if<MatrixOperation>(&operations.back())) {
            last->matrix = matrix.after(last->matrix);
            return;
        }
        // For a source without alpha, the first matrix makes it up.
        const bool gets_alpha = step_.sampled.format.has_alpha() || !operations.empty();
        add(MatrixOperation{.matrix = matrix, .keeps_alpha = gets_alpha && step_.target.format.has_alpha()});
    }

private:
    Step &step_;
};

ColourMatrix to_written(const PixelFormat &format)
{
    ColourMatrix scale;
    for (size_t c = 0; format.sample_type == SampleType::Video && c < format.components.size(); c++)
        (c < 3 ? scale.rows[c][c] : scale.alpha_factor) = 1.0 / ((1 << format.components[c].depth) - 1);
    return scale;
}

ColourChain::ColourChain(const Picture &input, const Picture &output, const ColourOptions &options)
    : input_(input), output_(output), options_(options), matrices_(colour_matrices(input, output, options)),
      weights_by_alpha_(options.weights_by_alpha && input.format.has_alpha() &&
                        options.alpha_mode != GST_VIDEO_ALPHA_MODE_SET)
{
}

// 16 bits are enough unless their rounding would show in the output. It shows first near black, where transfer
// functions are steepest, and wherever a colour is divided by a faint alpha.
PixelFormat ColourChain::prepared_format() const
{
    const double faintest = gst_video_transfer_function_encode(output_.colorimetry.transfer, 1.0 / UINT16_MAX);
    if (!weights_by_alpha_ && std::ldexp(faintest, output_.format.depth()) < 0.1)
        return rgb16_format(output_.format.has_alpha());
    return float_format(weights_by_alpha_ || output_.format.has_alpha());
}

void ColourChain::decode(Builder &builder) const
{
    builder.add(matrices_.decode);
    if (!converts_signal(input_, output_, options_))
        return;
    // A curve is for the colour itself, and would bend its product with alpha.
    if (options_.is_premultiplied)
        builder.add(AlphaWeightOperation{.divides = true});
    if (is_hdr(output_.colorimetry.transfer))
        add_to_hdr(builder);
    else
        builder.add(ToneOperation{ToneMap(input_, output_)});
    if (options_.is_premultiplied)
        builder.add(AlphaWeightOperation{.divides = false});
}

// The steps of ToHdr::apply().
void ColourChain::add_to_hdr(Builder &builder) const
{
    const ToHdr conversion(input_.colorimetry, output_.colorimetry);
    builder.add(CurveOperation{conversion.from, CurveOperation::Way::ToDisplay});
    builder.add(conversion.between_displays);
    builder.add(CurveOperation{conversion.to, CurveOperation::Way::FromDisplay});
}

void ColourChain::grade(Builder &builder) const
{
    if (const auto &lut = options_.lut; lut && lut->curves)
        builder.add(LutOperation{lut, *lut->curves, false});
    if (const auto &lut = options_.lut; lut && lut->cube)
        builder.add(LutOperation{lut, *lut->cube, true});
    builder.add(matrices_.balance);
}

void ColourChain::add_all(Step &step) const
{
    Builder builder(step);
    decode(builder);
    builder.add(matrices_.primaries);
    grade(builder);
    builder.add(to_written(output_.format).after(matrices_.encode));
    // A lone matrix may leave components unread, or change no code at all. Both allow a cheaper kernel.
    if (step.operations.size() > 1)
        return;
    std::get<MatrixOperation>(step.operations.front()).mixing = mixing_of(
        matrices_.encode.after(matrices_.primaries.after(matrices_.decode)), input_.format.model, output_.format.model);
    ColourMatrix matrix = matrices_.combined();
    if (!input_.format.has_alpha()) {
        matrix.alpha_factor = 1;
        matrix.alpha_offset = 0;
    }
    step.keeps_codes = matrix.is_identity(output_.format);
}

void ColourChain::add_before_resampling(Step &step) const
{
    Builder builder(step);
    decode(builder);
    if (options_.linear_light)
        builder.add(
            CurveOperation{(converts_signal(input_, output_, options_) ? output_ : input_).colorimetry.transfer});
    if (weights_by_alpha_)
        builder.add(AlphaWeightOperation{.divides = false});
}

void ColourChain::add_after_resampling(Step &step, bool is_last) const
{
    Builder builder(step);
    // A weighted picture has floats, so the division needs no scaling before it.
    if (weights_by_alpha_)
        builder.add(AlphaWeightOperation{.divides = true});
    builder.add(matrices_.primaries.after(to_written(step.sampled.format)));
    if (options_.linear_light)
        builder.add(CurveOperation{output_.colorimetry.transfer, CurveOperation::Way::Encode});
    grade(builder);
    if (is_last)
        builder.add(to_written(output_.format).after(matrices_.encode));
}

void ColourChain::add_encoding(Step &step) const
{
    Builder(step).add(to_written(output_.format).after(matrices_.encode.after(to_written(step.sampled.format))));
}

} // namespace gstcl
