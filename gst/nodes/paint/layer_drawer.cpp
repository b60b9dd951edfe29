// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/paint/layer_drawer.hpp"

#include "kernel_sources.h"
#include "nodes/convert/blocks/block_planner.hpp"
#include "nodes/convert/colour_chain.hpp"

namespace gstcl {
namespace {

// See IN_PAIRS in kernels/paint/blend.cl. A small layer is not worth a second kernel.
bool blends_in_pairs(const Canvas &canvas, const Rect &picture)
{
    const PixelFormat &format = canvas.picture->format;
    const Plane &luma = canvas.planes.front();
    return format.x_shift() == 1 && format.components.front().group_bits == 8 && !format.has_alpha() &&
           (luma.offset | luma.stride | picture.x | picture.y | picture.width | picture.height) % 2 == 0 &&
           is_worth_blocks(picture.size());
}

Node blend_node(const Canvas &canvas, const Layer &layer, const LayerPlan &plan, const Planes &patch, bool on_cpu,
                bool in_pairs)
{
    const bool has_alpha = plan.way == LayerPlan::Way::PatchWithAlpha;
    Colour scale = {0, 0, 0, 1.0 / UINT16_MAX};
    Colour bias = {};
    if (has_alpha) {
        // The patch and the frame differ only in depth, so each component just needs a factor and an offset.
        const ColourMatrix matrix = colour_matrices(plan.scene->target, *canvas.picture, {}).combined();
        for (int c = 0; c < 3; c++) {
            scale[c] = matrix.rows[c][c];
            bias[c] = matrix.rows[c][3];
        }
    }
    KernelSpec spec = canvas.spec(on_cpu, &patch);
    spec.define("PATCH_HAS_ALPHA", has_alpha);
    spec.define("IN_PAIRS", in_pairs);
    spec.value("origin", Int2{plan.area.x, plan.area.y});
    spec.value("patch_scale", to_floats(scale));
    spec.value("patch_bias", to_floats(bias));
    spec.value("corners", layer.picture().corners());
    spec.value("opacity", static_cast<float>(plan.opacity));
    spec.value("black", to_floats(code_values(0, *canvas.picture)));
    spec.value("premultiplied", plan.premultiplied ? 1 : 0);
    spec.value("replaces", layer.blend == Blend::Source ? 1 : 0);
    spec.value("adds", layer.blend == Blend::Add ? 1 : 0);
    spec.include(kernels::paint_blend);
    const Rect cells = canvas.cells_of(layer.picture());
    return {std::move(spec), items_of(cells.width, cells.height)};
}

// Blends a flat patch onto the flat canvas.
template <bool has_alpha, bool in_pairs>
SelfTest blend_test(const std::shared_ptr<const TestCanvas> &test, bool on_cpu)
{
    static constexpr Rect rect = {4, 4, 24, 12};
    const Picture &picture = test->frame.picture();
    Layer layer = {.scene = {picture, picture, {{whole(picture.size), rect}}}, .opacity = 0.75};
    // Of the source, the plan of a layer asks only whether it has alpha.
    layer.scene.source.format = *video_format(has_alpha ? GST_VIDEO_FORMAT_RGBA : GST_VIDEO_FORMAT_RGBx);
    const LayerPlan plan = plan_layer(layer);
    const Picture &patch_picture = plan.scene->target;
    TestFrame patch(patch_picture, Planes::scratch(patch_picture), 2);
    Levels over = patch.flatten({0.25, 0.7, 0.3, 0.6});
    const double alpha = layer.opacity * (patch_picture.format.has_alpha() ? over[3] : 1);
    if (has_alpha) {
        for (double &level : over)
            level *= UINT16_MAX;
        over = to_written(picture.format).apply(colour_matrices(patch_picture, picture, {}).combined().apply(over));
    }
    const double kept = (picture.format.has_alpha() ? test->background[3] : 1) * (1 - alpha);
    Levels levels = {0, 0, 0, alpha + kept};
    for (int c = 0; c < 3; c++)
        levels[c] = (over[c] * alpha + test->background[c] * kept) / (alpha + kept);
    return {{blend_node(test->canvas, layer, plan, patch.planes(), on_cpu, in_pairs)},
            test->frame.buffer(),
            [test, levels](const Bytes &result, const RunNodes &) { return test->check(result, rect, levels); }};
}

} // namespace

void LayerDrawer::add(Planner &planner, const Canvas &canvas, const std::shared_ptr<const Layer> &layer,
                      const Planes &source, bool unchanged, const Masking &masking)
{
    if (layer != layer_ || !unchanged)
        patch_.reset();
    if (layer != layer_) {
        plan_ = plan_layer(*layer);
        layer_ = layer;
    }
    const auto draw_into = [&](const Planes &target) {
        converter_.add(planner, plan_.scene, source, target);
        masks_.add(planner, plan_.scene, target, masking);
    };
    if (plan_.way == LayerPlan::Way::Straight)
        return draw_into(canvas.from(plan_.area.x, plan_.area.y).planes);
    const Planes patch = patch_ ? *patch_ : Planes::scratch(plan_.scene->target);
    if (!patch_) {
        draw_into(patch);
        planner.when_done([this, patch] { patch_ = patch; });
    }
    const bool on_cpu = planner.traits().is_cpu;
    const auto variant = [&](bool in_pairs, PaintingTest with_alpha, PaintingTest without) {
        return painting_variant({blend_node(canvas, *layer, plan_, patch, on_cpu, in_pairs)}, *canvas.picture,
                                plan_.way == LayerPlan::Way::PatchWithAlpha ? with_alpha : without, on_cpu);
    };
    Variants variants = {.general = [&] { return variant(false, blend_test<true, false>, blend_test<false, false>); }};
    if (planner.traits().kind != KernelKind::Portable && planner.urgency() != Urgency::InCase &&
        blends_in_pairs(canvas, layer->picture()))
        variants.specialised = [&] { return variant(true, blend_test<true, true>, blend_test<false, true>); };
    planner.add(variants);
}

} // namespace gstcl
