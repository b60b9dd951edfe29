// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/convert/tap_tables.hpp"

#include "support/rounding.hpp"

#include <bit>
#include <climits>
#include <cmath>
#include <utility>

namespace gstcl {
namespace {

uint32_t float_word(double value)
{
    return std::bit_cast<uint32_t>(static_cast<float>(value));
}

// The input rows that output rows `upper` and `upper + 1` read.
Span rows_of_pair(const Taps &taps, int upper)
{
    int first = INT_MAX;
    int end = 0;
    for (int i = upper; i < std::min(upper + 2, taps.size()); i++) {
        if (taps.counts[i] > 0) {
            first = std::min(first, taps.firsts[i]);
            end = std::max(end, taps.last_of(i) + 1);
        }
    }
    return end == 0 ? Span{} : Span{first, end - first};
}

// The source rows of a band, with their number in front.
class RowList {
public:
    explicit RowList(uint32_t *words) : words_(words) {}
    RowList(const RowList &) = delete;
    RowList &operator=(const RowList &) = delete;
    ~RowList() { words_[0] = count_; }

    // Returns a place in the list that has `row`, and `next` after it unless the two are the same. Rows come in rising
    // order, so only the latest are worth a look.
    uint32_t place_of(uint32_t row, uint32_t next)
    {
        constexpr uint32_t latest = 4;
        uint32_t *const rows = words_ + 1;
        uint32_t place = count_ - std::min(count_, latest);
        while (place < count_ && (rows[place] != row || (next != row && place + 1 < count_ && rows[place + 1] != next)))
            place++;
        if (place == count_)
            rows[count_++] = row;
        if (place + 1 == count_ && next != row)
            rows[count_++] = next;
        return place;
    }

private:
    uint32_t *words_;
    uint32_t count_ = 0;
};

} // namespace

TapTable add_plain_taps(Tables &tables, const Taps &taps)
{
    const int pitch = taps.most + 2;
    const int at = tables.reserve(static_cast<size_t>(taps.size()) * pitch);
    for (int i = 0; i < taps.size(); i++) {
        uint32_t *entry = tables.from(at + i * pitch);
        entry[0] = float_word(taps.firsts[i]);
        entry[1] = float_word(taps.counts[i]);
        std::ranges::transform(taps.weights_of(i), entry + 2, float_word);
    }
    return {at, pitch};
}

int add_positions_across(Tables &tables, const PairTaps &taps, int pitch)
{
    const bool four = !taps.second.empty();
    const int at = tables.reserve(static_cast<size_t>(pitch) * (four ? 3 : 1));
    // The lanes beyond the picture repeat its last position, so that they read nothing else.
    const auto fill = [pitch](const std::vector<uint32_t> &positions, uint32_t *to) {
        std::fill(std::ranges::copy(positions, to).out, to + pitch, positions.back());
    };
    fill(taps.first, tables.from(at));
    if (four) {
        fill(taps.second, tables.from(at + pitch));
        std::ranges::transform(taps.share, tables.from(at + 2 * pitch), float_word);
    }
    return at;
}

int add_positions_down(Tables &tables, const PairTaps &taps)
{
    if (taps.second.empty())
        return tables.add(taps.first);
    std::vector<std::array<uint32_t, 4>> entries(taps.first.size());
    for (size_t i = 0; i < entries.size(); i++)
        entries[i] = {taps.first[i], taps.second[i], float_word(taps.share[i]), 0};
    return tables.add(entries);
}

int add_bands(Tables &tables, const PairTaps &taps, const Bands &bands)
{
    const bool four = !taps.second.empty();
    const int line_words = four ? 5 : 2;
    const int lines = static_cast<int>(taps.first.size());
    const bool falls = taps.first.front() > taps.first.back();
    const float scale = 1.0f / static_cast<float>(taps.whole());
    const int at = tables.reserve(static_cast<size_t>(divide_up(lines, bands.lines)) * bands.pitch);
    for (int top = 0; top < lines; top += bands.lines) {
        uint32_t *const entry = tables.from(at + top / bands.lines * bands.pitch);
        RowList list(entry + static_cast<ptrdiff_t>(bands.lines) * line_words);
        const auto add_position = [&](uint32_t position, uint32_t *words) {
            const uint32_t row = position >> taps.fraction_bits;
            const uint32_t share = position & taps.whole();
            const uint32_t next = std::min<uint32_t>(row + bands.row_step, bands.last_row);
            // A row that has no weight is not filtered.
            const uint32_t first = share == taps.whole() ? next : row;
            const uint32_t second = share == 0 ? row : next;
            words[0] = list.place_of(first, second);
            words[1] = std::bit_cast<uint32_t>(first == second ? 0 : static_cast<float>(share) * scale);
        };
        const int count = std::min(bands.lines, lines - top);
        for (int i = 0; i < count; i++) {
            const int line = falls ? count - 1 - i : i;
            uint32_t *const words = entry + static_cast<ptrdiff_t>(line) * line_words;
            add_position(taps.first[top + line], words);
            if (four) {
                add_position(taps.second[top + line], words + 2);
                words[4] = float_word(taps.share[top + line]);
            }
        }
    }
    return at;
}

TapTable add_row_pairs(Tables &tables, const Taps &taps, double scale)
{
    int most_rows = 0;
    for (int upper = 0; upper < taps.size(); upper += 2)
        most_rows = std::max(most_rows, rows_of_pair(taps, upper).length);
    const int pitch = 2 * (most_rows + 1);
    const int at = tables.reserve(static_cast<size_t>(divide_up(taps.size(), 2)) * pitch);
    for (int i = 0; i < taps.size(); i++) {
        uint32_t *entry = tables.from(at + i / 2 * pitch);
        const Span rows = rows_of_pair(taps, i / 2 * 2);
        entry[0] = rows.start;
        entry[1] = rows.length;
        for (int k = 0; k < taps.counts[i]; k++)
            entry[2 * (1 + taps.firsts[i] + k * taps.step - rows.start) + i % 2] =
                float_word(taps.weights_of(i)[k] * scale);
    }
    return {at, pitch};
}

BlockTable add_blocks(Tables &tables, const Taps &taps, int first, int lanes, double unit)
{
    int pairs = 0;
    for (int i = 0; i < taps.size(); i++)
        pairs = std::max(pairs, divide_up(taps.firsts[i] % 2 + taps.counts[i], 2));
    const int skipped = first % lanes;
    const int samples = taps.size() == 0 ? 0 : round_up(skipped + taps.size(), lanes);
    const int at = tables.reserve(static_cast<size_t>(samples) * (pairs + 1));
    for (int sample = 0; sample < samples; sample++) {
        const int i = std::clamp(sample - skipped, 0, taps.size() - 1);
        uint32_t *lane = tables.from(at + sample / lanes * lanes * (pairs + 1) + sample % lanes);
        lane[0] = taps.firsts[i] & ~1;
        // Rounding the running sum instead of each weight keeps a flat colour exactly as it is.
        double sum = 0;
        int64_t rounded = 0;
        int tap = taps.firsts[i] % 2;
        for (const float weight : taps.weights_of(i)) {
            sum += weight;
            const int64_t before = std::exchange(rounded, std::llround(sum * unit));
            lane[(1 + tap / 2) * lanes] |= static_cast<uint32_t>((rounded - before) & 0xffff) << 16 * (tap % 2);
            tap++;
        }
    }
    return {at, pairs};
}

} // namespace gstcl
