// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/raw/steps.hpp"

#include "nodes/convert/pass.hpp"
#include "support/error.hpp"
#include "support/rounding.hpp"

#include <algorithm>

namespace gstcl {
namespace {

// The fast kernel begins on an even row, and at a column where packed samples begin with a byte.
constexpr Size mosaic_block = {4, 2};

Rect in_whole_blocks(const Rect &rect, int margin, Size frame)
{
    const int left = std::max(0, rect.x - margin) / mosaic_block.width * mosaic_block.width;
    const int top = std::max(0, rect.y - margin) / mosaic_block.height * mosaic_block.height;
    return intersect({left, top, round_up(rect.x + rect.width + margin, mosaic_block.width) - left,
                      round_up(rect.y + rect.height + margin, mosaic_block.height) - top},
                     whole(frame));
}

// The part of the mosaic that the scene shows. It is never empty, since a batch without regions is still drawn.
Rect read_part(const Scene &scene)
{
    Rect part;
    for (const Placement &placement : scene.placements)
        if (!placement.picture.empty())
            part = around_both(part, placement.region);
    return part.empty() ? Rect{0, 0, 1, 1} : part;
}

// Makes the placement read from a picture that holds only `new_frame` of its source.
void move_source(Placement &placement, const Rect &new_frame)
{
    if (placement.picture.empty())
        return;
    placement.region.x -= new_frame.x;
    placement.region.y -= new_frame.y;
    if (placement.warp)
        placement.warp = with_source_moved(*placement.warp, shift_by(-new_frame.x, -new_frame.y));
}

unsigned highest_raw_code(const Scene &scene)
{
    return (1u << scene.source.format.depth()) - 1;
}

unsigned raw_white(const Scene &scene)
{
    return scene.options.raw.white != 0 ? scene.options.raw.white : highest_raw_code(scene);
}

BayerReader sensor_reader(const Scene &scene)
{
    const RawOptions &raw = scene.options.raw;
    const double range = raw_white(scene) - raw.black;
    BayerReader reader = {.pattern = scene.source.format.bayer.value_or(BayerPattern{}),
                          .black = static_cast<double>(raw.black),
                          .gains = {raw.gains[0] / range, raw.gains[1] / range, raw.gains[2] / range}};
    if (raw.white_balance == WhiteBalance::GrayWorld) {
        // The regions of a batch are faces or the like, whose mean is not gray.
        const Rect part = scene.options.batch ? whole(scene.source.size) : read_part(scene);
        const int left = divide_up(part.x, 2);
        const int top = divide_up(part.y, 2);
        reader.gray_world = {{left, top, (part.x + part.width) / 2 - left, (part.y + part.height) / 2 - top},
                             scene.masks,
                             raw.black + range * 15 / 16,
                             range / 1024};
    }
    return reader;
}

// The operations for color-matrix and raw-transfer. The curve also clamps, which the matrix's result needs, so a matrix
// gets a curve even if that is linear.
std::vector<Operation> sensor_operations(const RawOptions &raw)
{
    if (raw.transfer == RawTransfer::None && raw.matrix.rows == ColourMatrix().rows)
        return {};
    return {MatrixOperation{raw.matrix}, CurveOperation{transfer_function(raw.transfer), CurveOperation::Way::Encode}};
}

// The scene as it would be with a developed frame for its input.
Scene after_developing(const Scene &scene)
{
    Scene later = scene;
    later.source.format = float_format(false);
    later.source.colorimetry.range = GST_VIDEO_COLOR_RANGE_0_255;
    Options &options = later.options;
    if (options.raw.transfer != RawTransfer::None)
        later.source.colorimetry.transfer = transfer_function(options.raw.transfer);
    // Whether to dither depends on the sensor's depth, and not on that of the developed picture.
    options.dither =
        options.dither && (options.quantizer > 1 || scene.target.format.depth() < scene.source.format.depth());
    // Image views are made only of the scene's own input, and never of a picture between steps.
    options.precision = Precision::Exact;
    return later;
}

// The picture that holds the developed frame until it is resampled. For Y'CbCr output it is Y'CbCr too, so that each
// output sample is resampled from one plane and not from three.
Picture waiting_picture(const Scene &later, Size size)
{
    Picture picture = later.source;
    picture.size = size;
    const PixelFormat &target = later.target.format;
    const ColourOptions &colour = later.options.colour;
    if (colour.linear_light || (target.sample_type == SampleType::Video && target.depth() > 10))
        return picture;
    picture.format = *video_format(GST_VIDEO_FORMAT_Y444_16LE);
    if (target.model == ColourModel::Yuv && colour.matrix_mode != GST_VIDEO_MATRIX_MODE_NONE) {
        // In the full range, the chroma of pure red and blue would be clipped by half a code.
        picture.colorimetry.range = GST_VIDEO_COLOR_RANGE_16_235;
        picture.colorimetry.matrix = later.target.colorimetry.matrix;
    } else {
        picture.format.name = "planar 16-bit RGB";
        picture.format.model = ColourModel::Rgb;
    }
    return picture;
}

// The pairs of source rows that a step never reads, and that need not be developed. There can be many: a narrow filter
// skips most rows of a strong reduction, and the regions of a batch may lie far apart.
std::vector<bool> row_pairs_unused_by(const Step &step)
{
    // A kernel may load a row and give it no weight. If that row held stale floats, a NaN among them would spread.
    if (step.source.format.sample_type == SampleType::Float32)
        return {};
    std::vector<bool> unused(divide_up(step.source.size.height, 2), true);
    const auto use = [&unused](int first, int count) {
        std::fill(unused.begin() + first / 2, unused.begin() + divide_up(first + count, 2), false);
    };
    for (const Placement &placement : step.placements) {
        if (placement.picture.empty())
            continue;
        if (step.is_warped() || step.transposed() || placement.region.height <= 2 * placement.picture.height) {
            use(placement.region.y, placement.region.height);
            continue;
        }
        for (const GridPair pair : grid_pairs) {
            const Taps taps = step.taps(placement, pair, Direction::Down);
            for (int i = 0; i < taps.size(); i++)
                use(taps.firsts[i], taps.counts[i]);
        }
    }
    return unused;
}

// Whether the step can develop the mosaic itself. Its kernel subsamples chroma before the operations, but the sensor's
// curve must come before any averaging. So with a curve, the target must not be subsampled.
bool can_read_mosaic(const Step &step, const Scene &scene)
{
    // Reading samples of over 8 bits and reducing chroma together would take more registers than a Mali has.
    const bool is_deep = scene.source.format.depth() > 8;
    const Rect &region = step.placements.front().region;
    return region.x % mosaic_block.width == 0 && region.y % mosaic_block.height == 0 && converts_directly(step) &&
           (step.target.format.x_shift() == 0 || (sensor_operations(scene.options.raw).empty() && !is_deep));
}

// Makes a step that reads a developed frame read the scene's mosaic instead.
std::vector<Step> reading_mosaic(Step step, const Scene &scene)
{
    const std::vector<Operation> sensor = sensor_operations(scene.options.raw);
    step.operations.insert(step.operations.begin(), sensor.begin(), sensor.end());
    step.keeps_codes = false;
    BayerReader reader = sensor_reader(scene);
    if (scene.options.raw.demosaic == Demosaic::Linear) {
        step.source = scene.source;
        step.reader = std::move(reader);
        return {std::move(step)};
    }

    const BayerReader differences = {BayerReader::Filter::Differences, reader.pattern};
    const Rect part = in_whole_blocks(step.placements.front().region, differences.reach(), scene.source.size);
    Picture planes = {.format = float_format(false), .size = scene.source.size};
    planes.format.name = "differences and green";
    planes.format.components.resize(planes.format.planes = 2);
    reader.filter = BayerReader::Filter::Green;
    Step green = {scene.source, std::move(reader), planes, planes, {{part, whole(part.size())}}};
    green.target.size = step.sampled.size = part.size();
    green.writer = FloatWriter{};

    step.source = green.target;
    step.reader = differences;
    move_source(step.placements.front(), part);
    return {std::move(green), std::move(step)};
}

} // namespace

GstVideoTransferFunction transfer_function(RawTransfer transfer)
{
    return transfer == RawTransfer::Srgb    ? GST_VIDEO_TRANSFER_SRGB
           : transfer == RawTransfer::Bt709 ? GST_VIDEO_TRANSFER_BT709
                                            : GST_VIDEO_TRANSFER_GAMMA10;
}

std::vector<Step> raw_steps(const Scene &scene)
{
    check_raw_options(scene);
    Scene later = after_developing(scene);
    if (std::vector<Step> fused = steps_of(later); fused.size() == 1 && can_read_mosaic(fused[0], scene))
        return reading_mosaic(std::move(fused[0]), scene);

    // Otherwise the part that is shown is developed first, and the scene is planned again with that as its source.
    const Rect part = in_whole_blocks(read_part(scene), 0, scene.source.size);
    const Picture waiting = waiting_picture(later, part.size());
    Step store = steps_of({later.source, waiting, {{part, whole(part.size())}}, false, {.dither = false}}).front();
    if (waiting.format.sample_type == SampleType::Float32)
        store.writer = FloatWriter{};
    std::vector<Step> steps = reading_mosaic(std::move(store), scene);

    later.source = waiting;
    for (Placement &placement : later.placements)
        move_source(placement, part);
    std::vector<Step> rest = steps_of(later);
    std::get<BayerReader>(steps.back().reader).unused_row_pairs = row_pairs_unused_by(rest.front());
    std::ranges::move(rest, std::back_inserter(steps));
    return steps;
}

void check_raw_options(const Scene &scene)
{
    const PixelFormat &format = scene.source.format;
    if (!format.bayer)
        return;
    if (raw_white(scene) > highest_raw_code(scene))
        throw Error(Error::Kind::Settings, "white-level=", raw_white(scene), " is beyond the codes of ", format.name,
                    " input. Set it to at most ", highest_raw_code(scene), ", or to 0 for that.");
    if (const unsigned black = scene.options.raw.black; black >= raw_white(scene))
        throw Error(Error::Kind::Settings, "black-level=", black, " leaves no range in ", format.name,
                    " input. Set it below the white-level of ", raw_white(scene), ".");
}

} // namespace gstcl
