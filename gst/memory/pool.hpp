// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "memory/memory_source.hpp"
#include "memory/v4l2_memory.hpp"
#include "support/reporting.hpp"

namespace gstcl {

// With this option in its configuration, a pool on a scarce heap holds its producer back instead of growing freely.
// It stops at 8 buffers beyond its minimum, and doubles that limit when none has come back for 4 seconds.
constexpr const char *pool_option_thrifty = "GstBufferPoolOptionOpenCLThrifty";

// Both kinds of pool know GstVideoMeta and GstVideoAlignment. They warn of each source that they pass over, and when
// the last one runs out they wait for their own buffers to return.

// The pool of an element's output. It takes the first of the sources that has enough buffers for a stream to flow, and
// then keeps to that source: a consumer that got one kind of memory may not cope with another.
Owned<GstBufferPool> make_output_pool(std::vector<MemorySource> sources, Warn warn, std::optional<FixedLayout> layout);

// The pool that upstream is offered. It allocates nothing until a buffer is asked for, because many producers activate
// it and then push buffers of their own. When a source runs out it goes on with the next, because a decoder that keeps
// its reference frames here would wait for ever, and the plugin reads any kind of memory.
Owned<GstBufferPool> make_offered_pool(std::vector<MemorySource> sources, Warn warn);

// Why one of the plugin's pools could not allocate; empty for any other pool.
std::string pool_failure(GstBufferPool *pool);

} // namespace gstcl
