// SPDX-License-Identifier: LGPL-2.1-or-later
#include "image/polynomial.hpp"
#include "kernel_sources.h"
#include "nodes/convert/stages.hpp"

#include <map>
#include <mutex>

namespace gstcl {
namespace {

void add(const PassBuilder &builder, const MatrixOperation &operation)
{
    KernelSpec &spec = builder.spec;
    const ColourMatrix &matrix = operation.matrix;
    using enum MatrixOperation::Mixing;
    spec.define("MIXES", operation.mixing == ChromaIntoAll || operation.mixing == All);
    spec.define("MIXES_CHROMA", operation.mixing == WithinChroma);
    spec.define("KEEPS_ALPHA", operation.keeps_alpha);
    spec.value("row_x", to_floats(matrix.rows[0]));
    spec.value("row_y", to_floats(matrix.rows[1]));
    spec.value("row_z", to_floats(matrix.rows[2]));
    spec.value("alpha", Float2{static_cast<float>(matrix.alpha_factor), static_cast<float>(matrix.alpha_offset)});
    spec.include(kernels::colour_matrix);
}

// A zoom plans its kernels anew for each frame, and a curve takes longer to compute than all the rest.
const std::vector<float> &table_of(const CurveOperation &curve)
{
    // Never destroyed: streaming threads may still run while the process exits.
    static auto *const known =
        new std::map<std::pair<GstVideoTransferFunction, CurveOperation::Way>, std::vector<float>>;
    static std::mutex mutex;
    const std::lock_guard lock(mutex);
    std::vector<float> &table = (*known)[{curve.transfer, curve.way}];
    if (table.empty())
        table = tabulate_curve([&curve](double value) { return curve.apply(value); });
    return table;
}

void add(const PassBuilder &builder, const CurveOperation &curve)
{
    builder.spec.define("CURVE_STEPS", curve_steps);
    builder.spec.value("curve_at", builder.tables.add(table_of(curve)));
    const bool has_gamma = curve.system_gamma() != 1;
    builder.spec.define("GAMMA_BEFORE", has_gamma && curve.encodes());
    builder.spec.define("GAMMA_AFTER", has_gamma && !curve.encodes());
    builder.spec.value("gain_exponent", static_cast<float>(curve.system_gamma() - 1));
    builder.spec.include(kernels::colour_curve);
}

void add(const PassBuilder &builder, const ToneOperation &operation)
{
    KernelSpec &spec = builder.spec;
    const ToneMap &map = operation.map;
    const DisplayCurve &display = map.display;
    spec.define("IS_HLG", map.is_hlg);
    spec.define("REFERENCE_WHITE", static_cast<int>(ToneMap::reference_white));
    spec.value("to_red", to_floats(map.primaries.rows[0]));
    spec.value("to_green", to_floats(map.primaries.rows[1]));
    spec.value("to_blue", to_floats(map.primaries.rows[2]));
    spec.value("luminances", to_floats(map.luminances));
    spec.value("limits", to_floats(Colour{map.knee, display.lift, display.toe, display.slope}));

    // As functions of a fourth root of light, both curves are so smooth that these fits are good for 16 bits.
    const Polynomial shoulder = fit_polynomial([&](double root) { return map.compress(std::pow(root, -4)); },
                                               std::pow(map.peak, -0.25), std::pow(map.knee, -0.25), 12);
    const Polynomial signal =
        fit_polynomial([&](double root) { return display.signal_of(std::pow(root, 4) - display.lift); },
                       std::pow(display.toe + display.lift, 0.25), std::pow(1 + display.lift, 0.25), 8);
    spec.value("variables", to_floats(Colour{shoulder.scale, shoulder.shift, signal.scale, signal.shift}));
    spec.value("shoulder_low", to_floats(shoulder.factors.data()));
    spec.value("shoulder_middle", to_floats(shoulder.factors.data() + 4));
    spec.value("shoulder_high", to_floats(shoulder.factors.data() + 8));
    spec.value("signal_low", to_floats(signal.factors.data()));
    spec.value("signal_high", to_floats(signal.factors.data() + 4));
    spec.include(kernels::colour_tone_map);
}

void add(const PassBuilder &builder, const LutOperation &operation)
{
    KernelSpec &spec = builder.spec;
    const Lut::Table &table = operation.table;
    Colour start = {};
    Colour scale = {};
    for (int c = 0; c < 3; c++) {
        start[c] = table.low[c];
        scale[c] = 1 / (table.high[c] - table.low[c]);
    }
    spec.value("domain_start", to_floats(start));
    spec.value("domain_scale", to_floats(scale));
    spec.memory("global const float4 *", "lut", Resource::holding<float>({operation.lut, &operation.lut->entries}));
    spec.value("side", table.size);
    spec.value("first_entry", table.first_entry);
    spec.include(operation.is_cube ? kernels::colour_lut_cube : kernels::colour_lut_curves);
}

void add(const PassBuilder &builder, const AlphaWeightOperation &operation)
{
    builder.spec.define("DIVIDES", operation.divides);
    builder.spec.value("least_alpha", static_cast<float>(AlphaWeightOperation::least_alpha));
    builder.spec.include(kernels::colour_alpha_weight);
}

} // namespace

void add_operations(const PassBuilder &builder)
{
    for (const Operation &operation : builder.step().operations) {
        builder.spec.begin_operation();
        std::visit([&](const auto &kind) { add(builder, kind); }, operation);
        builder.spec.end_operation();
    }
}

} // namespace gstcl
