// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/convert/blocks/samples.hpp"

#include "nodes/convert/blocks/listing.hpp"
#include "support/rounding.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace gstcl {
namespace {

// The size of the elements that each hold a whole sample, or 0 in a bit stream, which has none.
int element_bytes(const LoadedRow &row)
{
    const Component &c = row.component;
    const int most = std::min(row.chunks.bytes, 4);
    // A CPU is quicker to mask whole cells than to shuffle bytes out of them.
    if (row.block.on_cpu && fills_words(c) && c.group_bits <= 8 * most)
        return c.group_bits / 8;
    for (int size = 1; size <= most && !row.block.step.source.format.msb_first; size *= 2) {
        const auto is_within = [&](int bit) { return bit % (8 * size) + c.depth <= 8 * size; };
        if (c.group_bits % (8 * size) == 0 && std::ranges::all_of(c.bits, is_within))
            return size;
    }
    return 0;
}

// A vector with a lane for each bit.
template <typename Function>
std::string for_bits(const LoadedRow &row, const std::vector<int> &bits, const char *type, Function lane)
{
    std::vector<std::string> parts(bits.size());
    std::ranges::transform(bits, parts.begin(), lane);
    return vector_literal(type, parts, row.block.lanes());
}

// The uchars, ushorts or uints that hold these bits, or those that lie `further` bits on.
std::string elements_at(const LoadedRow &row, const std::vector<int> &bits, int size, int further = 0)
{
    const int count = 4 * row.chunks.words() / size;
    return for_bits(row, bits, type_with_bytes(size), [&](int bit) {
        const int chunk = divide_down(bit + further, 8 * row.chunks.bytes);
        const int element = (bit + further - 8 * chunk * row.chunks.bytes) / 8 / size;
        const std::string words = row.words_of(chunk);
        return count == 1 ? words : lane_of(concat("as_", type_with_bytes(size), count, "(", words, ")"), element);
    });
}

} // namespace

bool fills_words(const Component &component)
{
    return component.bits.size() == 1 && (component.group_bits == 16 || component.group_bits == 32);
}

std::string codes_in(const LoadedRow &row, const std::vector<int> &bits)
{
    const int depth = row.component.depth;
    const auto widened = [&](int size, int further) {
        return concat("WIDEN((", elements_at(row, bits, size, further), "))");
    };
    const auto masked = [&](const std::string &words, auto shift) {
        return concat("(", words, " >> ", for_bits(row, bits, "uint", [&](int bit) { return concat(shift(bit)); }),
                      " & ", (1u << depth) - 1, "u)");
    };
    if (const int size = element_bytes(row))
        return masked(widened(size, 0), [&](int bit) { return bit & (8 * size - 1); });
    const std::string first = widened(1, 0);
    const std::string last = widened(1, depth - 1);
    if (row.block.step.source.format.msb_first)
        return masked(concat("(", first, " << 8 | ", last, ")"), [&](int bit) { return 16 - depth - (bit & 7); });
    return masked(concat("(", last, " << 8 | ", first, ")"), [](int bit) { return bit & 7; });
}

std::string values_in(const LoadedRow &row, const std::vector<int> &bits)
{
    if (element_bytes(row) == 1 && row.component.depth == 8)
        return concat("CONVERT(floatN, ", elements_at(row, bits, 1), ")");
    return concat("values_of_codes(", codes_in(row, bits), ")");
}

} // namespace gstcl
