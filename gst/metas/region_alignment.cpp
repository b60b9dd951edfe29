// SPDX-License-Identifier: LGPL-2.1-or-later
#include "metas/region_alignment.hpp"

#include "image/frame_layout.hpp"
#include "image/warp.hpp"
#include "support/values.hpp"

namespace gstcl {
namespace {

constexpr const char *alignment_name = "opencl";

RegionAlignment parse_alignment(const GstStructure *parameters)
{
    RegionAlignment alignment;
    if (const GValue *numbers = gst_structure_get_value(parameters, "to-source")) {
        Affine affine;
        if (!GST_VALUE_HOLDS_ARRAY(numbers) || gst_value_array_get_size(numbers) != affine.m.size())
            return {.fault = "to-source is not an array of six numbers"};
        for (size_t i = 0; i < affine.m.size(); i++)
            affine.m[i] = number_in(gst_value_array_get_value(numbers, i));
        if (!Projective::of(affine).inverse())
            return {.fault = "to-source is singular, or not all numbers"};
        alignment.to_source = affine;
    } else if (const GValue *angle = gst_structure_get_value(parameters, "angle")) {
        alignment.angle = number_in(angle);
        if (!std::isfinite(alignment.angle))
            return {.fault = "angle is no number"};
    } else {
        return {.fault = "parameters named opencl have neither angle nor to-source"};
    }
    return alignment;
}

} // namespace

std::optional<RegionAlignment> alignment_of(const GstVideoRegionOfInterestMeta &region)
{
    const GstStructure *parameters = gst_video_region_of_interest_meta_get_param(
        const_cast<GstVideoRegionOfInterestMeta *>(&region), alignment_name);
    if (!parameters)
        return std::nullopt;
    RegionAlignment alignment = parse_alignment(parameters);
    alignment.box = clamp_rect(region.x, region.y, region.w, region.h, whole({2 * max_side, 2 * max_side}));
    return alignment;
}

Affine axes_of(const RegionAlignment &turned)
{
    const Rect &box = turned.box;
    const double radians = turned.angle * G_PI / 180;
    return {{std::cos(radians), -std::sin(radians), box.x + box.width / 2.0, std::sin(radians), std::cos(radians),
             box.y + box.height / 2.0}};
}

RegionAlignment moved_alignment(const RegionAlignment &alignment, const Affine &move, const Rect &moved)
{
    if (alignment.to_source)
        return {.box = moved, .to_source = move.after(*alignment.to_source)};

    // The box keeps its own sides, and the angle follows the one that points down.
    const Rect &box = alignment.box;
    const auto m = move.after(axes_of(alignment)).m;
    // A region cannot begin before the frame, so it shrinks about its centre.
    const double half_width = std::min(std::hypot(m[0], m[3]) * box.width / 2, m[2]);
    const double half_height = std::min(std::hypot(m[1], m[4]) * box.height / 2, m[5]);
    const Rect turned = rounded({m[2] - half_width, m[5] - half_height, 2 * half_width, 2 * half_height});
    return {turned.empty() ? moved : turned, std::atan2(-m[1], m[4]) * 180 / G_PI};
}

void set_alignment(GstVideoRegionOfInterestMeta &region, const RegionAlignment &alignment)
{
    GstStructure *parameters = gst_video_region_of_interest_meta_get_param(&region, alignment_name);
    if (!parameters)
        gst_video_region_of_interest_meta_add_param(&region, parameters = gst_structure_new_empty(alignment_name));
    if (alignment.to_source) {
        GValue numbers = array_of(alignment.to_source->m);
        gst_structure_take_value(parameters, "to-source", &numbers);
    } else {
        gst_structure_set(parameters, "angle", G_TYPE_DOUBLE, alignment.angle, nullptr);
    }
}

} // namespace gstcl
