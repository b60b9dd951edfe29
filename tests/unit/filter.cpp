// SPDX-License-Identifier: LGPL-2.1-or-later
#include "plan/filter.hpp"

#include <gtest/gtest.h>

#include <numeric>
#include <random>

using namespace gstcl;

namespace {

Axis whole_axis(int from, int to)
{
    return {.region = {0, from}, .picture = {0, to}, .input_length = from, .output_length = to};
}

std::vector<float> weights_of(const Taps &taps, int output)
{
    return {taps.weight.begin() + output * taps.count, taps.weight.begin() + output * taps.count + taps.used};
}

} // namespace

TEST(Filter, Bilinear2WidensWhenReducing)
{
    const Taps taps = make_taps(whole_axis(30, 10), {}, {}, {.method = Method::Bilinear2});
    EXPECT_EQ(weights_of(taps, 4), (std::vector<float>{1 / 9.0, 2 / 9.0, 3 / 9.0, 2 / 9.0, 1 / 9.0}));
    EXPECT_EQ(taps.index[4 * taps.count], 11);
}

TEST(Filter, ChromaIsReducedAboutItsSite)
{
    EXPECT_EQ(weights_of(make_taps(whole_axis(16, 16), {}, {2, true}, {}), 3), (std::vector{0.25f, 0.5f, 0.25f}));
    EXPECT_EQ(weights_of(make_taps(whole_axis(16, 16), {}, {2, false}, {}), 3), (std::vector{0.5f, 0.5f}));
}

// The kernels do no bounds checks of their own.
TEST(Filter, TapsSumToOneAndStayInsideTheFrame)
{
    std::mt19937 random(7);
    const auto pick = [&](int least, int most) { return std::uniform_int_distribution(least, most)(random); };
    const auto span_in = [&](int length) {
        const int start = pick(0, length - 1);
        return Span{start, pick(1, length - start)};
    };
    for (int round = 0; round < 3000; round++) {
        Axis axis = {.input_length = pick(1, 40),
                     .output_length = pick(1, 40),
                     .mirrored = pick(0, 1) == 1,
                     .paired = pick(0, 1) == 1};
        axis.region = span_in(axis.input_length);
        axis.picture = span_in(axis.output_length);
        const Grid in = {1 << pick(0, 2), pick(0, 1) == 1};
        const Grid out = {1 << pick(0, 2), pick(0, 1) == 1};
        const Filtering filtering = {.method = static_cast<Method>(pick(0, static_cast<int>(Method::OpencvArea)))};
        const int first = axis.region.start / in.pixels_per_sample;
        const int last = (axis.region.start + axis.region.length - 1) / in.pixels_per_sample;
        axis.fields = !axis.paired && last > first && pick(0, 1) == 1;
        const int samples = (axis.input_length - 1) / in.pixels_per_sample + 1;

        const Taps taps = make_taps(axis, in, out, filtering);
        if (const int fixed = fixed_tap_count(in, out, filtering)) {
            ASSERT_EQ(taps.count, fixed) << round;
        }
        for (size_t i = 0; i < taps.index.size(); i++) {
            ASSERT_TRUE(taps.index[i] >= 0 && taps.index[i] < samples) << round;
            ASSERT_TRUE(taps.weight[i] == 0 || (taps.index[i] >= first && taps.index[i] <= last)) << round;
            ASSERT_TRUE(!axis.paired || samples == 1 || i % 2 == 0 || taps.index[i] == taps.index[i - 1] + 1) << round;
        }
        for (auto weight = taps.weight.begin(); weight != taps.weight.end(); weight += taps.count)
            ASSERT_NEAR(std::accumulate(weight, weight + taps.count, 0.0), 1, 1e-5) << round;
    }
}
