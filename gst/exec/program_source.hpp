// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "plan/kernel_spec.hpp"

#include <map>

namespace gstcl {

// The text of a program, with a kernel for each different spec.
class ProgramSource {
public:
    // Returns false if the spec's kernel is there already.
    bool add(const KernelSpec &spec);

    const std::string &text() const { return text_; }
    const std::string &build_options() const { return build_options_; }
    // By their specs' signatures.
    const std::map<std::string, std::string> &kernel_names() const { return kernel_names_; }

private:
    std::string text_;
    // Without -w, some drivers print warnings to the application's stderr.
    std::string build_options_ = "-cl-std=CL1.2 -w";
    std::map<std::string, std::string> kernel_names_;
};

} // namespace gstcl
