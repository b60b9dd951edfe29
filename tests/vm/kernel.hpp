// SPDX-License-Identifier: LGPL-2.1-or-later
// What the tests ask of the guest's kernel. Each test is a process of its own, so none of it needs undoing.
#pragma once

#include "support/picture.hpp"

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace guest {

using Inodes = std::set<ino_t>;

// The size of every dma-buf in the machine, by inode.
std::map<ino_t, size_t> live_dma_bufs();
// A driver may let go a moment after the element has. Gives those that are still there after some seconds.
Inodes wait_until_freed(Inodes inodes);
// The same for all dma-bufs but these.
Inodes wait_until_only(const std::map<ino_t, size_t> &earlier);

ino_t inode_of(int fd);
// The driver that made the dma-buf; empty for any other memory.
std::string exporter_of(GstMemory *memory);
GstMemory *heap_memory(size_t size);

// A mapping that ignores fences, as the device that holds one would.
std::span<guint8> map_unsynchronised(GstMemory *memory);

// The flags of each DMA_BUF_IOCTL_SYNC that this process has made on a dma-buf since it last called watch_syncs().
using Syncs = std::vector<guint64>;
void watch_syncs();
Syncs syncs_of(GstMemory *memory);
Syncs syncs_of(ino_t dma_buf);

// A frame of NV12 or NV12M that was queued on a V4L2 output as dma-bufs, read by the device's own format.
struct QueuedFrame {
    Inodes dma_bufs;
    support::Picture picture;
};
// From now on this process's VIDIOC_QBUF calls add to the list. Read it once the stream has stopped.
const std::vector<QueuedFrame> &watch_v4l2_output();

// An unsignalled fence on a dma-buf. The kernel signals it after 10 seconds.
class Fence {
public:
    enum class Holder { reader, writer };

    Fence(GstMemory *memory, Holder holder);
    Fence(const Fence &) = delete;
    Fence &operator=(const Fence &) = delete;
    // Signals it.
    ~Fence();

private:
    int vgem_;
    guint32 fence_;
};

// Leaves this process only these devices under /dev, each a new name for an existing one.
void keep_devices(const std::map<std::string, std::string> &new_to_existing);
// Makes a heap run out like a contiguous one, which Debian's kernel lacks.
void limit_heap(const std::string &name, size_t bytes);
bool is_from_limited_heap(ino_t dma_buf);
// From root to a user who may open the first camera and no other device.
void become_ordinary_user();

} // namespace guest
