// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/user/program.hpp"

#include "nodes/user/program_text.hpp"

namespace gstcl {
namespace {

// NVIDIA's compiler ignores #line in its messages, so its numbers count the lines before the user's code as well.
BuiltProgram build_users_code(const UserCode &code, const UserProgram::Build &build, const ProgramSource &source)
try {
    return build(source);
} catch (const BuildFailure &failure) {
    if (failure.log.find(code.file_name) != std::string::npos)
        throw;
    throw Error(failure.kind(), failure.what(), "\nThis compiler calls the first line of ", code.file_name, " line ",
                first_line_of_code(source.text), ".");
}

} // namespace

UserProgram::UserProgram(std::shared_ptr<const UserCode> user_code, const cl::Device &device, const Build &build)
    : code(std::move(user_code)),
      sub_buffer_alignment(std::max<size_t>(device.getInfo<CL_DEVICE_MEM_BASE_ADDR_ALIGN>() / 8, 1))
{
    const std::string options = concat(ProgramSource().options, " -cl-kernel-arg-info ", code->build_options);
    const auto ask = [device](const cl::Program &built) { return write_declarations(built, device); };
    const BuiltProgram asked = build_users_code(*code, build, {text_to_ask(*code), options, ask});
    signatures = signatures_of(*code, read_declarations(asked.notes));
    const auto add_limits = [&device](Form &form, const std::string &kernel) {
        form.limits.push_back(GroupLimits::of(cl::Kernel(form.program, kernel.c_str()), device));
    };
    as_written.program = asked.handle;
    for (size_t i = 0; !is_pixel_function() && i < signatures.size(); i++)
        add_limits(as_written, signatures[i].name);
    if (std::ranges::any_of(signatures, &Signature::uses_local_memory))
        return;
    with_callers.program = build_users_code(*code, build, {text_with_callers(*code, signatures), options}).handle;
    for (size_t i = 0; i < signatures.size(); i++)
        add_limits(with_callers, caller_name(i));
}

bool UserProgram::has(Role role) const
{
    return std::ranges::any_of(signatures, [role](const Signature &signature) { return signature.has(role); });
}

unsigned UserProgram::planes_of(Side side) const
{
    unsigned planes = 0;
    for (const Signature &signature : signatures)
        for (const UserArgument &argument : signature.arguments)
            if (argument.side == side &&
                (argument.role == Role::Plane || argument.role == Role::Picture || argument.role == Role::Position))
                planes |= 1u << argument.plane;
    return planes;
}

void UserProgram::check_planes(int input_planes, int output_planes) const
{
    for (const Signature &signature : signatures) {
        for (const UserArgument &argument : signature.arguments) {
            const bool is_output = argument.side == Side::Output;
            const int planes = is_output ? output_planes : input_planes;
            if (argument.plane >= planes)
                throw Error(Error::Kind::Caps, "The argument ", argument.name, " of ", signature.name,
                            " names a plane that the ", is_output ? "output" : "input", " lacks: it has ", planes,
                            ". Pin the kernel's format with a caps filter.");
        }
    }
}

} // namespace gstcl
