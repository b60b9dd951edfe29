// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/user/task.hpp"

#include "image/frame_layout.hpp"

#include <cstring>

namespace gstcl {
namespace {

void check_buffer_size(const std::string &named, uint64_t size, uint64_t device_limit)
{
    if (const uint64_t limit = std::min(device_limit, max_frame_bytes); size > limit)
        throw Error(Error::Kind::Settings, named, " asks for ", size, " bytes, and the device allows ", limit,
                    ". Make it smaller.");
}

template <typename... Parts>
[[noreturn]] void refuse_field(const UserArgument &argument, const Parts &...wanted)
{
    throw Error(Error::Kind::Settings, "The field ", argument.name,
                " of parameters has the wrong type or length. Give it ", wanted..., ".");
}

Bytes number_from(const GValue *value, const UserArgument &argument, const NumberType &type)
{
    Bytes bytes = type.pack(value);
    if (bytes.size() != type.size())
        refuse_field(argument, type.count == 1
                                   ? concat("one ", type.scalar_name())
                                   : concat("an array of ", type.count, " ", type.scalar_name(), " values"));
    return bytes;
}

Bytes table_from(const GValue *value, const UserArgument &argument, const cl::Device &device)
{
    const uint64_t limit = argument.space == CL_KERNEL_ARG_ADDRESS_CONSTANT
                               ? device.getInfo<CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE>()
                               : device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>();
    const std::optional<NumberType> type = NumberType::named(argument.type);
    GstBuffer *buffer = GST_VALUE_HOLDS_BUFFER(value) ? gst_value_get_buffer(value) : nullptr;
    Bytes bytes = !buffer && type ? type->pack(value) : Bytes();
    const size_t size = buffer ? gst_buffer_get_size(buffer) : bytes.size();
    check_buffer_size(concat("The table ", argument.name), size, limit);
    if (buffer) {
        bytes.resize(size);
        bytes.resize(size == 0 ? 0 : gst_buffer_extract(buffer, 0, bytes.data(), size));
    }
    if (bytes.empty() || (type && bytes.size() % type->size() != 0))
        refuse_field(argument, type ? "an array or " : "", "a GstBuffer with one or more whole values of ",
                     argument.type);
    return bytes;
}

Bytes local_memory_from(const GValue *value, const UserArgument &argument)
{
    Bytes bytes = NumberType::named("uint").value_or(NumberType{}).pack(value);
    if (bytes.size() != sizeof(cl_uint) || local_memory_size(bytes) == 0)
        refuse_field(argument, "the number of bytes of that local memory");
    return bytes;
}

std::map<std::string, Bytes> values_for(const Signature &signature, const GstStructure *parameters,
                                        const cl::Device &device)
{
    std::map<std::string, Bytes> values;
    uint64_t local_bytes = signature.local_bytes;
    for (const UserArgument &argument : signature.arguments) {
        if (argument.role != Role::Number && argument.role != Role::Table && argument.role != Role::LocalMemory)
            continue;
        const GValue *value = parameters ? gst_structure_get_value(parameters, argument.name.c_str()) : nullptr;
        if (!value)
            throw Error(Error::Kind::Settings, argument.role == Role::Table ? "The table " : "The argument ",
                        argument.name, " of ", signature.name,
                        " has no value. Add a field of that name to the parameters property.");
        Bytes &bytes = values[argument.name];
        if (argument.role == Role::Table) {
            bytes = table_from(value, argument, device);
        } else if (argument.role == Role::LocalMemory) {
            bytes = local_memory_from(value, argument);
            local_bytes += local_memory_size(bytes);
        } else if (const auto type = NumberType::named(argument.type)) {
            bytes = number_from(value, argument, *type);
        }
    }
    check_buffer_size(concat("The local memory of ", signature.name), local_bytes,
                      device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>());
    return values;
}

// Returns 0 if no function has the argument.
size_t size_of(Role role, const char *property, size_t size, const UserProgram &program, const cl::Device &device)
{
    check_buffer_size(property, size, device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>());
    for (const Signature &signature : program.signatures) {
        const auto argument = std::ranges::find(signature.arguments, role, &UserArgument::role);
        if (argument == signature.arguments.end())
            continue;
        if (const auto type = NumberType::named(argument->type); size < (type ? type->size() : 1))
            throw Error(Error::Kind::Settings, property, "=", size, " has no room for one ", argument->type,
                        " in the argument ", argument->name, " of ", signature.name,
                        ". Set it to the number of bytes that the code uses.");
    }
    return program.has(role) ? size : 0;
}

} // namespace

UserTask::UserTask(std::shared_ptr<const UserProgram> user_program, const UserValues &values, const cl::Device &device)
    : program(std::move(user_program)),
      state_size(size_of(Role::State, "state-size", values.state_size, *program, device)),
      result_size(size_of(Role::Result, "result-size", values.result_size, *program, device))
{
    for (size_t i = 0; i < program->signatures.size(); i++)
        calls.push_back({values.sizes.at(i), values_for(program->signatures[i], values.parameters, device)});
    const std::string names = join(program->code->names, " or ");
    for (int i = 0; values.parameters && i < gst_structure_n_fields(values.parameters); i++) {
        const char *field = gst_structure_nth_field_name(values.parameters, i);
        if (std::ranges::none_of(calls, [field](const Call &call) { return call.values.contains(field); }))
            throw Error(Error::Kind::Settings, "No argument of ", names, " takes the field ", field,
                        " of parameters. Remove the field or add the argument.");
    }

    if (state_size != values.state_size)
        warnings.push_back(concat("state-size has no effect, since ", names, " has no argument 'global T *state'."));
    if (result_size != values.result_size)
        warnings.push_back(concat("result-size has no effect, since ", names, " has no argument 'global T *result'."));
    if (program->is_pixel_function() && (calls.front().size.global || calls.front().size.local))
        warnings.emplace_back("global-size and local-size have no effect on a pixel function. Leave them empty.");
}

cl_uint local_memory_size(const Bytes &value)
{
    cl_uint size = 0;
    std::memcpy(&size, value.data(), sizeof size);
    return size;
}

} // namespace gstcl
