// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/user/program.hpp"

#include "nodes/user/program_text.hpp"

namespace gstcl {
namespace {

// NVIDIA's compiler ignores #line in its messages, so its numbers count the lines before the user's code as well.
Programs::Result build_users_code(const UserCode &code, Device &device, const Programs::Request &request,
                                  const WhileWaiting &while_waiting)
try {
    return device.programs().get(request, while_waiting);
} catch (const BuildFailure &failure) {
    if (failure.log.find(code.file_name) != std::string::npos)
        throw;
    throw Error(failure.kind(), failure.what(), "\nThis compiler calls the first line of ", code.file_name, " line ",
                first_line_of_code(request.source), ".");
}

} // namespace

UserProgram::UserProgram(std::shared_ptr<const UserCode> user_code, Device &device, const WhileWaiting &while_waiting)
    : code(std::move(user_code))
{
    // Without -w, some drivers print warnings to the application's stderr.
    const std::string options = concat("-cl-std=CL1.2 -w -cl-kernel-arg-info ", code->build_options);
    const auto ask = [handle = device.handle()](const cl::Program &built) { return write_declarations(built, handle); };
    const Programs::Result asked = build_users_code(*code, device, {text_to_ask(*code), options, ask}, while_waiting);
    signatures = signatures_of(*code, read_declarations(asked.findings));
    as_written = asked.program;
    origin = asked.origin;
    if (std::ranges::any_of(signatures, &Signature::uses_local_memory))
        return;
    const Programs::Result called =
        build_users_code(*code, device, {text_with_callers(*code, signatures), options}, while_waiting);
    with_callers = called.program;
    origin = std::max(origin, called.origin);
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
