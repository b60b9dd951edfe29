// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/user/program_text.hpp"

#include "kernel_sources.h"
#include "nodes/user/numbers.hpp"
#include "support/text.hpp"

namespace gstcl {
namespace {

std::string line_directive(size_t line, std::string file_name)
{
    std::ranges::replace_if(
        file_name, [](char letter) { return letter == '"' || letter == '\\' || letter == '\n'; }, '_');
    return concat("\n\n#line ", line, " \"", file_name, "\"\n");
}

// Spaces take the place of comments, literals and line splices. As for a compiler, an apostrophe without a partner on
// its line starts nothing.
std::string without_comments(const std::string &text)
{
    std::string blanked = text;
    for (const std::string_view match : find_all(
             R"((?s)//(?:[^\n\\]++|\\.)*+|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?|(["'])(?:\\.|(?!\1)[^\\\n])*+\1|\\\n)", text))
        blanked.replace(match.data() - text.data(), match.size(), match.size(), ' ');
    return blanked;
}

size_t closing_bracket(const std::string &text, size_t opening)
{
    int depth = 0;
    for (size_t at = opening; at < text.size(); at++) {
        depth += text[at] == '(' ? 1 : text[at] == ')' ? -1 : 0;
        if (depth == 0)
            return at;
    }
    return std::string::npos;
}

// Each match is the word before a function's name, that name, and its opening bracket. No call looks like either form.
std::vector<std::string_view> pixel_declarations(const std::string &name, const std::string &blanked)
{
    return find_all(concat(R"(\bfloat4\s+)", name, R"(\s*\(|\b\w+\s+)", name, R"(\s*\((?=\s*(?:const\s+)?Input\b))"),
                    blanked);
}

bool may_return_a_pixel(std::string_view declaration)
{
    const std::string type(declaration.substr(0, declaration.find_first_of(" \t\n")));
    return type == "float4" || (type != "void" && !NumberType::named(type));
}

// "static float4 f(ARGUMENTS)" becomes "static float4 unused(void); kernel void twin(ARGUMENTS) {} float4
// f(ARGUMENTS)".
std::string with_twins(const UserCode &code, const std::string &blanked, const std::vector<std::string_view> &found)
{
    std::string text;
    size_t copied = 0;
    for (const std::string_view declaration : found) {
        const size_t start = declaration.data() - blanked.data();
        const size_t name = start + declaration.rfind(code.names.front());
        const size_t opening = start + declaration.size() - 1;
        const size_t closing = closing_bracket(blanked, opening);
        const size_t next = blanked.find_first_not_of(" \t\n", closing + 1);
        if (closing == std::string::npos || next == std::string::npos || blanked[next] == ';' ||
            !may_return_a_pixel(declaration))
            continue;
        const std::string arguments = blanked.substr(opening, closing + 1 - opening);
        text += concat(code.text.substr(copied, name - copied), "gstcl_unused_", name, "(void); kernel void ",
                       twin_prefix, name, arguments, " {} float4 ");
        if (arguments.find('\n') != std::string::npos)
            text += line_directive(1 + std::ranges::count(std::string_view(code.text).substr(0, name), '\n'),
                                   code.file_name);
        copied = name;
    }
    return text + code.text.substr(copied);
}

struct Passing {
    std::string parameters;
    std::string expression;
};

Passing passing_of(const UserArgument &argument, const std::string &name)
{
    const std::string qualifiers = argument.space == CL_KERNEL_ARG_ADDRESS_CONSTANT ? "constant"
                                   : argument.is_const                              ? "global const"
                                                                                    : "global";
    if (argument.role == Role::Picture)
        return {concat("global const ushort4 *", name, ", int4 ", name, "_shape"),
                concat("gstcl_picture(", name, ", ", name, "_shape, gstcl_shape)")};
    if (argument.role == Role::Position)
        return {"global ushort4 *gstcl_pixels, int4 gstcl_shape", "gstcl_position()"};
    if (argument.role == Role::Plane)
        return {concat(qualifiers, " uchar *", name, ", int ", name, "_offset"),
                concat("(", qualifiers, " void *)(", name, " + ", name, "_offset)")};
    if (argument.is_pointer())
        return {concat(qualifiers, " uchar *", name), concat("(", qualifiers, " void *)", name)};
    return {concat(argument.type, " ", name), name};
}

std::string caller_of(const Signature &signature, const std::string &name)
{
    std::vector<std::string> parameters;
    std::vector<std::string> expressions;
    for (const UserArgument &argument : signature.arguments) {
        Passing passing = passing_of(argument, concat("gstcl_argument", parameters.size()));
        parameters.push_back(std::move(passing.parameters));
        expressions.push_back(std::move(passing.expression));
    }
    const std::string call = concat(signature.name, "(", join(expressions, ", "), ")");
    return concat("kernel ",
                  signature.required_group[0] == 0
                      ? ""
                      : concat("__attribute__((reqd_work_group_size(", join(signature.required_group, ", "), "))) "),
                  "void ", name, "(", join(parameters, ", "), ") { ",
                  signature.is_pixel_function
                      ? concat("if (gstcl_is_inside(gstcl_shape)) gstcl_write(gstcl_pixels, gstcl_shape, ", call, ")")
                      : call,
                  "; }\n");
}

} // namespace

size_t first_line_of_code(const std::string &text)
{
    // The directive of one of our own files has no empty lines before it.
    const size_t directive = text.find("\n\n#line 1 ");
    return 4 + std::ranges::count(std::string_view(text).substr(0, directive), '\n');
}

std::string text_to_ask(const UserCode &code)
{
    const std::string blanked = without_comments(code.text);
    const auto found =
        code.names.size() == 1 ? pixel_declarations(code.names.front(), blanked) : std::vector<std::string_view>();
    // The stubs are left out for raw kernels, whose file may define functions of the same names.
    return concat("kernel void ", empty_kernel_name, "(int gstcl_unused) {}\n",
                  found.empty() ? "" : kernels::user_pixel_stubs.text, line_directive(1, code.file_name),
                  with_twins(code, blanked, found), "\n");
}

std::string text_with_callers(const UserCode &code, const std::vector<Signature> &signatures)
{
    std::string text = concat(signatures.front().is_pixel_function ? kernels::user_pixels.text : "",
                              line_directive(1, code.file_name), code.text, line_directive(1, "the call"));
    for (size_t i = 0; i < signatures.size(); i++)
        text += caller_of(signatures[i], caller_name(i));
    return text;
}

std::string caller_name(size_t index)
{
    return concat("gstcl_caller", index);
}

} // namespace gstcl
