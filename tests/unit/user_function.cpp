// SPDX-License-Identifier: LGPL-2.1-or-later
#include "plan/user_function.hpp"
#include "expect_error.hpp"
#include "support/owned.hpp"

#include <bit>

using namespace gstcl;
using UserFunctions = WithGStreamer;

TEST_F(UserFunctions, OnlyTheDefinitionCounts)
{
    const UserFunction function = parse_user_function("\xef\xbb\xbf// float4 f(int a) {}\r\n"
                                                      "#define CALL f(1) \\\r\n f(2)\r\n"
                                                      "/* kernel void f(int b) {} */ float4 f(Input, int2, uint);\r\n"
                                                      "float4 g(Input i, int2 p) { return f(i, p, 1); }\r\n"
                                                      "float4 f(Input in, const int2 at, unsigned int n) { return 0; }",
                                                      "a.cl", "f", "");
    EXPECT_FALSE(function.raw);
    ASSERT_EQ(function.arguments.size(), 3);
    EXPECT_EQ(function.arguments[2].name, "n");
    EXPECT_EQ(function.arguments[2].scalar, "uint");
}

TEST_F(UserFunctions, ParametersAreBoundByNameInTheOrderOfTheArguments)
{
    const UserFunction function =
        parse_user_function("__kernel void f(float2 a, __global uchar *restrict out0, int b) {}", "a.cl", "f", "");
    const auto bind = [&](const char *text) {
        return bind_parameters(function, Owned<GstStructure>(gst_structure_from_string(text, nullptr)).get());
    };
    EXPECT_EQ(bind("p,b=-1,a=<0.5,2.0>"),
              (std::vector{std::bit_cast<uint32_t>(0.5f), std::bit_cast<uint32_t>(2.0f), UINT32_MAX}));
    EXPECT_TRUE(refuses([&] { bind("p,b=1.5,a=<0.5,2.0>"); }, "field b"));
    EXPECT_TRUE(refuses([&] { bind("p,b=1,a=<0.5>"); }, "field a"));
    EXPECT_TRUE(refuses([&] { bind("p,b=1"); }, "argument a"));
}
