// SPDX-License-Identifier: LGPL-2.1-or-later
#include "render/tap_tables.hpp"

#include "plan/line_reuse.hpp"
#include "support/error.hpp"
#include "support/rounding.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace gstcl {
namespace {

// Every table begins where the widest vector of lanes may be loaded.
constexpr size_t table_alignment = 8;
constexpr size_t max_table_words = 1 << 28;

// A table is, for each group of lanes and each tap, the lanes' indices and then their weights. Slots with fewer taps
// than `count` are filled up with weights of zero. `sample_of` gives the output sample that a lane of a group makes.
template <typename SampleOf>
void write_taps(cl_int *table, const Taps &taps, int count, int groups, int lanes, SampleOf sample_of)
{
    if (taps.count == 0)
        return;
    const int last = static_cast<int>(taps.index.size()) / taps.count - 1;
    for (int group = 0; group < groups; group++)
        for (int lane = 0; lane < lanes; lane++) {
            const int from = std::min(sample_of(group, lane), last) * taps.count;
            for (int k = 0; k < count; k++) {
                cl_int *entry = &table[(group * count + k) * 2 * lanes + lane];
                entry[0] = taps.index[from + (k < taps.count ? k : std::max(0, taps.count - 2 + k % 2))];
                entry[lanes] = k < taps.count ? std::bit_cast<cl_int>(taps.weight[from + k]) : 0;
            }
        }
}

size_t aligned(size_t words)
{
    return round_up(words, table_alignment);
}

// From rows of pixels to rows of the pair's output grid.
int on_grid(int rows, const Pass &pass, int pair)
{
    return pair < 2 ? rows : divide_up(rows, 1 << pass.target.format.y_shift());
}

// A work-item begins with a row of 4:2:0 chroma, and with the first of the rows that share their lines.
int item_rows(const Pass &pass, const Tuning &tuning)
{
    const Placement &placement = pass.slots.front().placement;
    const int lines = oriented(placement.region.size(), placement.orientation).height;
    const int rows = tuning.resample_rows * placement.picture.height / std::max({lines, placement.picture.height, 1});
    const int step = std::max(2, tuning.sharing_rows(pass));
    return std::max(1, rows / step) * step;
}

std::vector<std::array<Taps, grid_pairs>> reused_down_taps(const Pass &pass, const Tuning &tuning)
{
    std::vector<std::array<Taps, grid_pairs>> downs(pass.slots.size());
    for (size_t slot = 0; slot < pass.slots.size(); slot++)
        for (int pair = 0; pair < grid_pairs; pair++) {
            const Taps &taps = pass.slots[slot].down[pair];
            downs[slot][pair] = pass.is_narrow()    ? hold_lines(taps, pass.transposed())
                                : pass.transposed() ? taps
                                                    : share_lines(taps, on_grid(tuning.sharing_rows(pass), pass, pair));
        }
    return downs;
}

} // namespace

void append_taps(Arguments &arguments, const Pass &pass, const Tuning &tuning)
{
    KernelSettings &settings = arguments.settings;
    settings.item_rows = item_rows(pass, tuning);
    const int lanes = tuning.lanes;
    const int blocks = divide_up(pass.target.size.width, 2 * lanes);
    const auto groups = [&](int pair) { return pair < 2 ? 2 * blocks : blocks; };
    const auto rows = [&](int pair) {
        return on_grid(round_up(pass.target.size.height, tuning.sharing_rows(pass)), pass, pair);
    };
    const auto downs = reused_down_taps(pass, tuning);

    settings.first_slot = static_cast<int>(aligned(arguments.tables.size()));
    size_t slot_words = table_alignment;
    const auto reserve = [&](size_t words) {
        if ((slot_words + words) * pass.slots.size() > max_table_words)
            throw Error(Error::Kind::Settings,
                        "The filter's tables would exceed the limit of 1 GiB. Use a narrower method or fewer regions.");
        return static_cast<int>(std::exchange(slot_words, slot_words + aligned(words)));
    };
    for (int pair = 0; pair < grid_pairs; pair++) {
        settings.single_tap[pair] = true;
        for (size_t slot = 0; slot < pass.slots.size(); slot++) {
            const Taps &across = pass.slots[slot].across[pair];
            settings.single_tap[pair] &= across.used <= 1;
            settings.across_taps[pair] = std::max(settings.across_taps[pair], across.count);
            settings.down_taps[pair] = std::max(settings.down_taps[pair], downs[slot][pair].count);
        }
        settings.across_at[pair] = reserve(size_t{2} * lanes * groups(pair) * settings.across_taps[pair]);
        settings.down_at[pair] = reserve(size_t{2} * rows(pair) * settings.down_taps[pair]);
    }
    settings.slot_words = static_cast<int>(slot_words);
    arguments.tables.resize(settings.first_slot + slot_words * pass.slots.size());

    // On the full grid a block's even pixels are one group, and its odd pixels the next.
    const auto pixel_of = [&](int group, int lane) { return group / 2 * 2 * lanes + 2 * lane + group % 2; };
    const auto chroma_of = [&](int group, int lane) {
        return (group * 2 * lanes >> pass.target.format.x_shift()) + lane;
    };
    cl_int *table = &arguments.tables[settings.first_slot];
    for (size_t slot = 0; slot < pass.slots.size(); slot++) {
        std::ranges::copy(pass.slots[slot].placement.picture.corners(), table);
        for (int pair = 0; pair < grid_pairs; pair++) {
            write_taps(table + settings.across_at[pair], pass.slots[slot].across[pair], settings.across_taps[pair],
                       groups(pair), lanes,
                       [&](int group, int lane) { return pair < 2 ? pixel_of(group, lane) : chroma_of(group, lane); });
            write_taps(table + settings.down_at[pair], downs[slot][pair], settings.down_taps[pair], rows(pair), 1,
                       [](int row, int) { return row; });
        }
        table += slot_words;
    }
}

} // namespace gstcl
