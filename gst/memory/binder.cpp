// SPDX-License-Identifier: LGPL-2.1-or-later
#include "memory/binder.hpp"

#include "memory/allocator.hpp"
#include "memory/producer_mark.hpp"
#include "memory/v4l2_memory.hpp"
#include "support/error.hpp"
#include "support/log.hpp"

#include <gst/allocators/allocators.h>

#include <algorithm>
#include <utility>

namespace gstcl {
namespace {

using State = Verdict::State;

// The most frames that pass before an import that failed for a shortage is tried again.
constexpr uint64_t longest_pause = 256;

Path path_of(ImportMethod method)
{
    return method == ImportMethod::Khr ? Path::Khr : method == ImportMethod::Host ? Path::Host : Path::Arm;
}

std::string refusals_of(const KnownMemory &known)
{
    std::vector<std::string> reasons;
    for (const auto &[method, refusal] : known.refusals)
        reasons.push_back(concat(to_string(method), ": ", refusal.reason));
    return reasons.empty() ? "it is no dma-buf" : join(reasons, "; ");
}

uint8_t *round_down(uint8_t *address, size_t alignment)
{
    return address - reinterpret_cast<uintptr_t>(address) % alignment;
}

// The pages of any other kind of memory may change under the same address, so nothing may lock them.
bool has_fixed_pages(GstMemory *memory)
{
    return gst_memory_is_type(memory, GST_ALLOCATOR_SYSMEM);
}

// Null unless the buffer has a GstVideoMeta whose planes only its own map function can find.
GstVideoMeta *meta_with_own_map(GstBuffer *buffer)
{
    // GStreamer does not export its default function.
    static const auto default_map = [] {
        const Owned<GstBuffer> sample(gst_buffer_new());
        return gst_buffer_add_video_meta(sample.get(), GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_FORMAT_GRAY8, 1, 1)->map;
    }();
    GstVideoMeta *meta = gst_buffer_get_video_meta(buffer);
    return meta && meta->map && meta->map != default_map ? meta : nullptr;
}

} // namespace

BoundFrame::~BoundFrame()
{
    for (const auto &[bytes, view] : to_flush_)
        flush_cpu_caches(bytes);
    guint plane = 0;
    for (GstMapInfo &map : plane_maps_)
        gst_video_meta_unmap(mapping_meta_, plane++, &map);
    for (GstMapInfo &map : maps_) {
        GstMemory *memory = map.memory;
        gst_memory_unmap(memory, &map);
        gst_memory_unref(memory);
    }
}

std::vector<int> dmabuf_fds(GstBuffer *buffer)
{
    std::vector<int> fds;
    for (guint i = 0; i < gst_buffer_n_memory(buffer); i++)
        if (GstMemory *memory = gst_buffer_peek_memory(buffer, i); gst_is_dmabuf_memory(memory))
            fds.push_back(gst_dmabuf_memory_get_fd(memory));
    return fds;
}

Binder::Binder(GstObject *owner, const std::shared_ptr<Device> &device, const cl::CommandQueue &queue, Access access)
    : owner_(owner), device_(device), queue_(queue), access_(access), cache_(device)
{
}

void Binder::bind(BoundFrame &frame, GstBuffer *buffer, const std::vector<PlaneSpan> &spans, const MemoryPolicy &policy,
                  Acquisition &acquisition, HeldAs held)
{
    frames_++;
    frame.held_ = held;
    // A memory is checked against its file before anything maps it, since a mapping past the end faults.
    for (guint i = 0; i < gst_buffer_n_memory(buffer); i++)
        if (GstMemory *memory = gst_buffer_peek_memory(buffer, i); gst_is_dmabuf_memory(memory))
            check_dmabuf(memory);
    const auto is_split = [buffer](const PlaneSpan &span) {
        guint first = 0;
        guint count = 0;
        gsize skip = 0;
        return gst_buffer_find_memory(buffer, span.offset, span.bytes, &first, &count, &skip) && count > 1;
    };
    if (GstVideoMeta *meta = meta_with_own_map(buffer);
        meta && spans.front().stride != 0 && !spans.front().has_modifier)
        bind_by_meta(frame, *meta, spans, policy.import_mode);
    else if (std::any_of(spans.begin(), spans.end(), is_split))
        bind_merged(frame, buffer, spans, policy.import_mode);
    else
        for (size_t i = 0; i < spans.size(); i++)
            bind_plane(frame, locate(buffer, spans[i], static_cast<int>(i)), policy);
    for (guint i = 0; i < gst_buffer_n_memory(buffer); i++)
        set_with_producer(gst_buffer_peek_memory(buffer, i), false);

    staging_for(frame).place(frame.copies_, frame.planes_);
    for (const auto &import : frame.imports_)
        acquisition.add(*import);
}

Staging &Binder::staging_for(const BoundFrame &frame)
{
    return stagings_.try_emplace(frame.held_.index, *device_, queue_, access_).first->second;
}

Binder::Plane Binder::locate(GstBuffer *buffer, const PlaneSpan &span, int index)
{
    guint first = 0;
    guint count = 0;
    gsize skip = 0;
    gst_buffer_find_memory(buffer, span.offset, span.bytes, &first, &count, &skip);
    GstMemory *memory = gst_buffer_peek_memory(buffer, first);
    GstMemory *exported = exported_dmabuf_of(memory);
    return {index, span, exported ? exported : memory, memory->offset + skip};
}

void Binder::check_dmabuf(GstMemory *memory)
{
    const DmaBufInfo &info = cache_.find(memory)->dmabuf;
    if (memory->offset + memory->size > info.size)
        throw Error(Error::Kind::Buffer, "An ", side(), " dma-buf is too small: its GstMemory reaches to byte ",
                    memory->offset + memory->size, ", but its size is ", info.size,
                    " bytes. Allocate the size that the layout needs.");
    if (access_ == Access::Write && !info.writable)
        throw Error(Error::Kind::Buffer,
                    "The output dma-buf's fd is read-only. Export it with O_RDWR, or choose another output-memory.");
}

void Binder::bind_plane(BoundFrame &frame, const Plane &plane, const MemoryPolicy &policy)
{
    DeviceMemory *own = policy.takes_opencl_path() ? device_memory_of(plane.memory, *device_) : nullptr;
    if (cl_mem buffer = own ? own->for_device(queue_, access_) : nullptr) {
        frame.planes_[plane.index] = {buffer, static_cast<int>(plane.offset), plane.span.stride};
        frame.path_ = std::max(frame.path_, Path::OpenCl);
    } else if (own) {
        use_copy(frame, plane, map(frame, plane.memory) + plane.offset, false, policy.import_mode,
                 "the CPU still has it mapped");
    } else if (gst_is_dmabuf_memory(plane.memory)) {
        bind_dmabuf(frame, plane, policy.import_mode);
    } else {
        bind_host(frame, plane, policy.import_mode);
    }
}

void Binder::bind_by_meta(BoundFrame &frame, GstVideoMeta &meta, const std::vector<PlaneSpan> &spans, ImportMode mode)
{
    frame.mapping_meta_ = &meta;
    frame.copies_dmabuf_ = !dmabuf_fds(meta.buffer).empty();
    for (int plane = 0; plane < std::ssize(spans); plane++) {
        PlaneSpan span = spans[plane];
        gpointer data = nullptr;
        int stride = 0;
        if (!gst_video_meta_map(&meta, plane, &frame.plane_maps_.emplace_back(), &data, &stride,
                                access_ == Access::Read ? GST_MAP_READ : GST_MAP_WRITE)) {
            frame.plane_maps_.pop_back();
            throw Error(Error::Kind::Buffer, "The ", side(), "'s GstVideoMeta cannot map plane ", plane,
                        ". Give the element memory that the CPU can map.");
        }
        if (stride != span.stride) {
            const size_t rows = (span.bytes - 1) / span.stride + 1;
            const size_t row = span.bytes - (rows - 1) * span.stride;
            if (std::cmp_less(stride, row))
                throw Error(Error::Kind::Buffer, "The ", side(), "'s GstVideoMeta maps plane ", plane,
                            " with the stride ", stride, ", less than a row's ", row,
                            " bytes. Correct the meta where the buffer is made.");
            span = {.bytes = (rows - 1) * stride + row, .stride = stride, .row_bytes = row};
        }
        use_copy(frame, {plane, span}, static_cast<uint8_t *>(data), false, mode,
                 "its GstVideoMeta has a map function of its own");
    }
}

void Binder::bind_merged(BoundFrame &frame, GstBuffer *buffer, const std::vector<PlaneSpan> &spans, ImportMode mode)
{
    const Owned<GstMemory> merged(gst_buffer_get_all_memory(buffer));
    if (!merged)
        throw Error(Error::Kind::Buffer, "Cannot map the ", side(),
                    " buffer's memories. Give the element memory that the CPU can map.");
    frame.copies_dmabuf_ = !dmabuf_fds(buffer).empty();
    if (access_ == Access::Write)
        gst_buffer_replace_all_memory(buffer, gst_memory_copy(merged.get(), 0, -1));
    GstMemory *memory = access_ == Access::Write ? gst_buffer_peek_memory(buffer, 0) : merged.get();
    uint8_t *data = map(frame, memory) + memory->offset;
    for (size_t i = 0; i < spans.size(); i++)
        use_copy(frame, {static_cast<int>(i), spans[i]}, data + spans[i].offset, false, mode,
                 "a plane is split over several memories");
}

void Binder::bind_dmabuf(BoundFrame &frame, const Plane &plane, ImportMode mode)
{
    const int fd = gst_dmabuf_memory_get_fd(plane.memory);
    const auto known = cache_.find(plane.memory);
    // What the CPU wrote may not have left its caches: software decoders push frames that they still have mapped, and
    // not every producer that fills the offered pool ends its access as a write.
    if (access_ == Access::Read &&
        (is_with_producer(plane.memory) ||
         (g_atomic_int_get(&plane.memory->mini_object.lockstate) & GST_LOCK_FLAG_WRITE) != 0))
        publish_cpu_writes(fd);
    const bool imported = import_once(
        *known, methods_for(mode, *device_, true),
        [&](ImportMethod method) { return import_dmabuf(*known, method, fd); },
        [&](Import &import) {
            // This comes before the trial, which would take the stale bytes for an import that shares nothing.
            if (const auto &view = known->view_to_flush) {
                const std::span<const uint8_t> bytes(view->data() + plane.offset, plane.span.bytes);
                flush_cpu_caches(bytes);
                if (access_ == Access::Write)
                    frame.to_flush_.emplace_back(bytes, view);
            }
            return device_->trials().confirm(import, fd, plane.offset, plane.span.bytes);
        });

    if (imported) {
        use_import(frame, plane, known->import, plane.offset);
        if (known->import->method == ImportMethod::Host)
            frame.cpu_accesses_.try_emplace(fd, fd, access_);
        return;
    }
    frame.copies_dmabuf_ = true;
    if (!plane.span.has_modifier)
        return use_copy(frame, plane, map(frame, plane.memory) + plane.offset, false, mode, refusals_of(*known));
    if (!known->view_to_copy)
        known->view_to_copy = std::make_unique<CpuView>(fd, known->dmabuf.size, access_);
    frame.viewed_.push_back(known);
    frame.cpu_accesses_.try_emplace(fd, fd, access_);
    use_copy(frame, plane, known->view_to_copy->data() + plane.offset, false, mode, refusals_of(*known));
}

std::shared_ptr<Import> Binder::import_dmabuf(KnownMemory &known, ImportMethod method, int fd) const
{
    if (known.dmabuf.size > max_frame_bytes)
        throw Error(Error::Kind::Buffer, "the dma-buf is larger than 2 GiB");
    if (cpu_caches != CpuCaches::Coherent && method != ImportMethod::Host && exporter_ignores_caches(fd)) {
        if (cpu_caches == CpuCaches::OutOfReach)
            throw Error(Error::Kind::Buffer, "the CPU fills this videobuf2_vmalloc buffer, and on this architecture a "
                                             "process cannot flush the CPU's caches for the device");
        known.view_to_flush = std::make_shared<CpuView>(fd, known.dmabuf.size, Access::Read);
    }
    return device_->importer().import_dmabuf(method, fd, known.dmabuf.size, access_);
}

void Binder::bind_host(BoundFrame &frame, const Plane &plane, ImportMode mode)
{
    uint8_t *const start = map(frame, plane.memory);
    uint8_t *const end = start + plane.memory->maxsize;
    uint8_t *const first = start + plane.offset;
    const auto known = cache_.find(plane.memory);
    if (std::exchange(known->address, start) != start) {
        known->import.reset();
        known->refusals.clear();
    }

    const auto holds_plane = [&](const Import &import) {
        return first >= import.host && first + plane.span.bytes <= import.host + import.size;
    };
    const bool imported = import_once(
        *known, methods_for(mode, *device_, false),
        [&](ImportMethod method) {
            const bool arm = method == ImportMethod::ArmHost;
            uint8_t *from = arm ? round_down(start + Importer::arm_alignment - 1, Importer::arm_alignment)
                                : round_down(start, Importer::host_alignment);
            uint8_t *to = arm ? round_down(end, Importer::arm_alignment) : end;
            if (arm && (!has_fixed_pages(plane.memory) || first < from || first + plane.span.bytes > to))
                throw Error(Error::Kind::Buffer, "it is not ordinary memory aligned to ", Importer::arm_alignment,
                            " bytes");
            if (static_cast<uint64_t>(to - from) > max_frame_bytes)
                throw Error(Error::Kind::Buffer, "the memory is larger than 2 GiB");
            return device_->importer().import_host(method, from, to - from, access_);
        },
        [&](Import &import) {
            return holds_plane(import) ? device_->trials().confirm(import, -1, first - import.host, plane.span.bytes)
                                       : Verdict{};
        });

    if (imported && holds_plane(*known->import))
        return use_import(frame, plane, known->import, first - known->import->host);
    // Locking the pages takes longer than copying them once, so it is done only when the same memory comes a second
    // time.
    if (!device_->description().shares_memory && has_fixed_pages(plane.memory) && known->first_frame != 0 &&
        known->first_frame != frames_ && !known->pin())
        known->pin = device_->create_buffer(end - start, CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR, start);
    if (known->first_frame == 0)
        known->first_frame = frames_;
    use_copy(frame, plane, first, known->pin() != nullptr, mode,
             imported ? "its end is not aligned for Arm's import" : refusals_of(*known));
}

template <typename Create, typename Confirm>
bool Binder::import_once(KnownMemory &known, const std::vector<ImportMethod> &methods, Create create, Confirm confirm)
{
    for (const ImportMethod method : methods) {
        if (const auto refused = known.refusals.find(method); refused != known.refusals.end()) {
            if (known.import ? known.import->method != method : frames_ < refused->second.retry_at_frame)
                continue;
        }
        Verdict verdict;
        bool shortage = false;
        try {
            if (!known.import)
                verdict = device_->trials().verdict(method);
            if (!known.import && verdict.state != State::Fails) {
                known.import = create(method);
                imports_++;
                GST_DEBUG_OBJECT(owner_, "imported %zu bytes of %s by %s", known.import->size, side(),
                                 to_string(method));
            }
            if (known.import)
                verdict = confirm(*known.import);
            if (verdict.state != State::Fails)
                return true;
        } catch (const std::exception &failure) {
            verdict.detail = describe(failure);
            shortage = is_shortage(failure);
        }
        GST_DEBUG_OBJECT(owner_, "an %s buffer cannot take %s: %s", side(), to_string(method), verdict.detail.c_str());
        known.import.reset();
        Refusal &refusal = known.refusals[method];
        refusal.reason = verdict.detail;
        refusal.pause = std::clamp<uint64_t>(2 * refusal.pause, 1, longest_pause);
        refusal.retry_at_frame = shortage ? frames_ + refusal.pause : UINT64_MAX;
    }
    return false;
}

void Binder::use_import(BoundFrame &frame, const Plane &plane, const std::shared_ptr<Import> &import, size_t offset)
{
    frame.planes_[plane.index] = {import->buffer(), static_cast<int>(offset), plane.span.stride};
    frame.path_ = std::max(frame.path_, path_of(import->method));
    frame.imports_.push_back(import);
}

void Binder::use_copy(BoundFrame &frame, const Plane &plane, uint8_t *host, bool pinned, ImportMode mode,
                      const std::string &reason)
{
    if (mode != ImportMode::Auto && mode != ImportMode::Copy)
        throw Error(Error::Kind::Settings, "import-mode=", to_string(mode), " does not work for the ", side(), " (",
                    reason, "). Use import-mode=auto, and run gst-opencl-doctor.");
    frame.copies_.push_back({plane.index, plane.span, host, pinned});
    frame.path_ = Path::Copy;
    frame.copy_reason_ = mode == ImportMode::Copy ? "import-mode=copy is set" : reason;
}

// Returns the start of the memory's whole allocation.
uint8_t *Binder::map(BoundFrame &frame, GstMemory *memory) const
{
    const auto found = std::find_if(frame.maps_.begin(), frame.maps_.end(),
                                    [memory](const GstMapInfo &map) { return map.memory == memory; });
    if (found != frame.maps_.end())
        return found->data - memory->offset;
    frame.maps_.reserve(frame.maps_.size() + 1);
    GstMapInfo mapped;
    if (!gst_memory_map(memory, &mapped, access_ == Access::Read ? GST_MAP_READ : GST_MAP_WRITE))
        throw Error(Error::Kind::Buffer, "Cannot map the ", side(), "'s ",
                    memory->allocator ? memory->allocator->mem_type : "", " memory for ",
                    access_ == Access::Read ? "reading" : "writing",
                    ". Give the element memory that the device can import or the CPU can map.");
    gst_memory_ref(memory);
    frame.maps_.push_back(mapped);
    return mapped.data - memory->offset;
}

} // namespace gstcl
