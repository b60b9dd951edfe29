// SPDX-License-Identifier: LGPL-2.1-or-later
#include "dmabuf/mapping.hpp"

#include "support/error.hpp"

#include <glib.h>
#include <linux/dma-buf.h>
#include <sys/mman.h>
#include <xf86drm.h>

namespace gstcl {
namespace {

void sync(int fd, uint64_t flags)
{
    dma_buf_sync request = {flags};
    // drmIoctl is ioctl with retries on EINTR and EAGAIN.
    if (fd >= 0)
        drmIoctl(fd, DMA_BUF_IOCTL_SYNC, &request);
}

} // namespace

Mapping::Mapping(int fd, size_t size, Access access)
    : data_(static_cast<uint8_t *>(
          mmap(nullptr, size, PROT_READ | (access == Access::Write ? PROT_WRITE : 0), MAP_SHARED, fd, 0))),
      size_(size)
{
    if (data_ == MAP_FAILED)
        throw Error(Error::Kind::Buffer, "mmap of the dma-buf failed: ", g_strerror(errno));
}

Mapping::~Mapping()
{
    munmap(data_, size_);
}

CpuAccess::CpuAccess(int fd, Access access)
    : fd_(fd), direction_(access == Access::Write ? DMA_BUF_SYNC_RW : DMA_BUF_SYNC_READ)
{
    sync(fd_, DMA_BUF_SYNC_START | direction_);
}

CpuAccess::~CpuAccess()
{
    sync(fd_, DMA_BUF_SYNC_END | direction_);
}

void publish_cpu_writes(int fd)
{
    // Without a START, which would throw the unwritten lines away on some machines.
    sync(fd, DMA_BUF_SYNC_END | DMA_BUF_SYNC_WRITE);
}

} // namespace gstcl
