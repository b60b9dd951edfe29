// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <gst/video/video.h>

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace gstcl {

// The first ten have the values of videoscale's methods.
enum class Method {
    Nearest,
    Bilinear,
    FourTap,
    Lanczos,
    Bilinear2,
    Sinc,
    Hermite,
    Spline,
    Catrom,
    Mitchell,
    PillowBilinear,
    PillowBicubic,
    OpencvLinear,
    OpencvArea,
};

struct Cubic {
    double b = 0;
    double c = 0;

    bool operator==(const Cubic &) const = default;
};

struct Filtering {
    Method method = Method::Bilinear;
    GstVideoResamplerMethod chroma_resampler = GST_VIDEO_RESAMPLER_METHOD_LINEAR;
    GstVideoChromaMode chroma_mode = GST_VIDEO_CHROMA_MODE_FULL;
    double sharpness = 1;
    double sharpen = 0;
    double envelope = 2;
    // Takes the place of a cubic method's own B and C.
    std::optional<Cubic> cubic;

    bool operator==(const Filtering &) const = default;
};

// B and C of a cubic method, or nothing for any other.
std::optional<Cubic> cubic_of(Method method, const Filtering &filtering);

// sin(pi x) / (pi x).
double sinc(double x);

struct Span {
    int start = 0;
    int length = 0;
};

// The samples of a component along one axis.
struct Grid {
    int pixels_per_sample = 1;
    bool cosited = false;

    // The position of sample 0.
    double origin() const { return cosited ? 0.5 : pixels_per_sample / 2.0; }
};

// How one axis of the output maps to one axis of the input. Lengths are in pixels.
struct Axis {
    Span region;
    Span picture;
    // How much is not shown at the region's start and at its end.
    std::array<double, 2> inset = {};
    int input_length = 0;
    int output_length = 0;
    bool mirrored = false;
    // Even and odd rows are separate pictures.
    bool fields = false;
    // This is the input's horizontal axis, along which the kernels read two neighbours at a time.
    bool paired = false;
    // OpenCV's area filter changes if the picture is enlarged along the other axis.
    bool other_axis_grows = false;
};

// The filter of each output sample that the picture covers, counted from the picture's first. Sample i takes counts[i]
// input samples, which begin at firsts[i] and lie `step` apart. Its weights begin at weights[i * most].
struct Taps {
    int step = 1;
    int most = 0;
    std::vector<int> firsts;
    std::vector<int> counts;
    std::vector<float> weights;

    int size() const { return static_cast<int>(firsts.size()); }
    // The last input sample that sample i takes.
    int last_of(int i) const { return firsts[i] + (counts[i] - 1) * step; }
    std::span<const float> weights_of(int i) const { return std::span(weights).subspan(i * most, counts[i]); }
    bool operator==(const Taps &) const = default;
};

// GstVideoResampler is not used: it knows no window into the input, no siting, and widens filters in whole taps.
Taps make_taps(const Axis &axis, Grid in, Grid out, const Filtering &filtering);

// Where an output sample lies among the input's samples, in a progressive picture.
double centre_of(const Axis &axis, Grid in, Grid out, int output);

// Taps that take one sample each: `count` neighbours from `first` on.
Taps copying_taps(int first, int count);

// The samples of one list and then those of the other.
Taps joined(const Taps &first, const Taps &second);

// The number of taps that suffices at every size, or 0 if it grows with the reduction.
int fixed_tap_count(Grid in, Grid out, const Filtering &filtering);

// A filter of two or four taps, as a position for every sample of the output, including the border. The high bits of a
// position are an input sample's index. Its low `fraction_bits` are the share of the next sample, where all ones mean
// that sample alone.
struct PairTaps {
    int fraction_bits = 0;
    std::vector<uint32_t> first;
    // With four taps, the position of the other two and their share of the result.
    std::vector<uint32_t> second;
    std::vector<float> share;

    uint32_t whole() const { return (1u << fraction_bits) - 1; }
    // No position lies between two samples.
    bool takes_whole_samples() const;
};

// For a fixed_tap_count() of 2 or 4. On a paired axis no position has the index of the last sample, because the kernel
// would load the one after it too.
PairTaps make_pair_taps(const Axis &axis, Grid in, Grid out, const Filtering &filtering, int fraction_bits);

// The taps between a full and a halved grid in an unscaled picture.
struct Stencil {
    // A pixel takes its own chroma sample, and this much of the one before (even pixels) or after (odd pixels).
    std::array<float, 2> enlarge = {};
    // Chroma sample i takes pixels 2i - 1, 2i and 2i + 1.
    std::array<float, 3> reduce = {};
};

// Empty for a chroma filter that is too wide to be a stencil.
std::optional<Stencil> make_stencil(Grid in, Grid out, const Filtering &filtering);

} // namespace gstcl
