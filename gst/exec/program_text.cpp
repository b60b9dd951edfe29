// SPDX-License-Identifier: LGPL-2.1-or-later
#include "exec/program_text.hpp"

#include "exec/format_macros.hpp"
#include "support/text.hpp"

#include <set>

namespace gstcl {
namespace {

template <typename Function>
void for_each_word(std::string_view words, Function function)
{
    for (size_t at = 0, end = 0; at < words.size(); at = end + 1) {
        end = std::min(words.find(' ', at), words.size());
        if (end > at)
            function(words.substr(at, end - at));
    }
}

std::string definition(std::string_view name, std::string_view value)
{
    return concat("#define ", name, " ", value, "\n");
}

std::string operation_prefix(int operation)
{
    return operation == KernelSpec::no_operation ? "" : concat("operation", operation, "_");
}

std::string parameter_name(const KernelSpec::Value &value)
{
    return concat(operation_prefix(value.operation), value.name);
}

// The buffer of plane p, among the parameters that are named by this prefix and a digit.
std::string buffer_of_plane(const KernelSpec &spec, std::string_view prefix)
{
    std::vector<std::string> buffers;
    for (const KernelSpec::Value &value : spec.values())
        if (value.name == concat(prefix, buffers.size()))
            buffers.emplace_back(value.name);
    return buffers.empty() ? "" : choice("p", buffers.size(), [&buffers](size_t p) { return buffers[p]; });
}

// What kernels/common.cl, frames.cl and formats.cl say that the host defines.
std::string common_definitions(const KernelSpec &spec)
{
    std::vector<std::string> of_kernel, of_functions, arguments;
    for (const KernelSpec::Value &value : spec.values()) {
        const std::string &name = arguments.emplace_back(parameter_name(value));
        of_functions.push_back(concat(value.type, " ", name));
        // No byte that a kernel writes is reached through another pointer. Only the kernel itself says so, because
        // Oclgrind cannot run what LLVM makes of `restrict` in an inlined function.
        of_kernel.push_back(concat(value.type, value.type.ends_with('*') ? "restrict " : " ", name));
    }
    std::string operated = "(pixels)";
    for (int operation = 0; operation < spec.operations(); operation++)
        operated = concat(operation_prefix(operation), "operate(", operated, ", ARGUMENTS)");
    std::string text =
        concat(definition("KERNEL_NAME", spec.kernel_name()), definition("KERNEL_PARAMETERS", join(of_kernel, ", ")),
               definition("PARAMETERS", join(of_functions, ", ")), definition("ARGUMENTS", join(arguments, ", ")),
               definition("OPERATE(pixels)", operated), definition("SRC_DATA(p)", buffer_of_plane(spec, "src")),
               definition("DST_DATA(p)", buffer_of_plane(spec, "dst")));
    for (const KernelSpec::Definition &constant : spec.definitions())
        if (constant.operation == KernelSpec::no_operation)
            text += definition(constant.name, concat(constant.value));
    for (const auto &[prefix, format] : spec.formats())
        for (const Macro &macro : format_macros(*format))
            text += definition(concat(prefix, macro.name), macro.text);
    return text;
}

// An operation's file names its functions, constants and parameters as if it were alone.
std::string operation_text(const KernelSpec &spec, const KernelSpec::File &file)
{
    const std::string prefix = operation_prefix(file.operation);
    std::string before, after;
    const auto forget = [&after](std::string_view name) { after += concat("#undef ", name, "\n"); };
    const auto define = [&](std::string_view name, std::string_view value) {
        before += definition(name, value);
        forget(name);
    };
    for (const KernelSpec::Definition &constant : spec.definitions())
        if (constant.operation == file.operation)
            define(constant.name, concat(constant.value));
    for (const KernelSpec::Value &value : spec.values())
        if (value.operation == file.operation)
            define(value.name, parameter_name(value));
    for_each_word(file.file->functions, [&](std::string_view name) { define(name, concat(prefix, name)); });
    for_each_word(file.file->macros, forget);
    return concat(before, file.file->text, after);
}

// Appends those of the files that it includes which are not there yet, each after those that it includes in turn.
void add_included(std::string &text, std::set<const KernelFile *> &added, const KernelFile &file)
{
    for (const KernelFile *included : file.includes) {
        if (!included || !added.insert(included).second)
            continue;
        add_included(text, added, *included);
        text += included->text;
    }
}

} // namespace

std::string program_text(const KernelSpec &spec)
{
    std::string text = common_definitions(spec);
    std::set<const KernelFile *> added;
    for (const KernelSpec::File &file : spec.files()) {
        if (!file.file) {
            text += file.generated->text;
            continue;
        }
        add_included(text, added, *file.file);
        if (file.operation != KernelSpec::no_operation)
            text += operation_text(spec, file);
        else if (added.insert(file.file).second)
            text += file.file->text;
    }
    return text;
}

} // namespace gstcl
