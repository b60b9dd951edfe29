// SPDX-License-Identifier: LGPL-2.1-or-later
#include "plan/user_function.hpp"
#include "support/error.hpp"

#include <fuzzer/FuzzedDataProvider.h>

// Random bytes would seldom reach a signature, so the source is put together from its words too.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    FuzzedDataProvider input(data, size);
    std::string source;
    while (input.remaining_bytes() > 0) {
        source += input.PickValueInArray({"kernel void f(",
                                          "float4 f(Input i, int2 p",
                                          "global uchar *out0",
                                          "unsigned ",
                                          "const ",
                                          "float3 a",
                                          "f",
                                          "(",
                                          ")",
                                          ",",
                                          ";",
                                          "{",
                                          "}",
                                          "/*",
                                          "*/",
                                          "//",
                                          "#",
                                          "\\\n",
                                          "\n",
                                          "\"",
                                          ""});
        if (input.ConsumeIntegralInRange(0, 7) == 0)
            source += input.ConsumeRandomLengthString(4);
    }
    try {
        for (const gstcl::UserArgument &argument : gstcl::parse_user_function(source, "fuzz.cl", "f", "").arguments)
            g_assert_true(argument.plane < 4 && argument.count <= 4);
    } catch (const gstcl::Error &) {
        // A refusal is a right answer.
    }
    return 0;
}
