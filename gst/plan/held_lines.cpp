// SPDX-License-Identifier: LGPL-2.1-or-later
#include "plan/held_lines.hpp"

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

} // namespace gstcl
