// SPDX-License-Identifier: LGPL-2.1-or-later
#include "memory/memory_source.hpp"

#include "memory/allocator.hpp"
#include "support/error.hpp"

#include <gst/allocators/allocators.h>

#include <cstring>

namespace gstcl {

void clear_memory(GstMemory *memory)
{
    if (GstMapInfo map; gst_memory_map(memory, &map, GST_MAP_WRITE)) {
        std::memset(map.data, 0, map.size);
        gst_memory_unmap(memory, &map);
    }
}

MemorySource heap_source(const std::shared_ptr<const Heap> &heap)
{
    const std::shared_ptr<GstAllocator> allocator(gst_dmabuf_allocator_new(), Release());
    // The memory starts at offset 0 whatever the parameters say: V4L2 imports nothing else.
    return {heap->path(),
            [heap, allocator](size_t size, const GstAllocationParams &params) {
                const size_t padded = size + params.padding;
                Owned<GstMemory> memory(gst_dmabuf_allocator_alloc_with_flags(
                    allocator.get(), heap->allocate(padded).release(), padded, GST_FD_MEMORY_FLAG_KEEP_MAPPED));
                gst_memory_resize(memory.get(), 0, size);
                // The first mapping is the one that is kept, with its protection. If it were one for reading, the
                // memory could never be written again.
                if (GstMapInfo map; gst_memory_map(memory.get(), &map, GST_MAP_READWRITE))
                    gst_memory_unmap(memory.get(), &map);
                return memory;
            },
            true, heap->is_scarce()};
}

MemorySource opencl_source(const std::shared_ptr<Device> &device)
{
    return {"OpenCL memory",
            [allocator = std::make_shared<OpenClAllocator>(device)](size_t size, const GstAllocationParams &params) {
                return allocator->allocate(size, params);
            }};
}

MemorySource allocator_source(GstAllocator *allocator)
{
    const std::string name = allocator ? concat("the allocator ", GST_OBJECT_NAME(allocator)) : "ordinary memory";
    const std::shared_ptr<GstAllocator> held(
        allocator ? GST_ALLOCATOR(gst_object_ref(allocator)) : gst_allocator_find(nullptr), Release());
    return {name, [name, held](size_t size, GstAllocationParams params) {
                Owned<GstMemory> memory(gst_allocator_alloc(held.get(), size, &params));
                if (!memory)
                    throw Error(Error::Kind::Memory, "Cannot allocate ", size, " bytes from ", name,
                                ". Use a smaller size or format.");
                clear_memory(memory.get());
                return memory;
            }};
}

} // namespace gstcl
