// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "memory/frame_format.hpp"
#include "memory/policy.hpp"
#include "memory/pool.hpp"
#include "memory/pool_request.hpp"

namespace gstcl {

// Chooses the output's pool from the answer to an allocation query, and answers upstream's query.
struct Allocation {
    // The pad that sent the query, or was asked. Null if the query came to an application's own element.
    GstPad *pad;
    std::shared_ptr<Device> device;
    MemoryPolicy policy;
    Warn warn;
    // For what every negotiation would otherwise repeat.
    Warn warn_once;

    // An active pool for the output, given downstream's wishes; docs/architecture.md has the order of preference.
    // `current` is the pool in use, or null. It is returned if it still serves, else deactivated first.
    Owned<GstBufferPool> choose_output_pool(PoolRequest request, const FrameFormat &format,
                                            GstBufferPool *current) const;

    // Offers upstream a pool whose buffers reach the device without a copy.
    void propose_input_pool(GstQuery *query, guint buffers_in_use = 1) const;

    // Whether to settle on memory:DMABuf caps when downstream also takes others. `has_surfaces` says that it will
    // then offer a pool of dma-bufs, so that no heap is needed.
    bool favours_dmabuf_caps(bool has_surfaces) const;
};

} // namespace gstcl
