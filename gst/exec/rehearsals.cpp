// SPDX-License-Identifier: LGPL-2.1-or-later
#include "exec/rehearsals.hpp"

#include "nodes/warp/warps.hpp"

#include <algorithm>

namespace gstcl {
namespace {

// Odd, and wide enough for whole runs of pixels, so that both the inside and the edges are used.
constexpr Size single_size = {53, 11};
// The slots of a batch lie end to end. With 16 rows, their size is a multiple of every alignment that a kernel uses.
constexpr Size slot_size = {53, 16};
constexpr Size larger_source = {77, 19};
constexpr Rect scaled_region = {3, 2, 73, 16};
constexpr Rect scaled_picture = {2, 0, 51, 9};

// Between two Y'CbCr formats, the kernel depends on whether their matrices differ. So both cases are rehearsed.
std::vector<GstVideoColorimetry> colorimetries_for(const Scene &scene)
{
    const GstVideoColorimetry &to = scene.target.colorimetry;
    GstVideoColorimetry other = scene.source.colorimetry;
    if (scene.source.format.model != ColourModel::Yuv || scene.target.format.model != ColourModel::Yuv)
        return {other};
    if (other.matrix == to.matrix)
        other.matrix =
            to.matrix == GST_VIDEO_COLOR_MATRIX_BT709 ? GST_VIDEO_COLOR_MATRIX_BT601 : GST_VIDEO_COLOR_MATRIX_BT709;
    // The transfer function stays, since it decides nothing but whether there is anything to do.
    return {{to.range, to.matrix, other.transfer, to.primaries}, other};
}

// The user's LUT may be so steep that it turns rounding errors into large differences, and fails the examination. This
// one needs the same kernel, and is gentle.
std::shared_ptr<const Lut> rehearsed_lut(const Lut &real)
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

// Bayer input takes other steps once it has a color-matrix. Each scene is rehearsed with and without one, in the same
// order whatever the real matrix is, so that the program's text stays the same.
void add_sensor_matrices(std::vector<Scene> &rehearsals)
{
    std::vector<Scene> corrected = rehearsals;
    for (Scene &scene : rehearsals)
        scene.options.raw.matrix = {};
    for (Scene &scene : corrected)
        scene.options.raw.matrix = {{{{1.5, -0.375, -0.125, 0}, {-0.25, 1.5, -0.25, 0}, {0, -0.5, 1.5, 0}}}};
    std::ranges::move(corrected, std::back_inserter(rehearsals));
}

// An unscaled crop that begins inside a block of the mosaic is developed in one step and converted in another.
void add_odd_crop(std::vector<Scene> &rehearsals)
{
    const auto unscaled =
        std::ranges::find_if(rehearsals, [](const Scene &one) { return !one.placements[0].scales(); });
    if (unscaled == rehearsals.end())
        return;
    Scene cropped = *unscaled;
    cropped.source.size.height++;
    cropped.placements[0].region.y++;
    rehearsals.push_back(std::move(cropped));
}

} // namespace

std::vector<Scene> rehearsals_of(const Scene &scene)
{
    const Orientation turn = {.transposed = scene.placements.front().orientation.transposed};
    const Size target_size = scene.options.batch ? slot_size : single_size;
    std::vector<Scene> rehearsals;
    for (const GstVideoColorimetry &colorimetry : colorimetries_for(scene)) {
        Scene small = scene;
        small.interlaced = false;
        small.masks.clear();
        small.source.colorimetry = colorimetry;
        small.target.size = target_size;
        small.options.colour.balance = {};
        if (const auto &lut = scene.options.colour.lut)
            small.options.colour.lut = rehearsed_lut(*lut);
        if (const Warp *warp = warp_among(scene.placements)) {
            small.source.size = larger_source;
            small.placements = {rehearsed_warp(warp->correction, larger_source, scaled_picture, turn)};
            rehearsals.push_back(small);
            // A rotation may pass through 0, and the next frame's regions may have no angles, so such a warp needs the
            // plain kernels too. A lens or a map never does.
            if (warp->correction.is_set())
                continue;
        }
        small.source.size = oriented(target_size, turn);
        small.placements = {{whole(small.source.size), whole(target_size), turn}};
        rehearsals.push_back(small);
        // With a balance, codes can no longer just be moved.
        small.options.colour.balance = {.contrast = 0.9, .hue = 0.1};
        rehearsals.push_back(small);

        small.source.size = larger_source;
        small.placements = {{scaled_region, scaled_picture, turn}};
        rehearsals.push_back(std::move(small));
    }
    if (scene.source.format.bayer) {
        add_sensor_matrices(rehearsals);
        add_odd_crop(rehearsals);
    }
    return rehearsals;
}

} // namespace gstcl
