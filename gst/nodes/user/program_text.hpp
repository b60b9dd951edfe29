// SPDX-License-Identifier: LGPL-2.1-or-later
// The two texts that are compiled for a user's code.
#pragma once

#include "nodes/user/signature.hpp"

namespace gstcl {

// A compiler describes only kernels. So each place that looks like the pixel function's definition gets a twin: an
// empty kernel with the same arguments, whose name begins with this. The preprocessor leaves the one that counts.
constexpr const char *twin_prefix = "gstcl_twin_";

// The text whose kernels the compiler is asked about. Raw kernels are in it as they were written.
std::string text_to_ask(const UserCode &code);

// The code with a kernel that calls each function. Such a caller has the function's arguments in their order, except:
// - A plane is a buffer and an offset.
// - A picture, and the position for the output, is a buffer and an int4 of width, height and pixels from row to row.
std::string text_with_callers(const UserCode &code, const std::vector<Signature> &signatures);
std::string caller_name(size_t index);

// The number of the line at which the user's code begins in either text.
size_t first_line_of_code(const std::string &text);

} // namespace gstcl
