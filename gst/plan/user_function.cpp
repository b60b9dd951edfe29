// SPDX-License-Identifier: LGPL-2.1-or-later
#include "plan/user_function.hpp"

#include "support/error.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

namespace gstcl {
namespace {

using Role = UserArgument::Role;
using Tokens = std::vector<std::string>;

bool is_word_character(char c)
{
    return g_ascii_isalnum(c) || c == '_';
}

std::string without_bom_and_cr(std::string_view source)
{
    constexpr std::string_view bom = "\xef\xbb\xbf";
    std::string text(source.substr(source.starts_with(bom) ? bom.size() : 0));
    std::erase(text, '\r');
    return text;
}

size_t past(const std::string &source, std::string_view end, size_t from)
{
    const size_t found = source.find(end, from);
    return found == std::string::npos ? source.size() : found + end.size();
}

size_t past_directive(const std::string &source, size_t at)
{
    do
        at = past(source, "\n", at);
    while (at < source.size() && source[at - 2] == '\\');
    return at;
}

// The words and punctuation outside comments, directives and the bodies of functions, less the qualifiers' "__".
Tokens outer_tokens(const std::string &source)
{
    Tokens tokens;
    int depth = 0;
    for (size_t at = 0; at < source.size();) {
        const size_t start = at;
        const char first = source[at++];
        if (source.compare(start, 2, "//") == 0 || first == '#') {
            at = past_directive(source, at);
        } else if (source.compare(start, 2, "/*") == 0) {
            at = past(source, "*/", start + 2);
        } else if (first == '"' || first == '\'') {
            while (at < source.size() && source[at] != first)
                at += source[at] == '\\' ? 2 : 1;
            at++;
        } else if (!g_ascii_isspace(first)) {
            while (is_word_character(first) && at < source.size() && is_word_character(source[at]))
                at++;
            depth -= first == '}' ? 1 : 0;
            const std::string token = source.substr(start, at - start);
            if (depth == 0)
                tokens.push_back(token == "__kernel" || token == "__global" ? token.substr(2) : token);
            depth += first == '{' ? 1 : 0;
        }
    }
    return tokens;
}

struct Declaration {
    std::string type;
    std::string name;
    bool constant = false;
};

Declaration declaration_of(Tokens tokens)
{
    Declaration declaration = {.constant = std::find(tokens.begin(), tokens.end(), "const") <
                                           std::find(tokens.begin(), tokens.end(), "*")};
    std::erase_if(tokens, [](const std::string &token) {
        return token == "const" || token == "restrict" || token == "__restrict";
    });
    if (!tokens.empty()) {
        declaration.name = tokens.back();
        tokens.pop_back();
    }
    declaration.type = join(tokens, " ");
    if (const size_t at = declaration.type.find("unsigned "); at != std::string::npos)
        declaration.type.erase(at + 1, std::string_view("nsigned ").size());
    return declaration;
}

struct Signature {
    Tokens before_name;
    std::vector<Declaration> arguments;
};

std::optional<Signature> find_signature(const Tokens &tokens, const std::string &name)
{
    auto statement = tokens.begin();
    for (auto token = tokens.begin(); token != tokens.end(); ++token) {
        if (*token == ";" || *token == "}")
            statement = token + 1;
        if (*token != name || token + 1 == tokens.end() || token[1] != "(")
            continue;
        const auto close = std::find(token, tokens.end(), ")");
        if (close == tokens.end() || (close + 1 != tokens.end() && close[1] == ";"))
            continue;
        Signature signature = {Tokens(statement, token)};
        for (auto start = token + 2; start < close;) {
            const auto end = std::find(start, close, ",");
            signature.arguments.push_back(declaration_of(Tokens(start, end)));
            start = end + 1;
        }
        return signature;
    }
    return std::nullopt;
}

template <typename... Parts>
[[noreturn]] void wrong_signature(const UserFunction &function, const Parts &...cause)
{
    throw Error(Error::Kind::Settings, "The function ", function.name, " in ", function.file_name,
                " has the wrong signature: ", cause..., ". Declare it as 'float4 ", function.name,
                "(Input input, int2 position, ...)' or as 'kernel void ", function.name,
                "(global const uchar *in0, int in0_stride, global uchar *out0, int out0_stride, ...)'.");
}

UserArgument parameter_of(const UserFunction &function, const Declaration &declaration)
{
    for (const std::string scalar : {"float", "int", "uint"})
        for (int count = 1; count <= 4; count++)
            if (declaration.type == (count == 1 ? scalar : concat(scalar, count)))
                return {.name = declaration.name, .scalar = scalar, .count = count};
    wrong_signature(function, "its argument '", declaration.type, " ", declaration.name,
                    "' is neither a known name nor a parameter of type float, int, uint or a vector of 2 to 4 of them");
}

UserArgument raw_argument_of(const UserFunction &function, const Declaration &declaration)
{
    std::vector<UserArgument> known = {{"in_width", Role::InWidth},
                                       {"in_height", Role::InHeight},
                                       {"out_width", Role::OutWidth},
                                       {"out_height", Role::OutHeight}};
    for (int plane = 0; plane < 4; plane++)
        known.insert(known.end(), {{concat("in", plane), Role::InPlane, plane},
                                   {concat("out", plane), Role::OutPlane, plane},
                                   {concat("in", plane, "_stride"), Role::InStride, plane},
                                   {concat("out", plane, "_stride"), Role::OutStride, plane}});
    const auto found =
        std::find_if(known.begin(), known.end(), [&](const UserArgument &a) { return a.name == declaration.name; });
    if (found == known.end())
        return parameter_of(function, declaration);
    if (found->role == Role::InPlane && (declaration.type != "global uchar *" || !declaration.constant))
        wrong_signature(function, declaration.name, " must be a 'global const uchar *'");
    if (found->role == Role::OutPlane && (declaration.type != "global uchar *" || declaration.constant))
        wrong_signature(function, declaration.name, " must be a 'global uchar *'");
    if (found->role != Role::InPlane && found->role != Role::OutPlane && declaration.type != "int")
        wrong_signature(function, declaration.name, " must be an 'int'");
    return *found;
}

std::optional<double> number_in(const GValue *value)
{
    if (!g_value_type_transformable(G_VALUE_TYPE(value), G_TYPE_DOUBLE) && !G_VALUE_HOLDS_BOOLEAN(value))
        return std::nullopt;
    if (G_VALUE_HOLDS_BOOLEAN(value))
        return g_value_get_boolean(value);
    GValue number = G_VALUE_INIT;
    g_value_transform(value, g_value_init(&number, G_TYPE_DOUBLE));
    return g_value_get_double(&number);
}

std::optional<uint32_t> word_of(const GValue *value, const std::string &scalar)
{
    const auto number = number_in(value);
    if (!number)
        return std::nullopt;
    if (scalar == "float")
        return std::bit_cast<uint32_t>(static_cast<float>(*number));
    const bool fits =
        scalar == "int" ? *number >= INT32_MIN && *number <= INT32_MAX : *number >= 0 && *number <= UINT32_MAX;
    if (!fits || *number != std::floor(*number))
        return std::nullopt;
    return static_cast<uint32_t>(static_cast<int64_t>(*number));
}

void append_words(std::vector<uint32_t> &words, const UserArgument &argument, const GValue *value)
{
    const bool array = GST_VALUE_HOLDS_ARRAY(value);
    const int given = array ? gst_value_array_get_size(value) : 1;
    for (int i = 0; i < argument.count; i++) {
        const auto word = given == argument.count
                              ? word_of(array ? gst_value_array_get_value(value, i) : value, argument.scalar)
                              : std::nullopt;
        if (!word)
            throw Error(Error::Kind::Settings, "The field ", argument.name,
                        " of parameters has the wrong type or length. Give it ",
                        argument.count == 1 ? concat("one ", argument.scalar)
                                            : concat("an array of ", argument.count, " ", argument.scalar, " values"),
                        ".");
        words.push_back(*word);
    }
}

} // namespace

UserFunction parse_user_function(std::string_view source, const std::string &file_name, const std::string &name,
                                 const std::string &build_options)
{
    UserFunction function = {without_bom_and_cr(source), file_name, name, build_options};
    if (function.source.find('\0') != std::string::npos)
        throw Error(Error::Kind::Settings, file_name, " is not plain text. Save it as UTF-8.");
    const auto signature = find_signature(outer_tokens(function.source), name);
    if (!signature)
        throw Error(Error::Kind::Settings, "The function '", name, "' is missing from ", file_name,
                    ". Set kernel-name to a function that it defines.");

    const auto &[before_name, declarations] = *signature;
    const auto declared = [&words = before_name](const char *word) {
        return std::find(words.begin(), words.end(), word) != words.end();
    };
    function.raw = declared("kernel");
    if (function.raw) {
        for (const Declaration &declaration : declarations)
            function.arguments.push_back(raw_argument_of(function, declaration));
        if (std::none_of(declarations.begin(), declarations.end(),
                         [](const Declaration &d) { return d.name == "out0"; }))
            wrong_signature(function, "it has no argument out0");
        return function;
    }
    if (!declared("float4"))
        wrong_signature(function, "it is no kernel and does not return float4");
    if (declarations.size() < 2 || declarations[0].type != "Input" || declarations[1].type != "int2")
        wrong_signature(function, "its first arguments are not an Input and an int2");
    function.arguments = {{declarations[0].name, Role::Input}, {declarations[1].name, Role::Position}};
    for (size_t i = 2; i < declarations.size(); i++)
        function.arguments.push_back(parameter_of(function, declarations[i]));
    return function;
}

std::vector<uint32_t> bind_parameters(const UserFunction &function, const GstStructure *values)
{
    std::vector<uint32_t> words;
    Tokens names;
    for (const UserArgument &argument : function.arguments) {
        if (argument.role != Role::Parameter)
            continue;
        const GValue *value = values ? gst_structure_get_value(values, argument.name.c_str()) : nullptr;
        if (!value)
            throw Error(Error::Kind::Settings, "The argument ", argument.name, " of ", function.name,
                        " has no value. Add a field of that name to the parameters property.");
        append_words(words, argument, value);
        names.push_back(argument.name);
    }
    for (int i = 0; values && i < gst_structure_n_fields(values); i++) {
        const char *field = gst_structure_nth_field_name(values, i);
        if (std::find(names.begin(), names.end(), field) == names.end())
            throw Error(Error::Kind::Settings, "No argument of ", function.name, " takes the field ", field,
                        " of parameters. Remove the field or add the argument.");
    }
    return words;
}

void check_planes(const UserFunction &function, int input_planes, int output_planes)
{
    for (const UserArgument &argument : function.arguments) {
        const bool input = argument.role == Role::InPlane || argument.role == Role::InStride;
        const int planes = input ? input_planes : output_planes;
        if (argument.plane >= planes)
            throw Error(Error::Kind::Caps, "The argument ", argument.name, " of ", function.name,
                        " names a plane that the ", input ? "input" : "output", " lacks: it has ", planes,
                        ". Pin the kernel's format with a caps filter.");
    }
}

} // namespace gstcl
