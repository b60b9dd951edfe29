// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/user/program_text.hpp"

#include <fuzzer/FuzzedDataProvider.h>
#include <glib.h>

// Random bytes would seldom reach a signature, so the source is put together from its words too.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    FuzzedDataProvider input(data, size);
    std::string source;
    while (input.remaining_bytes() > 0) {
        source += input.PickValueInArray({"float4 f(", "Input i, int2 p", "const ", "float ", "f", "(", ")", ";", "{",
                                          "/*", "*/", "//", "\\\n", "\n", "\"", "'", ""});
        if (input.ConsumeIntegralInRange(0, 7) == 0)
            source += input.ConsumeRandomLengthString(4);
    }
    // Whatever is added, all of the user's code is still there in its order.
    const std::string asked = gstcl::text_to_ask({source, "fuzz.cl", {"f"}});
    size_t at = 0;
    for (const char letter : source) {
        at = asked.find(letter, at);
        g_assert_true(at++ != std::string::npos);
    }
    return 0;
}
