// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace gstcl {

// A grader's look-up table for R'G'B': a curve for each component, a cube, or the curves and then the cube.
struct Lut {
    using Rgb = std::array<double, 3>;

    struct Table {
        // The number of entries along an axis.
        int size = 0;
        int first_entry = 0;
        // The inputs that the first and the last entry of each axis are for.
        Rgb low = {0, 0, 0};
        Rgb high = {1, 1, 1};
    };

    // The fourth float is padding, so that a kernel gets an entry with one load.
    static constexpr int floats_per_entry = 4;

    std::optional<Table> curves;
    // Red changes fastest, and blue slowest.
    std::optional<Table> cube;
    std::vector<float> entries;
    // The file's keywords that have no effect.
    std::vector<std::string> idle_keywords;

    // `table` is `curves` for the first and `cube` for the second. lut_curves.cl and lut_cube.cl in
    // kernels/convert/colour compute the same.
    Rgb through_curves(const Table &table, const Rgb &colour) const;
    Rgb through_cube(const Table &table, const Rgb &colour) const;
};

} // namespace gstcl
