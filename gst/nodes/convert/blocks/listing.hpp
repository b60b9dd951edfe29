// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

namespace gstcl {

// Straight-line OpenCL C in which each value is computed once and gets a name of its own. From those names it also
// tells how many registers the code needs.
class Listing {
public:
    struct Code {
        std::string text;
        // The most that are in use at once, if a compiler keeps the order of the statements.
        int registers = 0;
        // A rough count of a GPU's instructions, and the number of loads and stores.
        int instructions = 0;
        int accesses = 0;
    };

    // Returns the name of the value, which takes this many registers. The same expression gets the same name again.
    std::string value(std::string_view type, const std::string &expression, int registers);
    // The same text a second time adds nothing.
    void statement(std::string text);

    // Leaves out the values that no statement needs.
    Code finish() const;

private:
    struct Line {
        std::string text;
        // 0 for a statement.
        int registers;
    };

    std::vector<Line> lines_;
    std::unordered_map<std::string, std::string> names_;
};

// A literal that gives exactly this float, in any locale.
std::string float_literal(float number);

// A vector with these lanes, such as "(float4)(v1.s01, a, a)". The last one is repeated until there are enough.
std::string vector_literal(std::string_view type, std::vector<std::string> parts, int lanes);

// uchar, ushort or uint.
const char *type_with_bytes(int bytes);

constexpr std::string_view lane_digits = "0123456789abcdef";
// One lane of a vector, such as "v3.sa".
std::string lane_of(const std::string &vector, int lane);

} // namespace gstcl
