// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/paint/layers.hpp"

#include "image/warp.hpp"

#include <algorithm>
#include <utility>

namespace gstcl {
namespace {

bool has_own_alpha(const Scene &scene)
{
    const ColourOptions &colour = scene.options.colour;
    if (scene.source.format.has_alpha() && colour.alpha_mode != GST_VIDEO_ALPHA_MODE_SET)
        return true;
    return colour.alpha_value < 1;
}

// With 16 bits a sample, rounding the patch adds nothing to the error of the blend.
Picture patch_with_alpha(const Scene &scene)
{
    Picture patch = scene.target;
    const ColourModel model = scene.target.format.model;
    patch.format = *video_format(model == ColourModel::Rgb ? GST_VIDEO_FORMAT_ARGB64 : GST_VIDEO_FORMAT_AYUV64);
    // A gray frame takes the luma that the source already has.
    if (model == ColourModel::Gray && scene.source.format.model == ColourModel::Yuv)
        patch.colorimetry.matrix = scene.source.colorimetry.matrix;
    return patch;
}

void multiply_alpha(ColourOptions &colour, double factor)
{
    if (factor < 1 && colour.alpha_mode == GST_VIDEO_ALPHA_MODE_COPY)
        colour.alpha_mode = GST_VIDEO_ALPHA_MODE_MULT;
    colour.alpha_value *= factor;
}

// Cuts the rectangle out of each part. A part that it meets falls into as many as four pieces.
std::vector<Rect> without(const std::vector<Rect> &parts, const Rect &rect)
{
    std::vector<Rect> rest;
    for (const Rect &part : parts) {
        const Rect cut = intersect(rect, part);
        if (cut.empty()) {
            rest.push_back(part);
            continue;
        }
        const int right = cut.x + cut.width;
        const int bottom = cut.y + cut.height;
        for (const Rect &piece :
             {Rect{part.x, part.y, part.width, cut.y - part.y}, Rect{part.x, cut.y, cut.x - part.x, cut.height},
              Rect{right, cut.y, part.x + part.width - right, cut.height},
              Rect{part.x, bottom, part.width, part.y + part.height - bottom}})
            if (!piece.empty())
                rest.push_back(piece);
    }
    return rest;
}

} // namespace

bool Layer::hides_what_is_below() const
{
    return blend == Blend::Source || (opacity == 1 && !has_own_alpha(scene));
}

LayerPlan plan_layer(const Layer &layer)
{
    Scene scene = layer.scene;
    // A frame with alpha holds colours that are not premultiplied, and only the blend can undo the multiplication.
    const bool divides = layer.premultiplied && scene.target.format.has_alpha();
    const bool needs_alpha = has_own_alpha(scene) && (layer.blend != Blend::Source || divides);
    LayerPlan plan = {.area = in_whole_cells(layer.picture(), scene.target, scene.interlaced),
                      .opacity = layer.opacity};
    if (needs_alpha) {
        plan.way = LayerPlan::Way::PatchWithAlpha;
        plan.premultiplied = layer.premultiplied;
        scene.options.colour.is_premultiplied = layer.premultiplied && scene.source.format.has_alpha();
        scene.target = patch_with_alpha(scene);
        plan.area = in_whole_cells(layer.picture(), scene.target, scene.interlaced);
    } else if (layer.hides_what_is_below()) {
        plan.way = plan.area == layer.picture() ? LayerPlan::Way::Straight : LayerPlan::Way::Patch;
        multiply_alpha(scene.options.colour, std::exchange(plan.opacity, 1));
    } else {
        plan.way = LayerPlan::Way::Patch;
        // The blend rounds again, so dither in the patch would only add noise.
        scene.options.dither = false;
    }
    scene.target.size = plan.area.size();
    scene.placements.front().picture.x -= plan.area.x;
    scene.placements.front().picture.y -= plan.area.y;
    if (auto &warp = scene.placements.front().warp)
        warp = std::make_shared<const Warp>(warp->after(shift_by(plan.area.x, plan.area.y)));
    plan.scene = std::make_shared<const Scene>(std::move(scene));
    return plan;
}

Visibility visibility_of(const std::vector<const Layer *> &layers, Size frame)
{
    Visibility visibility = {std::vector<bool>(layers.size()), {whole(frame)}};
    for (size_t i = layers.size(); i-- > 0;) {
        const Rect &picture = layers[i]->picture();
        visibility.shown[i] = std::ranges::any_of(
            visibility.background, [&picture](const Rect &open) { return !intersect(picture, open).empty(); });
        if (layers[i]->hides_what_is_below())
            visibility.background = without(visibility.background, picture);
    }
    return visibility;
}

} // namespace gstcl
