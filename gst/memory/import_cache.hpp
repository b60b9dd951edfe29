// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "opencl/device.hpp"

#include <gst/gst.h>

#include <deque>

namespace gstcl {

struct Refusal {
    std::string reason;
    // After a shortage the method is tried again from this frame on, and each time after twice as long a pause.
    uint64_t retry_at_frame = UINT64_MAX;
    uint64_t pause = 0;
};

// What one pad of one element knows of a piece of foreign memory.
struct KnownMemory {
    // Keeps the OpenCL context open until the other members have been released, on whichever thread frees the memory.
    std::shared_ptr<Device> device;
    DmaBufInfo dmabuf;
    std::shared_ptr<Import> import;
    // The methods that were tried and did not work.
    std::map<ImportMethod, Refusal> refusals;
    // Set if the CPU's caches have to be flushed through this view whenever the device uses the import.
    std::shared_ptr<const CpuView> view_to_flush;
    // Set once a dma-buf with a modifier has had to be copied.
    std::unique_ptr<CpuView> view_to_copy;
    // For memory that is not a dma-buf: where it was last mapped, and the number of the frame in which it first came.
    const uint8_t *address = nullptr;
    uint64_t first_frame = 0;
    // Keeps its pages locked for a discrete GPU's transfers.
    cl::Buffer pin;
};

// Finds the same KnownMemory each time that a buffer comes again, so that it is imported once. It is hung on the
// GstMemory and goes with it. Producers that wrap one dma-buf anew for each frame are served by a short list of the
// most recent. Imports are not shared between elements, whose acquires and releases would interleave.
class ImportCache {
public:
    explicit ImportCache(std::shared_ptr<Device> device) : device_(std::move(device)) {}
    ImportCache(const ImportCache &) = delete;
    ImportCache &operator=(const ImportCache &) = delete;
    ~ImportCache() { clear(); }

    std::shared_ptr<KnownMemory> find(GstMemory *memory);
    // Empties the list of recent dma-bufs, which keeps them alive although their producer may want to free them.
    void forget_recent() { recent_.clear(); }
    void clear();

    struct Attachments;

private:
    std::shared_ptr<KnownMemory> find_recent(int fd);

    std::shared_ptr<Device> device_;
    std::deque<std::shared_ptr<KnownMemory>> recent_;
    std::vector<std::weak_ptr<Attachments>> attached_to_;
};

} // namespace gstcl
