// SPDX-License-Identifier: LGPL-2.1-or-later
#include "memory/import_cache.hpp"

#include <gst/allocators/allocators.h>

#include <algorithm>

namespace gstcl {

// What all caches know of one GstMemory. The memory owns it, and a cache holds it only while it takes its entry out.
struct ImportCache::Attachments {
    std::mutex mutex;
    std::map<const ImportCache *, std::shared_ptr<KnownMemory>> known;
};

namespace {

// Enough for a decoder's pool, and few enough that buffers which never come again pin little.
constexpr size_t recent_capacity = 32;

std::shared_ptr<ImportCache::Attachments> attachments_of(GstMemory *root)
{
    using Holder = std::shared_ptr<ImportCache::Attachments>;
    static const GQuark quark = g_quark_from_static_string("gst-opencl-imports");
    // Two branches of a tee may meet a new memory at once.
    static std::mutex mutex;
    const std::lock_guard lock(mutex);
    auto *holder = static_cast<Holder *>(gst_mini_object_get_qdata(GST_MINI_OBJECT(root), quark));
    if (!holder) {
        holder = new Holder(std::make_shared<ImportCache::Attachments>());
        gst_mini_object_set_qdata(GST_MINI_OBJECT(root), quark, holder,
                                  [](gpointer data) { delete static_cast<Holder *>(data); });
    }
    return *holder;
}

} // namespace

std::shared_ptr<KnownMemory> ImportCache::find(GstMemory *memory)
{
    const auto attachments = attachments_of(memory->parent ? memory->parent : memory);
    const std::lock_guard lock(attachments->mutex);
    if (const auto found = attachments->known.find(this); found != attachments->known.end())
        return found->second;

    auto known = gst_is_dmabuf_memory(memory) ? find_recent(gst_dmabuf_memory_get_fd(memory))
                                              : std::make_shared<KnownMemory>(KnownMemory{device_});
    std::erase_if(attached_to_, [](const auto &weak) { return weak.expired(); });
    attached_to_.push_back(attachments);
    return attachments->known[this] = known;
}

std::shared_ptr<KnownMemory> ImportCache::find_recent(int fd)
{
    const DmaBufInfo info = inspect_dmabuf(fd);
    const auto found =
        std::find_if(recent_.begin(), recent_.end(), [&](const auto &known) { return known->dmabuf == info; });
    // Without an import nothing holds the file, and another may since have got its inode.
    auto known =
        found != recent_.end() && (*found)->import ? *found : std::make_shared<KnownMemory>(KnownMemory{device_, info});
    if (found != recent_.end())
        recent_.erase(found);
    if (info.id)
        recent_.push_front(known);
    if (recent_.size() > recent_capacity)
        recent_.pop_back();
    return known;
}

void ImportCache::clear()
{
    forget_recent();
    for (const auto &weak : std::exchange(attached_to_, {})) {
        if (const auto attachments = weak.lock()) {
            const std::lock_guard lock(attachments->mutex);
            attachments->known.erase(this);
        }
    }
}

} // namespace gstcl
