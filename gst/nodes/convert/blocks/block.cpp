// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/convert/blocks/block.hpp"

#include "nodes/convert/blocks/listing.hpp"
#include "support/text.hpp"

#include <numeric>

namespace gstcl {

Chunks Chunks::of(const PixelFormat &format, int plane, const PlaneLayout &layout, int spacing, bool on_cpu)
{
    const int pitch = format.tiling ? format.tiling->row_bytes[plane] : layout.stride;
    const int longest = std::gcd(16, spacing | (format.tiling ? pitch : 0));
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

} // namespace gstcl
