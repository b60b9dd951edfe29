// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/user/signature.hpp"

#include "image/pixel_format.hpp"
#include "nodes/user/numbers.hpp"
#include "nodes/user/program_text.hpp"
#include "support/error.hpp"

namespace gstcl {
namespace {

// The cause of a refusal, until the function's name is put before it.
struct WrongSignature {
    template <typename... Parts>
    explicit WrongSignature(const Parts &...parts) : cause(concat(parts...))
    {
    }

    std::string cause;
};

std::string both_forms(const std::string &name)
{
    return concat("'float4 ", name, "(Input input, int2 position, ...)' or as 'kernel void ", name,
                  "(global const uchar *in0, int in0_stride, global uchar *out0, int out0_stride, ...)'.");
}

bool is_image(const ArgumentDeclaration &declared)
{
    return declared.type.starts_with("image") && declared.type.ends_with("_t");
}

UserArgument further_argument(const ArgumentDeclaration &declared)
{
    if (is_image(declared) || (!declared.is_pointer() && !NumberType::named(declared.type)))
        throw WrongSignature("its argument '", declared.type, " ", declared.name,
                             "' is neither a known name, nor a pointer, nor of a built-in type such as float or int2");
    if (!declared.is_pointer())
        return {declared, Role::Number};
    if (declared.space == CL_KERNEL_ARG_ADDRESS_LOCAL)
        return {declared, Role::LocalMemory};
    const bool is_global = declared.space == CL_KERNEL_ARG_ADDRESS_GLOBAL;
    if (is_global && (declared.name == "state" || declared.name == "result"))
        return {declared, declared.name == "state" ? Role::State : Role::Result};
    if (is_global && !declared.is_const)
        throw WrongSignature("its argument ", declared.name,
                             " is no plane, state or result, and as a table it must be 'global const'");
    return {declared, Role::Table};
}

std::optional<UserArgument> known_raw_argument(const ArgumentDeclaration &declared)
{
    for (const auto &[prefix, side] :
         {std::pair("in", Side::Input), {"out", Side::Output}, {"prev", Side::PreviousInput}}) {
        for (int plane = 0; plane < max_planes; plane++) {
            if (declared.name == concat(prefix, plane))
                return UserArgument{declared, Role::Plane, side, plane};
            if (declared.name == concat(prefix, plane, "_stride"))
                return UserArgument{declared, Role::Stride, side, plane};
        }
        if (side != Side::PreviousInput && declared.name == concat(prefix, "_width"))
            return UserArgument{declared, Role::Width, side};
        if (side != Side::PreviousInput && declared.name == concat(prefix, "_height"))
            return UserArgument{declared, Role::Height, side};
    }
    return std::nullopt;
}

UserArgument raw_argument(const ArgumentDeclaration &declared)
{
    const std::optional<UserArgument> known = known_raw_argument(declared);
    if (!known)
        return further_argument(declared);
    const bool is_written = known->side == Side::Output;
    if (known->role == Role::Plane &&
        (declared.space != CL_KERNEL_ARG_ADDRESS_GLOBAL || declared.is_const == is_written || is_image(declared)))
        throw WrongSignature(declared.name, " must be a pointer such as 'global ", is_written ? "" : "const ",
                             "uchar *'");
    if (known->role != Role::Plane && (declared.is_pointer() || (declared.type != "int" && declared.type != "uint")))
        throw WrongSignature(declared.name, " must be an 'int'");
    return *known;
}

std::vector<UserArgument> pixel_arguments(const std::vector<ArgumentDeclaration> &declared)
{
    const auto is_a = [](const ArgumentDeclaration &argument, const char *type) {
        return !argument.is_pointer() && argument.type == type;
    };
    if (declared.size() < 2 || !is_a(declared[0], "Input") || !is_a(declared[1], "int2"))
        throw WrongSignature("its first arguments are not an Input and an int2");
    std::vector<UserArgument> arguments = {{declared[0], Role::Picture}, {declared[1], Role::Position, Side::Output}};
    for (auto next = declared.begin() + 2; next != declared.end(); ++next) {
        if (!is_a(*next, "Input"))
            arguments.push_back(further_argument(*next));
        else if (next->name == "previous_input" || next->name == "previous_output")
            arguments.push_back(
                {*next, Role::Picture, next->name == "previous_input" ? Side::PreviousInput : Side::PreviousOutput});
        else
            throw WrongSignature("a further Input must be named previous_input or previous_output, and not ",
                                 next->name);
        if (arguments.back().role == Role::LocalMemory)
            throw WrongSignature("only a raw kernel can have local memory such as ", next->name);
    }
    return arguments;
}

Signature signature_of(const std::string &name, const UserCode &code,
                       const std::map<std::string, KernelDeclaration> &kernels)
{
    if (const auto raw = kernels.find(name); raw != kernels.end()) {
        Signature signature = {name, false, {}, raw->second.local_bytes, raw->second.required_group};
        for (const ArgumentDeclaration &declared : raw->second.arguments)
            signature.arguments.push_back(raw_argument(declared));
        return signature;
    }
    const auto twin = kernels.lower_bound(twin_prefix);
    if (twin == kernels.end() || !twin->first.starts_with(twin_prefix))
        throw Error(Error::Kind::Settings, "The ", code.names.size() > 1 ? "raw kernel" : "function", " '", name,
                    "' is missing from ", code.file_name, ". Set kernel-name to one that it defines as ",
                    both_forms(name));
    return {name, true, pixel_arguments(twin->second.arguments)};
}

void check_has_effect(const std::vector<Signature> &signatures)
{
    bool has_first_plane = false;
    bool has_output = false;
    bool has_result = false;
    for (const Signature &signature : signatures) {
        for (const UserArgument &argument : signature.arguments) {
            has_first_plane |= argument.role == Role::Position || argument.name == "out0";
            has_output |=
                argument.side == Side::Output && (argument.role == Role::Plane || argument.role == Role::Stride);
            has_result |= argument.role == Role::Result;
        }
    }
    if (!has_first_plane && (has_output || !has_result))
        throw WrongSignature("it has no argument out0", has_output ? "" : " or result");
}

} // namespace

std::vector<Signature> signatures_of(const UserCode &code, const std::map<std::string, KernelDeclaration> &kernels)
{
    std::vector<Signature> signatures;
    try {
        for (const std::string &name : code.names)
            signatures.push_back(signature_of(name, code, kernels));
        check_has_effect(signatures);
    } catch (const WrongSignature &wrong) {
        const std::string &name = code.names[std::min(signatures.size(), code.names.size() - 1)];
        throw Error(Error::Kind::Settings, "The function ", name, " in ", code.file_name,
                    " has the wrong signature: ", wrong.cause, ". Declare it as ", both_forms(name));
    }
    return signatures;
}

} // namespace gstcl
