// SPDX-License-Identifier: LGPL-2.1-or-later
#include "memory/allocator.hpp"

#include "memory/producer_mark.hpp"
#include "support/log.hpp"

#include <cstring>

namespace gstcl {
namespace {

constexpr const char *memory_type = "OpenCLMemory";

struct AllocatorState {
    std::shared_ptr<Device> device;
    cl::CommandQueue transfers;
};

struct GstClAllocator {
    GstAllocator parent;
    AllocatorState *state;
};

struct GstClAllocatorClass {
    GstAllocatorClass parent;
};

struct GstClMemory {
    GstMemory parent;
    // Shared with the memories that are parts of this one.
    std::shared_ptr<DeviceMemory> storage;
};

G_DEFINE_TYPE(GstClAllocator, gst_cl_allocator, GST_TYPE_ALLOCATOR)

AllocatorState *&state_of(gpointer allocator)
{
    return static_cast<GstClAllocator *>(allocator)->state;
}

std::shared_ptr<DeviceMemory> &storage_of(GstMemory *memory)
{
    return reinterpret_cast<GstClMemory *>(memory)->storage;
}

gpointer map_memory(GstMemory *memory, gsize, GstMapFlags flags)
{
    try {
        return storage_of(memory)->map((flags & GST_MAP_WRITE) || is_with_producer(memory) ? Access::Write
                                                                                           : Access::Read);
    } catch (const std::exception &failure) {
        GST_ERROR("cannot map OpenCL memory: %s", describe(failure).c_str());
        return nullptr;
    }
}

void unmap_memory(GstMemory *memory)
{
    storage_of(memory)->unmap();
}

GstMemory *share_memory(GstMemory *memory, gssize offset, gssize size)
{
    auto *part = new (std::nothrow) GstClMemory{{}, storage_of(memory)};
    if (!part)
        return nullptr;
    gst_memory_init(&part->parent,
                    static_cast<GstMemoryFlags>(GST_MINI_OBJECT_FLAGS(memory) | GST_MINI_OBJECT_FLAG_LOCK_READONLY),
                    memory->allocator, memory->parent ? memory->parent : memory, memory->maxsize, memory->align,
                    memory->offset + offset, size == -1 ? memory->size - offset : size);
    return &part->parent;
}

void gst_cl_allocator_class_init(GstClAllocatorClass *klass)
{
    klass->parent.free = [](GstAllocator *, GstMemory *memory) { delete reinterpret_cast<GstClMemory *>(memory); };
    G_OBJECT_CLASS(klass)->finalize = [](GObject *object) {
        delete state_of(object);
        G_OBJECT_CLASS(gst_cl_allocator_parent_class)->finalize(object);
    };
}

void gst_cl_allocator_init(GstClAllocator *self)
{
    self->parent.mem_type = memory_type;
    self->parent.mem_map = map_memory;
    self->parent.mem_unmap = unmap_memory;
    self->parent.mem_share = share_memory;
    // With this flag, GStreamer makes copies of a buffer in ordinary memory, which is far cheaper to allocate.
    GST_OBJECT_FLAG_SET(self, GST_ALLOCATOR_FLAG_CUSTOM_ALLOC);
}

} // namespace

OpenClAllocator::OpenClAllocator(const std::shared_ptr<Device> &device)
    : allocator_(GST_ALLOCATOR(gst_object_ref_sink(g_object_new(gst_cl_allocator_get_type(), nullptr))))
{
    state_of(allocator_.get()) = new AllocatorState{device, cl::CommandQueue(device->context(), device->handle())};
}

Owned<GstMemory> OpenClAllocator::allocate(size_t size, const GstAllocationParams &params) const
{
    const AllocatorState &state = *state_of(allocator_.get());
    const size_t prefix = (params.prefix + params.align) & ~params.align;
    const size_t whole_size = prefix + size + params.padding;
    auto *memory = new GstClMemory{{}, DeviceMemory::create(state.device, state.transfers, whole_size)};
    gst_memory_init(&memory->parent, GstMemoryFlags{}, allocator_.get(), nullptr, whole_size, params.align, prefix,
                    size);
    return Owned<GstMemory>(&memory->parent);
}

DeviceMemory *device_memory_of(GstMemory *memory, const Device &device)
{
    if (!memory->allocator || memory->allocator->mem_type != memory_type)
        return nullptr;
    DeviceMemory *storage = storage_of(memory).get();
    return &storage->device() == &device ? storage : nullptr;
}

} // namespace gstcl
