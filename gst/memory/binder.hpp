// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "memory/import_cache.hpp"
#include "memory/policy.hpp"
#include "memory/staging.hpp"

#include <list>

namespace gstcl {

// A buffer as the device sees it, for one frame. It must outlive the commands that use it.
class BoundFrame {
public:
    BoundFrame() = default;
    BoundFrame(const BoundFrame &) = delete;
    BoundFrame &operator=(const BoundFrame &) = delete;
    ~BoundFrame();

    const DevicePlanes &planes() const { return planes_; }
    // The least direct path that any of the planes took.
    Path path() const { return path_; }
    const std::string &copy_reason() const { return copy_reason_; }
    bool copies_dmabuf() const { return copies_dmabuf_; }

private:
    friend class Binder;

    HeldAs held_;
    DevicePlanes planes_;
    Path path_ = Path::None;
    std::string copy_reason_;
    bool copies_dmabuf_ = false;
    std::vector<std::shared_ptr<Import>> imports_;
    std::vector<PlaneCopy> copies_;
    // Keeps the views alive that copies of tiled dma-bufs go through.
    std::vector<std::shared_ptr<KnownMemory>> viewed_;
    // Each holds a reference to its memory.
    std::vector<GstMapInfo> maps_;
    // The planes that were mapped through a GstVideoMeta's own function, in order.
    GstVideoMeta *mapping_meta_ = nullptr;
    std::list<GstMapInfo> plane_maps_;
    // By fd. A CPU device works on dma-bufs through the CPU's caches, so it needs these.
    std::map<int, CpuAccess> cpu_accesses_;
    // Output that the CPU must not read from its caches afterwards, and the view that keeps it mapped.
    std::vector<std::pair<std::span<const uint8_t>, std::shared_ptr<const CpuView>>> to_flush_;
};

// The fds whose fences must be awaited before the buffer is bound.
std::vector<int> dmabuf_fds(GstBuffer *buffer);

// Gets the buffers of one pad to the device, each by the best path that works for it. It serves one thread.
class Binder {
public:
    // The log names `owner`.
    Binder(GstObject *owner, const std::shared_ptr<Device> &device, const cl::CommandQueue &queue, Access access);

    // Throws if a plane lies beyond its dma-buf, or a forced mode does not work.
    void bind(BoundFrame &frame, GstBuffer *buffer, const std::vector<PlaneSpan> &spans, const MemoryPolicy &policy,
              Acquisition &acquisition, HeldAs held);
    // Enqueues the copies of a frame: before the kernels for input, after them for output.
    void transfer(const BoundFrame &frame) { staging_for(frame).transfer(frame.copies_, frame.held_.serial); }

    Access access() const { return access_; }
    ImportCache &cache() { return cache_; }
    uint64_t imports() const { return imports_; }

private:
    struct Plane {
        int index = 0;
        PlaneSpan span;
        GstMemory *memory = nullptr;
        // From the start of the memory's whole allocation, which for a dma-buf is the start of the file.
        size_t offset = 0;
    };

    Staging &staging_for(const BoundFrame &frame);
    static Plane locate(GstBuffer *buffer, const PlaneSpan &span, int index);
    void check_dmabuf(GstMemory *memory);
    void bind_merged(BoundFrame &frame, GstBuffer *buffer, const std::vector<PlaneSpan> &spans, ImportMode mode);
    void bind_by_meta(BoundFrame &frame, GstVideoMeta &meta, const std::vector<PlaneSpan> &spans, ImportMode mode);
    void bind_plane(BoundFrame &frame, const Plane &plane, const MemoryPolicy &policy);
    void bind_dmabuf(BoundFrame &frame, const Plane &plane, ImportMode mode);
    std::shared_ptr<Import> import_dmabuf(KnownMemory &known, ImportMethod method, int fd) const;
    void bind_host(BoundFrame &frame, const Plane &plane, ImportMode mode);
    template <typename Create, typename Confirm>
    bool import_once(KnownMemory &known, const std::vector<ImportMethod> &methods, Create create, Confirm confirm);
    void use_import(BoundFrame &frame, const Plane &plane, const std::shared_ptr<Import> &import, size_t offset);
    void use_copy(BoundFrame &frame, const Plane &plane, uint8_t *host, bool pinned, ImportMode mode,
                  const std::string &reason);
    uint8_t *map(BoundFrame &frame, GstMemory *memory) const;
    const char *side() const { return access_ == Access::Read ? "input" : "output"; }

    GstObject *owner_;
    std::shared_ptr<Device> device_;
    const cl::CommandQueue &queue_;
    Access access_;
    ImportCache cache_;
    // One for each HeldAs::index, because several held buffers are on the device at once.
    std::map<size_t, Staging> stagings_;
    uint64_t imports_ = 0;
    uint64_t frames_ = 0;
};

} // namespace gstcl
