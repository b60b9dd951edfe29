// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/convert/conversion_test.hpp"

#include "nodes/convert/colour_chain.hpp"
#include "nodes/convert/conversion.hpp"
#include "plan/test_frame.hpp"
#include "support/text.hpp"

#include <cmath>

namespace gstcl {
namespace {

// The user's LUT may be so steep that it turns rounding errors into large differences. This one needs the same kernel,
// and is gentle.
std::shared_ptr<const Lut> gentle_lut(const Lut &real)
{
    constexpr int size = 3;
    Lut lut;
    if (real.curves)
        lut.curves = {size, 0};
    if (real.cube)
        lut.cube = {size, size};
    for (int i = 0; i < (size + size * size * size) * Lut::floats_per_entry; i++)
        lut.entries.push_back(0.25f + static_cast<float>(i * 7 % 11) / 20);
    return std::make_shared<const Lut>(std::move(lut));
}

// The same kernels, with values under which a fault shows and the right result is easy to tell.
Scene testable(Scene scene)
{
    Options &options = scene.options;
    if (options.colour.lut)
        options.colour.lut = gentle_lut(*options.colour.lut);
    options.raw = {.white_balance = options.raw.white_balance,
                   .demosaic = options.raw.demosaic,
                   .matrix = options.raw.matrix,
                   .transfer = options.raw.transfer};
    if (options.tensor)
        options.tensor = {.quant_scale = 1.0 / UINT8_MAX,
                          .zero_point = scene.target.format.sample_type == SampleType::Int8 ? INT8_MIN : 0};
    if (Placement &first = scene.placements.front(); first.picture.empty())
        first = {whole(scene.source.size), whole(scene.target.size), first.orientation};
    return scene;
}

Tolerance tolerance_of(const Conversion &conversion)
{
    // Each of two kernels may be almost a level off, and they work in single precision.
    Tolerance tolerance = {2, 0.25 / UINT8_MAX};
    for (const Step *step : conversion.steps()) {
        if (const auto *dither = std::get_if<DitheringWriter>(&step->writer))
            tolerance.codes += dither->step;
        // The texture unit's weights have 8 bits, and curves magnify errors.
        if (conversion.traits().image_views || !step->has_only_matrices())
            tolerance.range = 4.0 / UINT8_MAX;
        // These kernels make choices that a rounding error can tip: the nearest pixel, the border, an edge's direction.
        if (step->is_warped() || !step->has_only_matrices() || !std::holds_alternative<StoredReader>(step->reader))
            tolerance.strays = 0.02;
    }
    return tolerance;
}

// What the steps make of a flat picture.
Levels flat_result(const Conversion &conversion, Levels levels)
{
    for (const Step *step : conversion.steps()) {
        const PixelFormat &format = step->sampled.format;
        for (size_t c = 0; format.sample_type == SampleType::Video && c < format.components.size(); c++)
            levels[c] *= std::exp2(format.components[c].depth) - 1;
        levels = step->operate(levels);
        for (size_t c = 0; !std::holds_alternative<FloatWriter>(step->writer) && c < levels.size(); c++)
            levels[c] = std::clamp(levels[c], 0.0, 1.0);
    }
    return levels;
}

// One drawing of a scene, on frames of its own.
struct TestDrawing {
    TestDrawing(const Scene &scene, const DeviceTraits &traits, const Planes &source, const Planes &target,
                const std::shared_ptr<const BlockGrids> &blocks = nullptr)
        : conversion(scene, traits, lasting, blocks), input(scene.source, source, 1),
          output(scene.target, target, 2, static_cast<int>(scene.placements.size()))
    {
    }

    Nodes nodes() const { return conversion.nodes(input.planes(), output.planes()); }

    LastingResources lasting;
    Conversion conversion;
    TestFrame input;
    TestFrame output;
};

SelfTest flat_test(const Scene &scene, const std::shared_ptr<TestDrawing> &drawing)
{
    const Levels colour = flat_result(drawing->conversion, drawing->input.flatten());
    const Levels border = to_written(scene.target.format).apply(code_values(scene.options.border_argb, scene.target));
    return {drawing->nodes(), drawing->output.buffer(), [=](const Bytes &result, const RunNodes &) {
                // Where the picture ends, a sample may be any mix of its colour and the border's.
                const auto expected = [&](int c, int x, int y, double found) {
                    const int height = scene.target.size.height;
                    const Placement &placement = scene.placements[y / height];
                    constexpr int margin = 8;
                    const Rect around = {x - margin, y % height - margin, 2 * margin, 2 * margin};
                    const Rect within = intersect(around, whole(scene.target.size));
                    const bool is_inside = intersect(within, placement.picture) == within;
                    if (is_inside && !placement.warp)
                        return colour[c];
                    if (is_inside)
                        return std::abs(found - colour[c]) < std::abs(found - border[c]) ? colour[c] : border[c];
                    return std::clamp(found, std::min(colour[c], border[c]), std::max(colour[c], border[c]));
                };
                return drawing->output.compare(result, expected, tolerance_of(drawing->conversion));
            }};
}

SelfTest test_of(const Scene &scene, const DeviceTraits &traits, const Planes &source, const Planes &target,
                 const std::shared_ptr<const BlockGrids> &blocks = nullptr)
{
    const auto tested = std::make_shared<TestDrawing>(scene, traits, source, target, blocks);
    if (!tested->conversion.is_fast())
        return flat_test(scene, tested);
    return {tested->nodes(), tested->output.buffer(), [=](const Bytes &result, const RunNodes &run) {
                const TestDrawing portable(scene, traits.portable(), source, target);
                std::string fault = tested->output.compare(result, run(portable.nodes(), portable.output.buffer()),
                                                           tolerance_of(tested->conversion));
                // The two kinds share their operations, and would agree on a fault in one of those.
                if (fault.empty()) {
                    const SelfTest flat = test_of(scene, traits.portable(), source, target);
                    fault = flat.judge(run(flat.nodes, flat.result), run);
                }
                return fault.empty() ? fault : concat(fault, " in ", tested->conversion.to_string());
            }};
}

} // namespace

std::function<SelfTest()> conversion_test(std::shared_ptr<const Scene> scene, const DeviceTraits &traits,
                                          const Planes &source, const Planes &target,
                                          std::shared_ptr<const BlockGrids> blocks)
{
    return [=, scene = std::move(scene), blocks = std::move(blocks)] {
        return test_of(testable(*scene), traits, source, target, blocks);
    };
}

} // namespace gstcl
