// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/paint/paint.hpp"

#include "kernel_sources.h"

#include <algorithm>

namespace gstcl {
namespace {

Launch canvas_launch(const Canvas &canvas)
{
    const PixelFormat &format = canvas.picture->format;
    Launch launch;
    KernelSpec &spec = launch.spec;
    Int4 offsets = {}, strides = {};
    for (int p = 0; p < format.planes; p++) {
        spec.memory("global uchar *", target_buffer_names[p], canvas.planes[p].buffer);
        offsets[p] = canvas.planes[p].offset;
        strides[p] = canvas.planes[p].stride;
    }
    spec.value("dst_offset", offsets);
    spec.value("dst_stride", strides);
    spec.value("dst_size", Int2{canvas.picture->size.width, canvas.picture->size.height});
    spec.value("slot_bytes", 0);
    spec.describe("DST_", format);
    spec.define("DST_BUFFERS", format.planes);
    spec.define("SRC_BUFFERS", 1);
    spec.define("BATCH", false);
    spec.define("FOR_LATER_PASS", false);
    spec.define("FORCES_INLINING", canvas.on_cpu);
    spec.define("HOLDS_FLOATS", format.sample_type == SampleType::Float32 || format.sample_type == SampleType::Float16);
    spec.define("IS_SIGNED", format.sample_type == SampleType::Int8);
    spec.include(kernels::common);
    spec.include(kernels::write_bytes);
    spec.include(kernels::paint_canvas);
    return launch;
}

// The cells that the rectangle touches.
Rect cells_of(const Rect &rect, const PixelFormat &format)
{
    const auto [left, top, right, bottom] = rect.corners();
    const int x = left >> format.x_shift();
    const int y = top >> format.y_shift();
    return {x, y, (right >> format.x_shift()) - x + 1, (bottom >> format.y_shift()) - y + 1};
}

std::array<size_t, 3> items_of(int across, int down, int deep = 1)
{
    return {static_cast<size_t>(across), static_cast<size_t>(down), static_cast<size_t>(deep)};
}

void add_patch(KernelSpec &spec, const Picture &frame, const LayerPlan &plan, const DevicePlanes &planes)
{
    const bool has_alpha = plan.way == LayerPlan::Way::PatchWithAlpha;
    spec.define("PATCH_HAS_ALPHA", has_alpha);
    spec.memory("global const uchar *", "src0", planes[0].buffer);
    spec.value("src_offset", Int4{planes[0].offset, planes[1].offset, planes[2].offset, planes[3].offset});
    spec.value("src_stride", Int4{planes[0].stride, planes[1].stride, planes[2].stride, planes[3].stride});
    spec.value("origin", Int2{plan.area.x, plan.area.y});
    Colour scale = {0, 0, 0, 1.0 / UINT16_MAX};
    Colour bias = {};
    if (has_alpha && plan.scene) {
        // The patch and the frame differ only in depth, so each component just needs a factor and an offset.
        const ColourMatrix matrix = colour_matrices(plan.scene->target, frame, {}).combined();
        for (int c = 0; c < 3; c++) {
            scale[c] = matrix.rows[c][c];
            bias[c] = matrix.rows[c][3];
        }
    }
    spec.value("patch_scale", to_floats(scale));
    spec.value("patch_bias", to_floats(bias));
}

Launch draft_blend(const Canvas &canvas, const Rect &picture, Blend blend, const LayerPlan &plan,
                   const DevicePlanes &patch)
{
    Launch launch = canvas_launch(canvas);
    KernelSpec &spec = launch.spec;
    add_patch(spec, *canvas.picture, plan, patch);
    spec.value("corners", picture.corners());
    spec.value("opacity", static_cast<float>(plan.opacity));
    spec.value("black", to_floats(code_values(0, *canvas.picture)));
    spec.value("premultiplied", plan.premultiplied ? 1 : 0);
    spec.value("replaces", blend == Blend::Source ? 1 : 0);
    spec.value("adds", blend == Blend::Add ? 1 : 0);
    spec.include(kernels::paint_blend);
    const Rect cells = cells_of(picture, canvas.picture->format);
    launch.items = items_of(cells.width, cells.height);
    return launch;
}

} // namespace

Canvas Canvas::from(int x, int y) const
{
    Canvas moved = *this;
    for (int p = 0; p < picture->format.planes; p++) {
        const Component &coarsest = picture->format.coarsest_in(p);
        moved.planes[p].offset +=
            (y >> coarsest.y_shift) * planes[p].stride + (x >> coarsest.x_shift) * coarsest.group_bits / 8;
    }
    return moved;
}

Canvas Canvas::slot(int index) const
{
    Canvas moved = *this;
    for (int p = 0; index > 0 && p < picture->format.planes; p++)
        moved.planes[p].offset += index * static_cast<int>(packed_layout(picture->format, picture->size).bytes);
    return moved;
}

Colour paint_colour(uint32_t argb, const Picture &picture, const std::optional<Normalisation> &tensor)
{
    Colour colour = code_values(argb, picture);
    const SampleType type = picture.format.sample_type;
    for (int c = 0; tensor && c < 3; c++) {
        colour[c] = (colour[c] - tensor->mean[c]) / tensor->deviation[c];
        if (type == SampleType::Uint8 || type == SampleType::Int8)
            colour[c] = colour[c] / tensor->quant_scale + tensor->zero_point + (type == SampleType::Int8 ? 128 : 0);
    }
    return colour;
}

Launch fill_launch(const Canvas &canvas, const Fill &fill)
{
    const bool is_hollow = fill.thickness > 0 && std::min(fill.rect.width, fill.rect.height) > 2 * fill.thickness;
    Launch launch = canvas_launch(canvas);
    launch.spec.value("corners", fill.rect.corners());
    launch.spec.value("thickness", is_hollow ? fill.thickness : 0);
    launch.spec.value("colour", to_floats(fill.colour));
    launch.spec.value("other_colour", to_floats(fill.other_colour.value_or(fill.colour)));
    launch.spec.include(kernels::paint_fill);
    const Rect cells = cells_of(fill.rect, canvas.picture->format);
    launch.items = is_hollow ? items_of(std::max(cells.width, cells.height), fill.thickness, 4)
                             : items_of(cells.width, cells.height);
    return launch;
}

Launch blend_launch(const Canvas &canvas, const Layer &layer, const LayerPlan &plan, const DevicePlanes &patch)
{
    return draft_blend(canvas, layer.picture(), layer.blend, plan, patch);
}

std::array<Launch, 2> pixelate_launches(const Canvas &canvas, const Cover &cover, cl_mem sums)
{
    const Rect cells = cells_of(cover.rect, canvas.picture->format);
    const Int2 blocks = {std::min(cover.blocks.width, cells.width), std::min(cover.blocks.height, cells.height)};
    const auto launch_that = [&](bool paints) {
        Launch launch = canvas_launch(canvas);
        launch.spec.memory("global float4 *", "sums", sums);
        launch.spec.value("cells", Int4{cells.x, cells.y, cells.width, cells.height});
        launch.spec.value("blocks", blocks);
        launch.spec.value("paints", paints ? 1 : 0);
        launch.spec.include(kernels::paint_pixelate);
        launch.items = items_of(cells.height, blocks[0]);
        return launch;
    };
    return {launch_that(false), launch_that(true)};
}

size_t pixelation_bytes(const Picture &picture)
{
    return sizeof(Float4) * most_mask_blocks * picture.size.height;
}

std::vector<Launch> paint_rehearsals(const Canvas &canvas)
{
    std::vector<Launch> launches = {fill_launch(canvas, {}), pixelate_launches(canvas, {}, nullptr).front()};
    if (canvas.picture->format.sample_type == SampleType::Video)
        for (const LayerPlan::Way way : {LayerPlan::Way::Patch, LayerPlan::Way::PatchWithAlpha})
            launches.push_back(draft_blend(canvas, {}, Blend::Over, {.way = way}, {}));
    return launches;
}

} // namespace gstcl
