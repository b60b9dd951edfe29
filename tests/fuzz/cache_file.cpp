// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/binary_cache.hpp"

#include <fuzzer/FuzzedDataProvider.h>
#include <glib.h>

// A file is either whole, or refused.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    using gstcl::BinaryCache;
    FuzzedDataProvider input(data, size);
    const gstcl::Binary binary = input.ConsumeBytes<unsigned char>(input.ConsumeIntegralInRange(1, 64));
    const std::string whole = BinaryCache::encode("key", binary);
    std::string file = whole;
    const size_t at = input.ConsumeIntegralInRange<size_t>(0, file.size());
    const size_t cut = input.ConsumeIntegral<uint8_t>();
    file.replace(at, cut, input.ConsumeRemainingBytesAsString());

    const auto decoded = BinaryCache::decode("key", file);
    g_assert_true(decoded.has_value() == (file == whole && !binary.empty()));
    g_assert_true(!decoded || *decoded == binary);
    return 0;
}
