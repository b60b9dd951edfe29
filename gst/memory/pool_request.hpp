// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "memory/neighbours.hpp"
#include "memory/policy.hpp"
#include "memory/v4l2_memory.hpp"
#include "support/owned.hpp"

namespace gstcl {

// What downstream and the properties want of a pool.
struct PoolRequest {
    GstCaps *caps = nullptr;
    Owned<GstBufferPool> offered;
    guint size = 0;
    guint least = 0;
    guint most = 0;
    // Whether the element itself writes the pool's buffers. It is false for the pool that upstream is offered, where
    // upstream decides how many there are.
    bool fills_it = true;
    bool video_meta = false;
    GstAllocationParams params = {};
    std::optional<GstVideoAlignment> alignment;
    // The V4L2 devices that get these frames.
    std::vector<V4l2Consumer> v4l2_consumers;
    // Set if one of them takes nothing but dma-bufs, in this layout.
    std::optional<FixedLayout> importer;
};

// From the answer to the allocation query that `source_pad` has sent. Throws if no layout suits all consumers.
PoolRequest read_pool_request(GstPad *source_pad, GstQuery *answer, const FrameFormat &format,
                              const MemoryPolicy &policy);

// Returns whether the pool took the configuration.
bool configure_pool(GstBufferPool *pool, const PoolRequest &request, guint size);

// All of the request that shapes one of the plugin's pools, apart from its caps.
std::string to_string(const PoolRequest &request);

} // namespace gstcl
