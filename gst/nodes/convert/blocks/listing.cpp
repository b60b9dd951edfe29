// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/convert/blocks/listing.hpp"

#include "support/text.hpp"

#include <glib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>

namespace gstcl {
namespace {

// A value is named "v" and the number of its line. The first is the one that the line declares, if any.
std::vector<size_t> values_named_in(const std::string &text)
{
    std::vector<size_t> values;
    for (size_t at = text.find('v'); at != std::string::npos; at = text.find('v', at + 1))
        if (size_t line = 0; std::from_chars(&text[at + 1], text.data() + text.size(), line).ec == std::errc())
            values.push_back(line);
    return values;
}

// Joins neighbouring lanes of one vector into a swizzle, which compilers take in much faster than single lanes.
std::vector<std::string> with_swizzles(const std::vector<std::string> &lanes)
{
    const auto vector_of = [](std::string_view lane) {
        lane.remove_suffix(1);
        return lane.ends_with(".s") ? lane : "";
    };
    std::vector<std::string> parts;
    for (size_t first = 0, count = 0; first < lanes.size(); first += count) {
        const std::string_view vector = vector_of(lanes[first]);
        count = 1;
        while (!vector.empty() && first + count < lanes.size() && vector_of(lanes[first + count]) == vector)
            count++;
        count = std::bit_floor(count);
        parts.push_back(lanes[first]);
        for (size_t i = 1; i < count; i++)
            parts.back() += lanes[first + i].back();
    }
    return parts;
}

} // namespace

std::string Listing::value(std::string_view type, const std::string &expression, int registers)
{
    const auto [entry, is_new] = names_.try_emplace(expression, concat("v", lines_.size()));
    if (is_new)
        lines_.push_back({concat("const ", type, " ", entry->second, " = ", expression, ";"), registers});
    return entry->second;
}

void Listing::statement(std::string text)
{
    if (names_.try_emplace(text).second)
        lines_.push_back({std::move(text), 0});
}

Listing::Code Listing::finish() const
{
    Code code;
    std::vector<bool> is_needed(lines_.size());
    // Going backwards, a value is in use from the first line that names it to its own.
    int in_use = 0;
    for (size_t i = lines_.size(); i-- > 0;) {
        if (lines_[i].registers != 0 && !is_needed[i])
            continue;
        is_needed[i] = true;
        in_use -= lines_[i].registers;
        for (const size_t value : values_named_in(lines_[i].text)) {
            in_use += is_needed[value] ? 0 : lines_[value].registers;
            is_needed[value] = true;
        }
        code.registers = std::max(code.registers, in_use);
        code.instructions += lines_[i].registers;
        code.accesses += lines_[i].text.find("*(global") != std::string::npos ? 1 : 0;
    }
    for (size_t i = 0; i < lines_.size(); i++)
        if (is_needed[i])
            code.text += concat("    ", lines_[i].text, "\n");
    return code;
}

std::string float_literal(float number)
{
    std::array<char, G_ASCII_DTOSTR_BUF_SIZE> digits = {};
    return concat(g_ascii_formatd(digits.data(), digits.size(), "%.8e", number), "f");
}

std::string vector_literal(std::string_view type, std::vector<std::string> parts, int lanes)
{
    const bool all_same = std::ranges::count(parts, parts.front()) == std::ssize(parts);
    parts.resize(all_same ? 1 : lanes, std::string(parts.back()));
    return concat("(", type, lanes > 1 ? concat(lanes) : "", ")(", join(with_swizzles(parts), ", "), ")");
}

const char *type_with_bytes(int bytes)
{
    return bytes == 1 ? "uchar" : bytes == 2 ? "ushort" : "uint";
}

std::string lane_of(const std::string &vector, int lane)
{
    return concat(vector, ".s", lane_digits[lane]);
}

} // namespace gstcl
