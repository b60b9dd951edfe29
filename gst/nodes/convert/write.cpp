// SPDX-License-Identifier: LGPL-2.1-or-later
#include "kernel_sources.h"
#include "nodes/convert/stages.hpp"

#include <bit>

namespace gstcl {
namespace {

void add(const PassBuilder &builder, const RoundingWriter &)
{
    const Step &step = builder.step();
    const auto is_byte = [](const Component &c) { return c.depth == 8 && c.bits[0] % 8 == 0; };
    // A matrix cannot make a value that is too large for an int, but a LUT can.
    const bool fits_int = !step.lut();
    const bool packs_cells = builder.pass.is_fast() && !builder.pass.is_in_blocks();
    builder.spec.define("HAS_PLAIN_BYTES", builder.kind == KernelKind::Cpu && packs_cells && fits_int &&
                                               std::ranges::all_of(step.target.format.components, is_byte));
    builder.spec.include(kernels::write_rounded);
}

void add(const PassBuilder &builder, const DitheringWriter &writer)
{
    builder.spec.value("dither_shift", std::countr_zero(static_cast<unsigned>(writer.step)));
    builder.spec.value("dither_scale", 1.0f / static_cast<float>(writer.step));
    builder.spec.include(kernels::write_dithered);
}

void add(const PassBuilder &builder, const TensorWriter &writer)
{
    const Normalisation &normalisation = writer.normalisation;
    const SampleType type = builder.step().target.format.sample_type;
    const bool integer = type == SampleType::Uint8 || type == SampleType::Int8;
    // The kernel truncates to 0..255, and flips the top bit for int8.
    const double zero = integer ? normalisation.zero_point + (type == SampleType::Int8 ? 128.5 : 0.5) : 0;
    Colour scale = {};
    Colour bias = {};
    for (int c = 0; c < 3; c++) {
        scale[c] = 1 / (normalisation.deviation[c] * (integer ? normalisation.quant_scale : 1));
        bias[c] = zero - normalisation.mean[c] * scale[c];
    }
    builder.spec.define("IS_SIGNED", type == SampleType::Int8);
    builder.spec.value("tensor_scale", to_floats(scale));
    builder.spec.value("tensor_bias", to_floats(bias));
    builder.spec.include(kernels::write_tensor);
}

void add(const PassBuilder &builder, const FloatWriter &)
{
    builder.spec.include(kernels::write_floats);
}

} // namespace

void add_encoding(const PassBuilder &builder)
{
    builder.spec.describe("DST_", builder.step().target.format);
    std::visit([&](const auto &writer) { add(builder, writer); }, builder.step().writer);
}

void add_writer(const PassBuilder &builder)
{
    KernelSpec &spec = builder.spec;
    const Step &step = builder.step();
    spec.define("BATCH", step.batch);
    spec.define("FOR_LATER_PASS", std::holds_alternative<FloatWriter>(step.writer));
    add_encoding(builder);
}

} // namespace gstcl
