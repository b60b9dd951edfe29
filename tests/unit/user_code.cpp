// SPDX-License-Identifier: LGPL-2.1-or-later
#include "expect_error.hpp"
#include "nodes/user/numbers.hpp"
#include "nodes/user/program_text.hpp"
#include "nodes/user/work_size.hpp"
#include "support/owned.hpp"

using namespace gstcl;
using UserNumbers = WithGStreamer;

namespace {

Bytes packed(const char *type, const std::string &value)
{
    const Owned<GstStructure> fields(gst_structure_from_string(("p,a=" + value).c_str(), nullptr));
    return NumberType::named(type).value_or(NumberType{}).pack(gst_structure_get_value(fields.get(), "a"));
}

} // namespace

TEST_F(UserNumbers, ValuesTakeTheLayoutOfTheirType)
{
    EXPECT_EQ(packed("float", "2"), (Bytes{0, 0, 0, 0x40}));
    EXPECT_EQ(packed("short2", "<-2,256>"), (Bytes{0xfe, 0xff, 0, 1}));
    EXPECT_EQ(packed("uchar3", "<<1,2,3>,<4,5,255>>"), (Bytes{1, 2, 3, 0, 4, 5, 255, 0}));
    EXPECT_EQ(packed("int", "true"), (Bytes{1, 0, 0, 0}));
}

TEST_F(UserNumbers, WhatDoesNotFitGivesNothing)
{
    for (const auto &[type, value] : {std::pair("uchar", "256"),
                                      {"char", "-129"},
                                      {"uint", "-1"},
                                      {"int", "1.5"},
                                      {"long", "1e19"},
                                      {"float2", "<1,2,3>"},
                                      {"float", "text"}})
        EXPECT_EQ(packed(type, value), Bytes{}) << type << " " << value;
}

TEST(UserText, SaysOnWhichLineTheCodeBegins)
{
    for (const char *function : {"kernel void process(global uchar *out0) {}", "float4 process(Input input) {}"}) {
        UserCode code;
        code.text = std::string("// First\n") + function;
        code.names = {"process"};
        const std::string text = text_to_ask(code);
        const std::string before = text.substr(0, text.find("// First"));
        EXPECT_EQ(first_line_of_code(text), 1 + std::ranges::count(before, '\n'));
    }
}

TEST(WorkSizes, TheDefaultGroupDividesThePictureWithinTheDevicesLimits)
{
    const auto group = [](uint64_t local_bytes, Size picture, size_t most) {
        return exact_work_size({.local_bytes = local_bytes}, {}, picture, {most, {most, most}}).local;
    };
    EXPECT_EQ(group(0, {1920, 1080}, 256), (Items{64, 4}));
    EXPECT_EQ(group(4, {1920, 1080}, 256), (Items{16, 15}));
    EXPECT_EQ(group(4, {1920, 1080}, 64), (Items{16, 4}));
    EXPECT_EQ(group(0, {683, 7}, 256), (Items{1, 1}));
}

TEST(WorkSizes, ARequiredGroupIsTakenAndNothingElse)
{
    const Signature kernel = {.name = "f", .required_group = {8, 2, 1}};
    const GroupLimits limits = {64, {64, 64}};
    EXPECT_EQ(exact_work_size(kernel, {}, {16, 4}, limits).local, (Items{8, 2}));
    EXPECT_TRUE(refuses([&] { exact_work_size(kernel, {}, {17, 5}, limits); }, "global-size=<24,6>"));
    EXPECT_TRUE(refuses(
        [&] {
            exact_work_size(kernel, {.local = Items{4, 4}}, {16, 4}, limits);
        },
        "reqd_work_group_size"));
}
