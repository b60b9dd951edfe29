// SPDX-License-Identifier: LGPL-2.1-or-later
// The host's side of the files in kernels/warp.
#include "kernel_sources.h"
#include "nodes/convert/stages.hpp"
#include "nodes/warp/warps.hpp"

#include <bit>
#include <cfloat>

namespace gstcl {
namespace {

// What differs between the slots of a batch. kernels/warp/places.cl explains each.
struct SlotNumbers {
    Colour to_flat_x = {};
    Colour to_flat_y = {};
    Colour to_flat_w = {};
    Colour shown = {};
};

Float4 within_floats(Colour numbers)
{
    for (double &number : numbers)
        number = std::clamp<double>(number, -FLT_MAX, FLT_MAX);
    return to_floats(numbers);
}

// The kernel works on a lens's rays, and otherwise in OpenCV's coordinates, which count samples.
Affine to_kernel_units(const Correction &correction)
{
    return correction.lens ? correction.lens->to_rays() : shift_by(-0.5, -0.5);
}

Affine to_samples(const Warp &warp)
{
    const auto &lens = warp.correction.lens;
    return shift_by(-0.5, -0.5).after(warp.to_frame).after(lens ? lens->from_rays() : shift_by(0.5, 0.5));
}

// Counting from the output's centre halves the numbers, and with them their rounding errors.
Point centre_of(const Step &step)
{
    return {std::floor(step.target.size.width / 2.0), std::floor(step.target.size.height / 2.0)};
}

SlotNumbers numbers_of(const Step &step, const Placement &placement)
{
    const Warp warp = warp_of(placement).after(shift_by(centre_of(step).x, centre_of(step).y));
    // Without a correction, the flat picture is counted as the source's samples are.
    const Affine to_units =
        warp.correction.is_set() ? to_kernel_units(warp.correction) : to_kernel_units({}).after(warp.to_frame);
    auto m = Projective::of(to_units).after(warp.to_flat).m;
    // A projective matrix may be scaled by any positive number. This keeps its numbers within a float's range, and
    // gives an affine one a divisor of 1, which the kernel then leaves out.
    const double scale = std::max(std::abs(m[6]) + std::abs(m[7]), std::abs(m[8]));
    for (double &number : m)
        number /= scale;
    const Area &area = warp.shown;
    const auto [left, top] = to_units.apply(area.x - warp_slack, area.y - warp_slack);
    const auto [right, bottom] = to_units.apply(area.x + area.width + warp_slack, area.y + area.height + warp_slack);
    return {{m[0], m[1], m[2], warp_filter_of(step, placement).most_reduction},
            {m[3], m[4], m[5], 0},
            {m[6], m[7], m[8], 0},
            {std::min(left, right), std::min(top, bottom), std::max(left, right), std::max(top, bottom)}};
}

// Most warps need not test each sample against the crop: the picture lies inside it, or the region says the same.
bool may_be_cropped(const Placement &placement)
{
    if (!placement.warp || placement.picture.empty())
        return false;
    const Warp &warp = *placement.warp;
    const auto [left, top, right, bottom] = placement.picture.corners();
    const Extents flat = warp.flat(Extents{{left + 0.5, right + 0.5}, {top + 0.5, bottom + 0.5}});
    const Area &shown = warp.shown;
    const bool is_inside = flat.x.low >= shown.x && flat.x.high <= shown.x + shown.width && flat.y.low >= shown.y &&
                           flat.y.high <= shown.y + shown.height;
    return !is_inside && (warp.correction.is_set() || warp.to_frame.apply(shown) != area_of(placement.region));
}

void add_slots(const PassBuilder &builder)
{
    const Step &step = builder.step();
    std::vector<SlotNumbers> slots;
    std::vector<Int4> regions;
    for (const Placement &placement : step.placements) {
        const bool is_spare = placement.picture.empty();
        slots.push_back(is_spare ? SlotNumbers{} : numbers_of(step, placement));
        regions.push_back(is_spare ? Int4{} : placement.region.corners());
    }
    const auto add = [&](std::string_view name, Colour SlotNumbers::*member) {
        std::vector<Int4> words;
        words.reserve(slots.size());
        for (const SlotNumbers &slot : slots)
            words.push_back(std::bit_cast<Int4>(within_floats(slot.*member)));
        builder.spec.slot_value(name, words, step.batch, builder.tables);
    };
    add("to_flat_x", &SlotNumbers::to_flat_x);
    add("to_flat_y", &SlotNumbers::to_flat_y);
    add("to_flat_w", &SlotNumbers::to_flat_w);
    add("shown", &SlotNumbers::shown);
    builder.spec.value("may_be_cropped", std::ranges::any_of(step.placements, may_be_cropped) ? 1 : 0);
    builder.spec.slot_value("region", regions, step.batch, builder.tables);
}

void add_grids(const PassBuilder &builder)
{
    const Step &step = builder.step();
    const auto from_first_pixel = [](Grid grid) { return grid.origin() - 0.5; };
    const Point centre = centre_of(step);
    builder.spec.value("first_pixel", Float2{static_cast<float>(0.5 - centre.x), static_cast<float>(0.5 - centre.y)});
    builder.spec.value("chroma_sites", to_floats(Colour{from_first_pixel(grid_of(step.target, true, false)),
                                                        from_first_pixel(grid_of(step.target, true, true)),
                                                        from_first_pixel(warp_input_grid(step, true, false)),
                                                        from_first_pixel(warp_input_grid(step, true, true))}));
    builder.spec.value("slack", static_cast<float>(warp_slack));
    builder.spec.define("SAMPLED_CHROMA", subsampled_components(step.sampled.format));
}

// Whether each pixel of the output lies on an entry of the map, and its neighbour on the next one.
bool follows_entries(const Step &step, const Warp &warp)
{
    const auto &m = warp.to_flat.m;
    const auto is_whole = [](double number) { return std::abs(number - std::round(number)) < 1e-9; };
    return !step.batch && warp.to_flat.is_affine() && m[1] == 0 && m[3] == 0 && std::abs(m[0] / m[8] - 1) < 1e-12 &&
           std::abs(m[4] / m[8] - 1) < 1e-12 && is_whole(m[2] / m[8]) && is_whole(m[5] / m[8]);
}

void add_correction(const PassBuilder &builder, const Warp &warp)
{
    KernelSpec &spec = builder.spec;
    const auto &[lens, map, longest_step] = warp.correction;
    spec.define("CORRECTS", warp.correction.is_set());
    if (!warp.correction.is_set())
        return;
    const auto &m = to_samples(warp).m;
    spec.value("to_samples", within_floats({m[0], m[4], m[2], m[5]}));
    if (map) {
        spec.memory("global const float2 *", "map", Resource::holding<float>({map, &map->entries()}));
        spec.value("map_size", Int2{map->size().width, map->size().height});
        spec.value("longest_step", static_cast<float>(longest_step));
        spec.value("follows_entries", follows_entries(builder.step(), warp) ? 1 : 0);
        spec.include(kernels::warp_map);
    } else if (lens && lens->model == LensModel::Fisheye) {
        spec.value("distortion",
                   within_floats({lens->distortion[0], lens->distortion[1], lens->distortion[2], lens->distortion[3]}));
        spec.include(kernels::warp_fisheye);
    } else if (lens) {
        const auto [k1, k2, p1, p2, k3, k4, k5, k6, s1, s2, s3, s4, tau_x, tau_y] = lens->distortion;
        const auto tilt = lens->tilt().m;
        spec.value("numerator", within_floats({k1, k2, k3, 2 * p1}));
        spec.value("denominator", within_floats({k4, k5, k6, 2 * p2}));
        spec.value("is_rational", k4 != 0 || k5 != 0 || k6 != 0 ? 1 : 0);
        spec.value("has_prism_or_tilt", lens->has_prism_or_tilt() ? 1 : 0);
        spec.value("prism", within_floats({s1, s2, s3, s4}));
        spec.value("tilt", within_floats({tilt[0], tilt[4], tilt[6], tilt[7]}));
        spec.value("tilt_shear", static_cast<float>(tilt[3]));
        spec.include(kernels::warp_pinhole);
    }
}

void add_filter(const PassBuilder &builder, const WarpFilter &filter)
{
    KernelSpec &spec = builder.spec;
    if (!filter.is_wide()) {
        spec.value("takes_nearest", filter.shape == WarpFilter::Shape::Nearest ? 1 : 0);
        return spec.include(kernels::warp_two_taps);
    }
    spec.value("is_sinc", filter.shape == WarpFilter::Shape::Sinc ? 1 : 0);
    spec.value("filter", to_floats(Colour{filter.lobes, 1 / filter.sharpness, filter.sharpen, filter.window}));
    spec.value("inner", to_floats(filter.inner));
    spec.value("outer", to_floats(filter.outer));
    spec.include(kernels::warp_wide);
}

} // namespace

void add_warp(const PassBuilder &builder)
{
    const Step &step = builder.step();
    const bool has_horizon = std::ranges::any_of(
        step.placements, [](const Placement &one) { return one.warp && !one.warp->to_flat.is_affine(); });
    builder.spec.value("has_horizon", has_horizon ? 1 : 0);
    builder.spec.include(builder.pass.is_fast() ? kernels::warp_neighbours_by_lane : kernels::warp_neighbours_by_pixel);
    add_slots(builder);
    add_grids(builder);
    add_correction(builder, *warp_among(step.placements));
    add_filter(builder, warp_filter_of(step, step.placements.front()));
    builder.spec.include(kernels::warp_codes);
}

} // namespace gstcl
