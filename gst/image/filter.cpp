// SPDX-License-Identifier: LGPL-2.1-or-later
#include "image/filter.hpp"

#include "support/rounding.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace gstcl {
namespace {

// Keeps rounding errors from deciding cases that are exact ties in theory.
constexpr double slack = 1e-9;

// How the weight of a sample falls with its distance.
enum class Falloff { Nearest, Tent, Box, OpencvAreaPair, Cubic, Sinc, Lanczos };

struct Filter {
    Falloff falloff = Falloff::Tent;
    double width = 1;
    double lobes = 1;
    double sharpen = 0;
    Cubic cubic;
    bool drops_outside = false;

    double reach() const { return falloff == Falloff::Box ? (width + 1) / 2 : lobes * width; }
};

double mitchell_netravali(double x, Cubic cubic)
{
    const auto [b, c] = cubic;
    if (x < 1)
        return (((12 - 9 * b - 6 * c) * x + (12 * b + 6 * c - 18)) * x * x + 6 - 2 * b) / 6;
    return ((((-b - 6 * c) * x + 6 * b + 30 * c) * x - 12 * b - 48 * c) * x + 8 * b + 24 * c) / 6;
}

// For a distance within the filter's reach.
double weight_at(const Filter &filter, double distance)
{
    const double x = std::abs(distance) / filter.width;
    switch (filter.falloff) {
    case Falloff::Box:
        return std::min(distance + 0.5, filter.width / 2) - std::max(distance - 0.5, -filter.width / 2);
    case Falloff::Cubic:
        return mitchell_netravali(x, filter.cubic);
    case Falloff::Sinc:
        return sinc(x);
    case Falloff::Lanczos:
        return (sinc(x) - filter.sharpen) * sinc(x / filter.lobes);
    default:
        return 1 - x;
    }
}

// How many times more the output is subsampled than the input, and at least 1.
int extra_subsampling(Grid in, Grid out)
{
    return std::max(1, out.pixels_per_sample / in.pixels_per_sample);
}

Filter filter_of(Method method, const Filtering &filtering, double ratio, int subsampling, bool other_axis_grows)
{
    const double narrow = std::clamp<double>(ratio, 1, subsampling);
    const double pillow = std::max(1.0, ratio);
    const double wide = pillow / filtering.sharpness;
    const bool is_pillow = method == Method::PillowBicubic;
    if (const auto cubic = cubic_of(method, filtering))
        return {Falloff::Cubic, is_pillow ? pillow : wide, 2, 0, *cubic, is_pillow};
    switch (method) {
    case Method::Nearest:
        return {Falloff::Nearest};
    case Method::FourTap:
        return {Falloff::Sinc, narrow, 2};
    case Method::Lanczos:
        return {Falloff::Lanczos, wide, filtering.envelope, filtering.sharpen};
    case Method::Bilinear2:
        return {Falloff::Tent, wide};
    case Method::Sinc:
        return {Falloff::Sinc, wide, filtering.envelope};
    case Method::PillowBilinear:
        return {.falloff = Falloff::Tent, .width = pillow, .drops_outside = true};
    case Method::OpencvArea:
        return {other_axis_grows && ratio > 1 ? Falloff::OpencvAreaPair : Falloff::Box, ratio};
    default:
        return {Falloff::Tent, narrow};
    }
}

// What chroma-mode and chroma-resampler put in the place of the usual filter.
std::optional<Method> chroma_method(Grid in, Grid out, const Filtering &filtering)
{
    const GstVideoChromaMode mode = filtering.chroma_mode;
    const GstVideoChromaMode needed = in.pixels_per_sample > out.pixels_per_sample
                                          ? GST_VIDEO_CHROMA_MODE_UPSAMPLE_ONLY
                                          : GST_VIDEO_CHROMA_MODE_DOWNSAMPLE_ONLY;
    if (in.pixels_per_sample != out.pixels_per_sample && mode != GST_VIDEO_CHROMA_MODE_FULL && mode != needed)
        return Method::Nearest;
    if (in.pixels_per_sample == 1 && out.pixels_per_sample == 1)
        return std::nullopt;
    switch (filtering.chroma_resampler) {
    case GST_VIDEO_RESAMPLER_METHOD_NEAREST:
        return Method::Nearest;
    case GST_VIDEO_RESAMPLER_METHOD_CUBIC:
        return Method::Catrom;
    case GST_VIDEO_RESAMPLER_METHOD_SINC:
        return Method::Sinc;
    case GST_VIDEO_RESAMPLER_METHOD_LANCZOS:
        return Method::Lanczos;
    default:
        return std::nullopt;
    }
}

// The weights of consecutive input samples.
struct Neighbours {
    int first = 0;
    std::vector<double> weights;
};

// Works out the taps along one axis. It sees the rows of one field, or all samples of a progressive axis, numbered from
// 0.
class Line {
public:
    Line(const Axis &axis, Grid in, Grid out, const Filtering &filtering, int parity)
        : axis_(axis), in_(in), out_(out), step_(axis.fields ? 2 : 1), parity_(parity),
          scale_((axis.region.length - axis.inset[0] - axis.inset[1]) / axis.picture.length)
    {
        const int last = (axis.region.start + axis.region.length - 1) / in.pixels_per_sample;
        first_ = (axis.region.start / in.pixels_per_sample - parity + step_ - 1) / step_;
        last_ = (last - parity) / step_;

        const double ratio = scale_ * out.pixels_per_sample / in.pixels_per_sample;
        const bool scaled = axis.region.length != axis.picture.length || axis.inset != std::array{0.0, 0.0};
        const double start = centre(parity);
        const auto special = chroma_method(in, out, filtering);
        if (!scaled && ratio == 1 && std::abs(start - std::round(start)) < 1e-6)
            filter_ = {Falloff::Tent};
        else if (special || scaled)
            filter_ = filter_of(special.value_or(filtering.method), filtering, ratio, extra_subsampling(in, out),
                                axis.other_axis_grows);
        else
            filter_ = ratio > 1 ? Filter{Falloff::Box, ratio} : Filter{Falloff::Tent};
    }

    int sample_index(int i) const { return i * step_ + parity_; }
    // The ends of the region.
    int first() const { return first_; }
    int last() const { return last_; }
    // Whether each output is a plain blend of the two samples around its centre.
    bool interpolates() const { return filter_.falloff == Falloff::Tent && filter_.width == 1; }

    // Where an output sample lies among this line's input samples.
    double centre(int output) const
    {
        const double position = to_input(output * out_.pixels_per_sample + out_.origin());
        return ((position - in_.origin()) / in_.pixels_per_sample - parity_) / step_;
    }

    void fill(Neighbours &taps, int output) const
    {
        const double at = centre(output);
        if (filter_.falloff == Falloff::Nearest)
            return single(taps, nearest(output));
        if (filter_.falloff == Falloff::OpencvAreaPair)
            return opencv_area_pair(taps, at);

        const int low = static_cast<int>(std::ceil(at - filter_.reach() + slack));
        const int high = static_cast<int>(std::floor(at + filter_.reach() - slack));
        taps.first = inside(low);
        taps.weights.assign(std::max(1, inside(high) - taps.first + 1), 0.0);
        double sum = 0;
        for (int i = low; i <= high; i++) {
            const double weight = filter_.drops_outside && i != inside(i) ? 0 : weight_at(filter_, i - at);
            taps.weights[inside(i) - taps.first] += weight;
            sum += weight;
        }
        // Extreme values of sharpen and sharpness leave nothing to divide by.
        if (std::abs(sum) < 1e-6)
            return single(taps, static_cast<int>(std::lround(at)));
        for (double &weight : taps.weights)
            weight /= sum;
    }

private:
    int inside(int i) const { return std::clamp(i, first_, last_); }

    double to_input(double position) const
    {
        const double offset = (position - axis_.picture.start) * scale_;
        return axis_.region.start +
               (axis_.mirrored ? axis_.region.length - axis_.inset[1] - offset : axis_.inset[0] + offset);
    }

    int nearest(int output) const
    {
        const int first_pixel = (output - parity_) * out_.pixels_per_sample + parity_;
        const double position = to_input(std::max(first_pixel, axis_.picture.start) + 0.5);
        const double pixel = std::floor((position - 0.5 - parity_) / step_ + 0.5 + slack);
        return static_cast<int>(std::floor(pixel / in_.pixels_per_sample));
    }

    void single(Neighbours &taps, int i) const
    {
        taps.first = inside(i);
        taps.weights.assign(1, 1.0);
    }

    // The sample under the box's left edge gets its true share, and the next one all the rest.
    void opencv_area_pair(Neighbours &taps, double at) const
    {
        const double edge = at + 0.5 - filter_.width / 2;
        const int i = static_cast<int>(std::floor(edge + slack));
        const double share = (i + 1 - edge) / filter_.width;
        single(taps, i);
        if (inside(i + 1) != taps.first)
            taps.weights = {share, 1 - share};
    }

    const Axis &axis_;
    Grid in_;
    Grid out_;
    int step_;
    int parity_;
    double scale_;
    int first_ = 0;
    int last_ = 0;
    Filter filter_;
};

int samples_in(int pixels, Grid grid)
{
    return divide_up(pixels, grid.pixels_per_sample);
}

// The output samples that the picture covers.
Span covered(const Axis &axis, Grid out)
{
    const int first = axis.picture.start / out.pixels_per_sample;
    return {first, samples_in(axis.picture.start + axis.picture.length, out) - first};
}

std::array<Line, 2> lines_of(const Axis &axis, Grid in, Grid out, const Filtering &filtering)
{
    return {Line(axis, in, out, filtering, 0), Line(axis, in, out, filtering, axis.fields ? 1 : 0)};
}

void widen(Taps &taps, int most)
{
    std::vector<float> weights(static_cast<size_t>(taps.size()) * most);
    for (int i = 0; i < taps.size(); i++)
        std::ranges::copy(taps.weights_of(i), weights.begin() + i * most);
    taps.weights = std::move(weights);
    taps.most = most;
}

uint32_t position_of(const PairTaps &taps, int index, double first_weight, double second_weight)
{
    const double share = second_weight > 0 ? second_weight / (first_weight + second_weight) : 0;
    return static_cast<uint32_t>(index) << taps.fraction_bits |
           static_cast<uint32_t>(std::lround(share * taps.whole()));
}

// This is the usual filter, and during a zoom it is made anew for each frame. So for speed it steps through the
// positions in fixed point.
void fill_interpolating(PairTaps &taps, const Line &line, Span picture)
{
    const int first_output = picture.start;
    const int fraction_bits = taps.fraction_bits;
    const uint32_t whole = taps.whole();
    constexpr double one = 0x1p32;
    const int64_t step = std::llround((line.centre(first_output + 1) - line.centre(first_output)) * one);
    const int64_t lowest = int64_t{line.first()} << 32;
    const int64_t highest = int64_t{line.last()} << 32;
    int64_t at = std::llround(line.centre(first_output) * one);
    for (uint32_t &position : std::span(taps.first).subspan(picture.start, picture.length)) {
        const uint64_t inside = std::clamp(at, lowest, highest);
        position = (inside >> 32 << fraction_bits) + (((inside & UINT32_MAX) * whole + (1u << 31)) >> 32);
        at += step;
    }
}

// Samples in the border get the position of the picture's edge, and the kernel discards their results.
template <typename Value>
void extend_to_border(std::vector<Value> &values, Span picture)
{
    if (values.empty())
        return;
    const auto first = values.begin() + picture.start;
    std::fill(values.begin(), first, *first);
    std::fill(first + picture.length, values.end(), first[picture.length - 1]);
}

} // namespace

double sinc(double x)
{
    return std::abs(x) < slack ? 1 : std::sin(std::numbers::pi * x) / (std::numbers::pi * x);
}

std::optional<Cubic> cubic_of(Method method, const Filtering &filtering)
{
    switch (method) {
    case Method::Hermite:
        return filtering.cubic.value_or(Cubic{0, 0});
    case Method::Spline:
        return filtering.cubic.value_or(Cubic{1, 0});
    case Method::Catrom:
        return filtering.cubic.value_or(Cubic{0, 0.5});
    case Method::Mitchell:
        return filtering.cubic.value_or(Cubic{1.0 / 3, 1.0 / 3});
    case Method::PillowBicubic:
        return Cubic{0, 0.5};
    default:
        return std::nullopt;
    }
}

Taps make_taps(const Axis &axis, Grid in, Grid out, const Filtering &filtering)
{
    const std::array<Line, 2> lines = lines_of(axis, in, out, filtering);
    const auto [first, count] = covered(axis, out);
    Taps taps = {.step = axis.fields ? 2 : 1};
    Neighbours neighbours;
    for (int i = first; i < first + count; i++) {
        lines[i % 2].fill(neighbours, i);
        const int used = static_cast<int>(neighbours.weights.size());
        if (used > taps.most)
            widen(taps, used);
        taps.firsts.push_back(lines[i % 2].sample_index(neighbours.first));
        taps.counts.push_back(used);
        taps.weights.insert(taps.weights.end(), neighbours.weights.begin(), neighbours.weights.end());
        taps.weights.resize(taps.firsts.size() * taps.most);
    }
    return taps;
}

double centre_of(const Axis &axis, Grid in, Grid out, int output)
{
    return Line(axis, in, out, {}, 0).centre(output);
}

Taps copying_taps(int first, int count)
{
    Taps taps = {1, 1, std::vector<int>(count), std::vector(count, 1), std::vector(count, 1.0f)};
    std::iota(taps.firsts.begin(), taps.firsts.end(), first);
    return taps;
}

Taps joined(const Taps &first, const Taps &second)
{
    Taps both = first;
    Taps rest = second;
    widen(both, std::max(first.most, second.most));
    widen(rest, both.most);
    both.step = std::max(first.step, second.step);
    both.firsts.insert(both.firsts.end(), rest.firsts.begin(), rest.firsts.end());
    both.counts.insert(both.counts.end(), rest.counts.begin(), rest.counts.end());
    both.weights.insert(both.weights.end(), rest.weights.begin(), rest.weights.end());
    return both;
}

bool PairTaps::takes_whole_samples() const
{
    const auto is_whole = [mask = whole()](uint32_t position) { return (position & mask) == 0; };
    return std::ranges::all_of(first, is_whole) && std::ranges::all_of(second, is_whole);
}

PairTaps make_pair_taps(const Axis &axis, Grid in, Grid out, const Filtering &filtering, int fraction_bits)
{
    const std::array<Line, 2> lines = lines_of(axis, in, out, filtering);
    const Span picture = covered(axis, out);
    const size_t outputs = samples_in(axis.output_length, out);
    const bool four = fixed_tap_count(in, out, filtering) > 2;
    PairTaps taps = {fraction_bits, std::vector<uint32_t>(outputs), std::vector<uint32_t>(four ? outputs : 0),
                     std::vector<float>(four ? outputs : 0)};
    if (!four && !axis.fields && lines[0].interpolates()) {
        fill_interpolating(taps, lines[0], picture);
    } else {
        Neighbours neighbours;
        for (int i = picture.start; i < picture.start + picture.length; i++) {
            const Line &line = lines[i % 2];
            line.fill(neighbours, i);
            std::array<double, 4> weights = {};
            std::copy_n(neighbours.weights.begin(), std::min(neighbours.weights.size(), weights.size()),
                        weights.begin());
            taps.first[i] = position_of(taps, line.sample_index(neighbours.first), weights[0], weights[1]);
            if (four) {
                const int third = std::min(neighbours.first + 2, line.last());
                taps.second[i] = position_of(taps, line.sample_index(third), weights[2], weights[3]);
                taps.share[i] = static_cast<float>(weights[2] + weights[3]);
            }
        }
    }
    extend_to_border(taps.first, picture);
    extend_to_border(taps.second, picture);
    extend_to_border(taps.share, picture);
    if (axis.paired) {
        // The last sample becomes the one before it, with the whole share going to its neighbour.
        const uint32_t highest = (static_cast<uint32_t>(samples_in(axis.input_length, in) - 1) << fraction_bits) - 1;
        for (std::vector<uint32_t> *positions : {&taps.first, &taps.second})
            for (uint32_t &position : *positions)
                position = std::min(position, highest);
    }
    return taps;
}

int fixed_tap_count(Grid in, Grid out, const Filtering &filtering)
{
    const Method method = chroma_method(in, out, filtering).value_or(filtering.method);
    const bool narrow = method == Method::Nearest || method == Method::Bilinear || method == Method::OpencvLinear;
    return narrow ? 2 * extra_subsampling(in, out) : 0;
}

std::optional<Stencil> make_stencil(Grid in, Grid out, const Filtering &filtering)
{
    const auto special = chroma_method(in, out, filtering);
    if (special == Method::Nearest)
        return Stencil{.reduce = {0, 1, 0}};
    if (special && in.pixels_per_sample != out.pixels_per_sample)
        return std::nullopt;
    return Stencil{.enlarge = in.cosited ? std::array{0.0f, 0.5f} : std::array{0.25f, 0.25f},
                   .reduce = out.cosited ? std::array{0.25f, 0.5f, 0.25f} : std::array{0.0f, 0.5f, 0.5f}};
}

} // namespace gstcl
