// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <string>
#include <vector>

namespace gstcl {

// The OpenCL C that clkernel is to run. See docs/clkernel.md.
struct UserCode {
    // With plain line ends and no byte-order mark.
    std::string text;
    std::string file_name;
    // The functions to run, in order.
    std::vector<std::string> names;
    std::string build_options;
};

// Takes the values of clkernel's properties. Throws if the file cannot be read, or if kernel-name is not a list of
// names.
UserCode load_user_code(const std::string &location, const std::string &source, const std::string &kernel_name,
                        const std::string &build_options);

// Each match of a Perl pattern, as a view of `text`, which need not be UTF-8.
std::vector<std::string_view> find_all(const std::string &pattern, const std::string &text);

} // namespace gstcl
