// SPDX-License-Identifier: LGPL-2.1-or-later
// From what an element asks for to the steps that compute it.
#include "nodes/raw/steps.hpp"
#include "nodes/convert/colour_chain.hpp"

#include <algorithm>
#include <bit>

namespace gstcl {
namespace {

Writer writer_of(const Scene &scene)
{
    const Options &options = scene.options;
    if (options.tensor)
        return TensorWriter{*options.tensor};
    const unsigned step = std::bit_floor(std::clamp(options.quantizer, 1u, 1u << 16));
    if (options.dither && (step > 1 || scene.target.format.depth() < scene.source.format.depth()))
        return DitheringWriter{static_cast<int>(step)};
    return RoundingWriter{};
}

// Whether the two fields can be resampled apart. For that, each must have a row of every component in the region.
bool holds_both_fields(const Step &step)
{
    const Rect &region = step.placements.front().region;
    const int shift = step.sampled.format.y_shift();
    return !step.transposed() && !step.is_warped() && region.y >> shift != (region.y + region.height - 1) >> shift;
}

Step single_step(const Scene &scene)
{
    const Options &options = scene.options;
    Step step = {.source = scene.source,
                 .sampled = scene.source,
                 .target = scene.target,
                 .placements = scene.placements,
                 .batch = options.batch,
                 .filtering = options.filtering,
                 .precision = options.precision,
                 .border = to_written(scene.target.format).apply(code_values(options.border_argb, scene.target)),
                 .writer = writer_of(scene)};
    step.fields = scene.interlaced && holds_both_fields(step);
    ColourChain(step.sampled, step.target, options.colour).add_all(step);
    return step;
}

bool changes_nothing(const Step &step, const Options &options)
{
    const PixelFormat &format = step.source.format;
    const Placement &placement = step.placements.front();
    const auto same_site = [&](bool vertical) {
        return grid_of(step.source, true, vertical).origin() == grid_of(step.target, true, vertical).origin();
    };
    const GstVideoTransferFunction from = step.source.colorimetry.transfer;
    const GstVideoTransferFunction to = step.target.colorimetry.transfer;
    return format.name == step.target.format.name && step.source.size == step.target.size &&
           placement == Placement{whole(step.source.size), whole(step.target.size)} && same_site(false) &&
           same_site(true) && step.keeps_codes && std::holds_alternative<RoundingWriter>(step.writer) &&
           (!options.colour.linear_light ||
            gst_video_transfer_function_is_equivalent(from, format.depth(), to, format.depth()));
}

// Makes the picture that is resampled in the source's place.
Step preparing_step(const Step &single, const Scene &scene, const ColourChain &chain)
{
    const Rect region = single.batch ? whole(single.source.size) : single.placements.front().region;
    // An odd first row moves down by one, so that the rows keep their fields.
    const Rect place = {0, scene.interlaced ? region.y % 2 : 0, region.width, region.height};
    const Picture prepared = {chain.prepared_format(), {place.width, place.y + place.height}};
    Step step = {single.source, single.reader, single.sampled, prepared, {{region, place}}};
    step.fields = scene.interlaced && holds_both_fields(step);
    step.filtering = single.filtering;
    if (prepared.format.sample_type == SampleType::Float32)
        step.writer = FloatWriter{};
    chain.add_before_resampling(step);
    return step;
}

// The single step without its operations, and with the prepared picture as its source.
Step resampling_step(Step step, const Step &preparing, const Scene &scene)
{
    const Placement &moved = preparing.placements.front();
    const int across = moved.picture.x - moved.region.x;
    const int down = moved.picture.y - moved.region.y;
    for (Placement &placement : step.placements) {
        placement.region.x += across;
        placement.region.y += down;
        if (placement.warp)
            placement.warp = with_source_moved(*placement.warp, shift_by(across, down));
    }
    step.source = step.sampled = preparing.target;
    step.reader = StoredReader{};
    step.fields = scene.interlaced && holds_both_fields(step);
    step.precision = Precision::Exact;
    step.operations.clear();
    step.keeps_codes = false;
    return step;
}

std::vector<Step> prepared_steps(const Step &single, const Scene &scene, const ColourChain &chain)
{
    Step prepare = preparing_step(single, scene, chain);
    Step resample = resampling_step(single, prepare, scene);
    // Resampling must happen in linear light, but chroma must be subsampled from encoded values. So a subsampled output
    // takes a third step.
    if (!scene.options.colour.linear_light || subsampled_components(single.target.format) == 0) {
        chain.add_after_resampling(resample, true);
        return {std::move(prepare), std::move(resample)};
    }
    const Picture resized = {rgb16_format(single.target.format.has_alpha()), single.target.size};
    resample.target = resized;
    Picture as_encoded = resized;
    as_encoded.colorimetry.transfer = single.target.colorimetry.transfer;
    as_encoded.colorimetry.primaries = single.target.colorimetry.primaries;
    resample.border = to_written(resized.format).apply(code_values(scene.options.border_argb, as_encoded));
    resample.writer = RoundingWriter{};
    resample.has_spare_bits = single.target.format.depth() <= 10;
    chain.add_after_resampling(resample, false);

    Step encode = {resized, {}, resized, single.target, {{whole(resized.size), whole(resized.size)}}};
    encode.fields = scene.interlaced && !single.transposed() && !single.is_warped() && holds_both_fields(encode);
    encode.filtering = single.filtering;
    encode.writer = single.writer;
    chain.add_encoding(encode);
    return {std::move(prepare), std::move(resample), std::move(encode)};
}

} // namespace

std::vector<Step> steps_of(const Scene &scene)
{
    if (scene.source.format.bayer)
        return raw_steps(scene);
    std::vector<Step> steps;
    const Step &single = steps.emplace_back(single_step(scene));
    const ColourChain chain(single.sampled, single.target, scene.options.colour);
    if (chain.prepares() && !changes_nothing(single, scene.options))
        return prepared_steps(single, scene, chain);
    return steps;
}

void check_scene(const Scene &scene)
{
    check_raw_options(scene);
}

bool is_identity(const Scene &scene)
{
    return !scene.source.format.bayer && changes_nothing(single_step(scene), scene.options);
}

} // namespace gstcl
