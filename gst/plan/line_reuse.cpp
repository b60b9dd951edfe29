// SPDX-License-Identifier: LGPL-2.1-or-later
#include "plan/line_reuse.hpp"

#include "support/rounding.hpp"

#include <algorithm>

namespace gstcl {

Taps hold_lines(const Taps &taps, bool paired)
{
    const int step = paired ? 2 : 1;
    Taps held = {.count = taps.count, .used = taps.count, .weight = std::vector<float>(taps.weight.size())};
    // A line, or a pair, is named by its first tap's index.
    std::vector<int> places(taps.count / step, taps.index.empty() ? 0 : taps.index.front());
    std::vector<bool> needed;
    for (size_t row = 0; row < taps.index.size(); row += taps.count) {
        needed.assign(places.size(), false);
        // The lines that are there already claim their places first, and the others then take what is left.
        for (const bool placing : {false, true})
            for (int k = 0; k < taps.count; k++) {
                if (taps.weight[row + k] == 0)
                    continue;
                const int line = taps.index[row + k - k % step];
                size_t place = std::ranges::find(places, line) - places.begin();
                if (place == places.size() && !placing)
                    continue;
                if (place == places.size())
                    place = std::find(needed.begin(), needed.end(), false) - needed.begin();
                places[place] = line;
                needed[place] = true;
                if (placing)
                    held.weight[row + place * step + k % step] += taps.weight[row + k];
            }
        for (int k = 0; k < taps.count; k++)
            held.index.push_back(places[k / step] + k % step);
    }
    return held;
}

Taps share_lines(const Taps &taps, int rows)
{
    if (taps.count == 0)
        return taps;
    const size_t run_taps = static_cast<size_t>(rows) * taps.count;
    Taps shared;
    std::vector<std::vector<int>> lists(divide_up(taps.index.size(), run_taps));
    for (size_t k = 0; k < taps.index.size(); k++)
        if (taps.weight[k] != 0)
            lists[k / run_taps].push_back(taps.index[k]);
    for (std::vector<int> &list : lists) {
        std::ranges::sort(list);
        list.erase(std::unique(list.begin(), list.end()), list.end());
        shared.count = shared.used = std::max<int>(shared.count, list.size());
    }

    for (size_t first = 0; first < taps.index.size(); first += taps.count) {
        const std::vector<int> &list = lists[first / run_taps];
        const size_t start = shared.index.size();
        shared.index.insert(shared.index.end(), list.begin(), list.end());
        shared.index.resize(start + shared.count, list.back());
        shared.weight.resize(start + shared.count);
        for (size_t k = first; k < first + taps.count; k++)
            if (taps.weight[k] != 0)
                shared.weight[start + (std::ranges::lower_bound(list, taps.index[k]) - list.begin())] += taps.weight[k];
    }
    return shared;
}

} // namespace gstcl
