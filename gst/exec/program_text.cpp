// SPDX-License-Identifier: LGPL-2.1-or-later
#include "exec/program_text.hpp"

#include "exec/format_macros.hpp"
#include "support/text.hpp"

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

// One program holds several kernels that are made of the same files. A scope keeps them apart: it undefines its macros
// at its end, and renames its functions and types with a prefix.
class Scope {
public:
    Scope(std::string &text, std::string prefix) : text_(text), prefix_(std::move(prefix)) {}

    template <typename Value>
    void define(std::string_view name, const Value &value)
    {
        text_ += concat("#define ", name, " ", value, "\n");
        forget(name.substr(0, name.find('(')));
    }

    void include(const KernelFile &file)
    {
        for_each_word(file.names, [this](std::string_view name) { define(name, concat(prefix_, name)); });
        for_each_word(file.macros, [this](std::string_view name) { forget(name); });
        text_ += file.text;
    }

    void end() { text_ += ending_; }

private:
    void forget(std::string_view macro) { ending_ += concat("#undef ", macro, "\n"); }

    std::string &text_;
    std::string prefix_;
    std::string ending_;
};

std::string operation_prefix(int operation)
{
    return operation == KernelSpec::no_operation ? "" : concat("operation", operation, "_");
}

std::string parameter_name(const KernelSpec::Value &value)
{
    return concat(operation_prefix(value.operation), value.name);
}

void define_values(Scope &scope, const KernelSpec &spec)
{
    const auto each_value = [&](const char *separator, auto text_of) {
        std::vector<std::string> parts;
        for (const KernelSpec::Value &value : spec.values())
            parts.push_back(concat(text_of(value), parameter_name(value)));
        return join(parts, separator);
    };
    const auto type = [](const KernelSpec::Value &value) { return concat(value.type, " "); };
    scope.define("PARAMETERS", each_value(", ", type));
    // No byte that a kernel writes is reached through another pointer. Only the kernel itself says so, because Oclgrind
    // cannot run what LLVM makes of `restrict` in an inlined function.
    scope.define("KERNEL_PARAMETERS", each_value(", ", [&](const KernelSpec::Value &value) {
                     return concat(value.type, value.type.ends_with('*') ? "restrict " : " ");
                 }));
    scope.define("ARGUMENTS", each_value(", ", [](const auto &) { return ""; }));
    for (const KernelSpec::Value &value : spec.values())
        if (!value.slot_macro.empty())
            scope.define(value.slot_macro,
                         value.type == "int" ? concat("SLOT_VALUE(", value.name, ")") : concat(value.name));
}

void define_constants(Scope &scope, const KernelSpec &spec, int operation)
{
    for (const KernelSpec::Definition &definition : spec.definitions())
        if (definition.operation == operation)
            scope.define(definition.name, definition.value);
}

// Each operation's file has a function called operate(), and names its values as if it were alone.
void add_operation(std::string &text, const KernelSpec &spec, const KernelSpec::File &file, const std::string &prefix)
{
    Scope scope(text, prefix + operation_prefix(file.operation));
    define_constants(scope, spec, file.operation);
    for (const KernelSpec::Value &value : spec.values())
        if (value.operation == file.operation)
            scope.define(value.name, parameter_name(value));
    scope.include(*file.file);
    scope.end();
}

std::string chain_of_operations(const KernelSpec &spec, const std::string &prefix)
{
    std::string chain = "(pixels)";
    for (int operation = 0; operation < spec.operations(); operation++)
        chain = concat(prefix, operation_prefix(operation), "operate(", chain, ", ARGUMENTS)");
    return chain;
}

} // namespace

std::string program_text(const KernelSpec &spec)
{
    const std::string prefix = "gstcl_";
    std::string text;
    Scope scope(text, prefix);
    scope.define("KERNEL_NAME", spec.kernel_name());
    scope.define("OPERATE(pixels)", chain_of_operations(spec, prefix));
    define_values(scope, spec);
    define_constants(scope, spec, KernelSpec::no_operation);
    for (const auto &[format_prefix, format] : spec.formats())
        for (const Macro &macro : format_macros(*format))
            scope.define(concat(format_prefix, macro.name), macro.text);
    for (const KernelSpec::File &file : spec.files()) {
        if (!file.file)
            text += file.generated->text;
        else if (file.operation == KernelSpec::no_operation)
            scope.include(*file.file);
        else
            add_operation(text, spec, file, prefix);
    }
    return text;
}

} // namespace gstcl
