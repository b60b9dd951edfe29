// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "contender.hpp"

#include <cstdint>

namespace benchmark {

/// Maps and unmaps. A buffer that is mapped whole has its memories copied into one, and GL has a memory for each plane.
bool map_each_memory(GstBuffer *buffer, GstMapFlags flags);

/// A source pad with a ring of the job's noise frames. Failures are std::runtime_error.
class Feed {
public:
    Feed(const Job &job, Memory memory);
    Feed(const Feed &) = delete;
    Feed &operator=(const Feed &) = delete;
    ~Feed();

    void link(GstPad *sink);
    /// Call once the pipeline plays.
    void start();
    /// As Contender::fill().
    void fill(int shift);
    void push();

private:
    void fill_slot(size_t slot);
    void allocate_ring_from_offered_pool();
    void allocate_ring(GstBufferPool *pool, guint size);
    GstBuffer *next_input();

    const Job &job_;
    const Memory memory_;
    support::Caps caps_{gst_caps_copy(job_.in_caps.get())};
    support::Owned<GstPad> source_{gst_pad_new("src", GST_PAD_SRC)};
    support::Owned<GstBufferPool> pool_;
    std::array<GstBuffer *, ring_size> ring_{};
    /// For each slot, the noise frame that it is still to be filled with.
    std::array<GstBuffer *, ring_size> next_contents_{};
    uint64_t pushed_ = 0;
};

} // namespace benchmark
