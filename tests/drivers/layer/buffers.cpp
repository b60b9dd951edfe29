// SPDX-License-Identifier: LGPL-2.1-or-later
// Ordinary buffers, and the commands that move bytes.
#include "buffers.hpp"
#include "personality.hpp"

namespace test_driver {

std::map<cl_mem, std::shared_ptr<Buffer>> &buffers = *new std::map<cl_mem, std::shared_ptr<Buffer>>;

namespace {

std::shared_ptr<Buffer> find(cl_mem memory)
{
    const auto guard = lock();
    const auto found = buffers.find(memory);
    return found == buffers.end() ? nullptr : found->second;
}

cl_int check_use(const Buffer *buffer)
{
    if (!buffer)
        return violation("a command uses a buffer that was released", CL_INVALID_MEM_OBJECT);
    if (buffer->origin == Origin::Khr && personality().acquire_release && !buffer->acquired)
        violation("a command uses an import that is not acquired");
    return CL_SUCCESS;
}

// For every command but a kernel.
cl_int check_access(cl_mem memory)
{
    const auto guard = lock();
    const auto buffer = find(memory);
    if (buffer && buffer->is_import() && personality().arm_early_revision)
        return violation("an Arm import is mapped, read, written, copied or filled");
    return check_use(buffer.get());
}

// Tables, parameters and trials are small. What is larger is taken for a picture.
void count_copy(const char *direction, size_t bytes)
{
    if (static_cast<long>(bytes) < setting("TEST_DRIVER_FRAME_BYTES", 32768))
        return;
    count("copies");
    count(std::string("bytes-") + direction, static_cast<long>(bytes));
}

bool is_across_the_bus(const Buffer &buffer)
{
    return !personality().unified_memory && buffer.origin != Origin::Pinned;
}

size_t volume(const size_t *region)
{
    return region[0] * region[1] * region[2];
}

cl_int transfer(cl_mem memory, const char *direction, size_t bytes)
{
    // A buffer that the host filled when it made it holds a self-test's made-up picture, or tables.
    if (const auto buffer = find(memory); !buffer || !(buffer->flags & CL_MEM_COPY_HOST_PTR))
        count_copy(direction, bytes);
    return check_access(memory);
}

cl_int copy(cl_mem source, cl_mem target, size_t bytes)
{
    if (const cl_int error = check_access(source))
        return error;
    if (const cl_int error = check_access(target))
        return error;
    const bool from = is_across_the_bus(*find(source)), to = is_across_the_bus(*find(target));
    count_copy(from == to ? "within-device" : to ? "to-device" : "from-device", bytes);
    return CL_SUCCESS;
}

cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *result)
{
    Buffer buffer{.flags = flags, .host = static_cast<char *>(host), .size = size};
    if (flags & CL_MEM_ALLOC_HOST_PTR)
        buffer.origin = Origin::Pinned;
    // A GPU may cache the host's bytes, and these do.
    if ((flags & CL_MEM_USE_HOST_PTR) && personality().type != CL_DEVICE_TYPE_CPU) {
        buffer.sharing = Sharing::AtMapAndUnmap;
        flags ^= CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR;
    }
    buffer.handle = pocl.clCreateBuffer(context, flags, size, host, result);
    if (buffer.handle) {
        const auto guard = lock();
        count(buffer.flags & CL_MEM_USE_HOST_PTR ? "host-pointers" : "allocations");
        buffers[buffer.handle] = std::make_shared<Buffer>(buffer);
    }
    return buffer.handle;
}

cl_mem create_sub_buffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type, const void *region,
                         cl_int *result)
{
    cl_mem memory = pocl.clCreateSubBuffer(parent, flags, type, region, result);
    if (memory) {
        const auto guard = lock();
        count("allocations");
        buffers[memory] = find(parent);
    }
    return memory;
}

void *map_buffer(cl_command_queue queue, cl_mem memory, cl_bool blocking, cl_map_flags flags, size_t offset,
                 size_t size, cl_uint waits, const cl_event *wait_list, cl_event *event, cl_int *result)
{
    if (const cl_int error = check_access(memory))
        return fail(result, error);
    const auto buffer = find(memory);
    const bool cached = buffer->sharing == Sharing::AtMapAndUnmap;
    const bool fetches = !(flags & CL_MAP_WRITE_INVALIDATE_REGION);
    count("maps");
    if (fetches && (cached || is_across_the_bus(*buffer)))
        count_copy("from-device", size);

    void *data = nullptr;
    if (cached) {
        const cl_int error = fetches ? pocl.clEnqueueReadBuffer(queue, memory, blocking, offset, size,
                                                                buffer->host + offset, waits, wait_list, event)
                                     : pocl.clEnqueueMarkerWithWaitList(queue, waits, wait_list, event);
        data = error ? nullptr : buffer->host + offset;
        if (result)
            *result = error;
    } else {
        data = pocl.clEnqueueMapBuffer(queue, memory, blocking, flags, offset, size, waits, wait_list, event, result);
    }
    if (data) {
        const auto guard = lock();
        buffer->mappings.insert({data, {offset, size, flags != CL_MAP_READ}});
    }
    return data;
}

cl_int unmap_buffer(cl_command_queue queue, cl_mem memory, void *data, cl_uint waits, const cl_event *wait_list,
                    cl_event *event)
{
    const auto guard = lock();
    const auto buffer = find(memory);
    if (!buffer || !buffer->mappings.contains(data))
        return violation("what is unmapped was not mapped", CL_INVALID_VALUE);
    const Buffer::Mapping mapping = buffer->mappings.extract(data).mapped();
    const bool cached = buffer->sharing == Sharing::AtMapAndUnmap;
    if (mapping.writes && (cached || is_across_the_bus(*buffer)))
        count_copy("to-device", mapping.size);

    if (!cached)
        return pocl.clEnqueueUnmapMemObject(queue, memory, data, waits, wait_list, event);
    if (!mapping.writes)
        return pocl.clEnqueueMarkerWithWaitList(queue, waits, wait_list, event);
    return pocl.clEnqueueWriteBuffer(queue, memory, CL_FALSE, mapping.offset, mapping.size, data, waits, wait_list,
                                     event);
}

} // namespace

cl_int prepare_for_kernel(cl_command_queue queue, cl_mem memory)
{
    const auto guard = lock();
    const auto buffer = find(memory);
    if (const cl_int error = check_use(buffer.get()))
        return error;
    for (const auto &[data, mapping] : buffer->mappings)
        if (mapping.writes)
            violation("a kernel uses a buffer that is mapped for writing");
    if (!personality().unified_memory && buffer->origin == Origin::Pinned)
        count_copy("pinned-in-kernels", buffer->size);
    if (buffer->sharing != Sharing::DeviceWritesAreLost)
        return CL_SUCCESS;
    return pocl.clEnqueueWriteBuffer(queue, buffer->handle, CL_FALSE, 0, buffer->size, buffer->host, 0, nullptr,
                                     nullptr);
}

void forget_buffer(cl_mem memory)
{
    const auto guard = lock();
    forget_view(memory);
    const auto entry = buffers.extract(memory);
    if (entry && entry.mapped().use_count() == 1 && entry.mapped()->is_import())
        import_released(*entry.mapped());
}

void emulate_buffers(cl_icd_dispatch &table)
{
    using Queue = cl_command_queue;
    using Triple = const size_t *;

    table.clCreateBuffer = create_buffer;
    table.clCreateBufferWithProperties = create_buffer_with_properties;
    table.clCreateSubBuffer = create_sub_buffer;
    table.clEnqueueMapBuffer = map_buffer;
    table.clEnqueueUnmapMemObject = unmap_buffer;
    table.clEnqueueReadBuffer = [](Queue queue, cl_mem memory, cl_bool block, size_t at, size_t size, auto... rest) {
        const cl_int error = transfer(memory, "from-device", size);
        return error ? error : pocl.clEnqueueReadBuffer(queue, memory, block, at, size, rest...);
    };
    table.clEnqueueWriteBuffer = [](Queue queue, cl_mem memory, cl_bool block, size_t at, size_t size, auto... rest) {
        const cl_int error = transfer(memory, "to-device", size);
        return error ? error : pocl.clEnqueueWriteBuffer(queue, memory, block, at, size, rest...);
    };
    table.clEnqueueReadBufferRect = [](Queue queue, cl_mem memory, cl_bool block, Triple at, Triple host_at,
                                       Triple region, auto... rest) {
        const cl_int error = transfer(memory, "from-device", volume(region));
        return error ? error : pocl.clEnqueueReadBufferRect(queue, memory, block, at, host_at, region, rest...);
    };
    table.clEnqueueWriteBufferRect = [](Queue queue, cl_mem memory, cl_bool block, Triple at, Triple host_at,
                                        Triple region, auto... rest) {
        const cl_int error = transfer(memory, "to-device", volume(region));
        return error ? error : pocl.clEnqueueWriteBufferRect(queue, memory, block, at, host_at, region, rest...);
    };
    table.clEnqueueCopyBuffer = [](Queue queue, cl_mem source, cl_mem target, size_t from, size_t to, size_t size,
                                   auto... rest) {
        const cl_int error = copy(source, target, size);
        return error ? error : pocl.clEnqueueCopyBuffer(queue, source, target, from, to, size, rest...);
    };
    table.clEnqueueCopyBufferRect = [](Queue queue, cl_mem source, cl_mem target, Triple from, Triple to, Triple region,
                                       auto... rest) {
        const cl_int error = copy(source, target, volume(region));
        return error ? error : pocl.clEnqueueCopyBufferRect(queue, source, target, from, to, region, rest...);
    };
    table.clEnqueueFillBuffer = [](Queue queue, cl_mem memory, auto... rest) {
        const cl_int error = check_access(memory);
        return error ? error : pocl.clEnqueueFillBuffer(queue, memory, rest...);
    };
}

} // namespace test_driver
