// SPDX-License-Identifier: LGPL-2.1-or-later
#include "exec/resource_buffers.hpp"

#include <algorithm>

namespace gstcl {

void ResourceBuffers::make_room(const std::vector<const Resource *> &needed)
{
    for (auto at = entries_.begin(); at != entries_.end();) {
        Entry &entry = at->second;
        const bool stays = !entry.owner.expired() && !entry.filling();
        if (!stays)
            spares_.emplace(entry.bytes, std::move(entry.buffer));
        at = stays ? std::next(at) : entries_.erase(at);
    }
    // The rest go before any new buffer is made, since there may be no room for both.
    std::erase_if(spares_, [&](const auto &spare) {
        return std::ranges::none_of(needed, [&](const Resource *resource) {
            return resource->bytes == spare.first && !entries_.contains(resource->owner.get());
        });
    });
}

cl_mem ResourceBuffers::handle_of(const Resource &resource)
{
    if (resource.handle || !resource.owner)
        return resource.handle;
    if (const auto known = entries_.find(resource.owner.get()); known != entries_.end())
        return known->second.buffer();

    Entry entry = {.owner = resource.owner, .bytes = resource.bytes};
    if (auto spare = spares_.extract(resource.bytes)) {
        entry.buffer = std::move(spare.mapped());
        if (resource.contents)
            queue_.enqueueWriteBuffer(entry.buffer, CL_FALSE, 0, resource.bytes, resource.contents, nullptr,
                                      &entry.filling);
    } else {
        entry.buffer = create_buffer(context_, device_, resource.bytes,
                                     CL_MEM_READ_WRITE | (resource.contents ? CL_MEM_COPY_HOST_PTR : 0),
                                     const_cast<void *>(resource.contents));
    }
    if (resource.is_zeroed)
        queue_.enqueueFillBuffer(entry.buffer, cl_uchar{0}, 0, resource.bytes, nullptr, &entry.filling);
    return entries_.emplace(resource.owner.get(), std::move(entry)).first->second.buffer();
}

void ResourceBuffers::confirm()
{
    for (auto &[owner, entry] : entries_) {
        if (entry.filling())
            entry.filling.wait();
        entry.filling = cl::Event();
    }
}

} // namespace gstcl
