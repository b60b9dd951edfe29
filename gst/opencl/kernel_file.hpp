// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <array>
#include <string_view>

namespace gstcl {

// A file of kernels/, as embed.py makes it. The lists have spaces between their names.
struct KernelFile {
    std::string_view stem;
    // Without its #include lines, since a driver has no files to look in.
    std::string_view text;
    // What those lines name. The rest are null.
    std::array<const KernelFile *, 16> includes;
    // A kernel may have an operation's file twice, and then renames its functions and undefines its macros in between.
    std::string_view functions;
    std::string_view macros;
};

} // namespace gstcl
