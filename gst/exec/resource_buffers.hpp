// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "plan/resource.hpp"

#include <map>

namespace gstcl {

// The device's buffers behind the resources of one executor's plans.
class ResourceBuffers {
public:
    ResourceBuffers(const cl::Context &context, const cl::Device &device, const cl::CommandQueue &queue)
        : context_(context), device_(device), queue_(queue)
    {
    }

    // Releases the buffers of resources that have gone, except those that these resources can take over.
    void make_room(const std::vector<const Resource *> &needed);
    // Enqueues whatever fills a new resource, whose contents must stay until the queue has finished.
    cl_mem handle_of(const Resource &resource);
    // Call once the queue has finished. Otherwise the next plan fills its new resources again.
    void confirm();

private:
    struct Entry {
        std::weak_ptr<const void> owner;
        cl::Buffer buffer;
        size_t bytes = 0;
        // The command that fills it, until that is known to have succeeded.
        cl::Event filling;
    };

    const cl::Context &context_;
    const cl::Device &device_;
    const cl::CommandQueue &queue_;
    // By the address of the resource's owner.
    std::map<const void *, Entry> entries_;
    // By size. A new buffer costs a driver far more than a write to an old one.
    std::multimap<size_t, cl::Buffer> spares_;
};

} // namespace gstcl
