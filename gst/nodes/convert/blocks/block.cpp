// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/convert/blocks/block.hpp"

#include "nodes/convert/blocks/listing.hpp"
#include "support/text.hpp"

#include <numeric>

namespace gstcl {

Chunks Chunks::of(const PixelFormat &format, int plane, const PlaneLayout &layout, int spacing, bool on_cpu,
                  int sample_bytes)
{
    const int pitch = format.tiling ? format.tiling->row_bytes[plane] : layout.stride;
    const int longest = std::gcd(on_cpu ? 16 * sample_bytes : 16, spacing | (format.tiling ? pitch : 0));
    const int aligned = std::gcd(longest, pitch | static_cast<int>(layout.offset));
    if (on_cpu)
        return {longest, false};
    const int bytes = std::max(aligned, std::min(longest, 4));
    return {bytes, bytes == aligned};
}

std::string Chunks::type() const
{
    return concat(are_aligned ? "Aligned" : "Unaligned", bytes);
}

std::string Chunks::vector_type() const
{
    return bytes < 4 ? type_with_bytes(bytes) : words_type();
}

std::string Chunks::words_type() const
{
    return words() > 1 ? concat("uint", words()) : "uint";
}

void Block::prefetch(Listing &listing, int byte, const std::string &pointer, bool goes_backwards) const
{
    constexpr int cache_line = 64;
    constexpr int distance = 16 * cache_line;
    if (on_cpu && byte % cache_line == 0)
        listing.statement(concat("PREFETCH(", pointer, goes_backwards ? " - " : " + ", distance, ");"));
}

} // namespace gstcl
