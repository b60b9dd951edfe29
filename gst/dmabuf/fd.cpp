// SPDX-License-Identifier: LGPL-2.1-or-later
#include "dmabuf/fd.hpp"

#include "support/error.hpp"

#include <fcntl.h>
#include <glib.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

namespace gstcl {

Fd::~Fd()
{
    if (fd_ >= 0)
        close(fd_);
}

Fd Fd::duplicate(int fd, int lowest)
{
    Fd copy(fcntl(fd, F_DUPFD_CLOEXEC, lowest));
    if (!copy && lowest > 3)
        return duplicate(fd);
    if (!copy)
        throw Error(Error::Kind::Memory, "Cannot duplicate fd ", fd, ": ", g_strerror(errno),
                    ". Raise the limit on open files.");
    return copy;
}

std::optional<FileId> file_id(int fd)
{
    struct stat status = {};
    if (fstat(fd, &status) != 0)
        return std::nullopt;
    return FileId{status.st_dev, status.st_ino};
}

DmaBufInfo inspect_dmabuf(int fd)
{
    const auto id = file_id(fd);
    if (!id)
        refuse_closed_fd(fd);
    const off_t size = lseek(fd, 0, SEEK_END);
    if (size < 0)
        throw Error(Error::Kind::Buffer, "The buffer's fd ", fd, " is no dma-buf (", g_strerror(errno),
                    "). Wrap only dma-bufs in GstDmaBufAllocator.");
    lseek(fd, 0, SEEK_SET);
    struct statfs filesystem = {};
    const bool anonymous = fstatfs(fd, &filesystem) != 0 || filesystem.f_type == ANON_INODE_FS_MAGIC;
    return {static_cast<uint64_t>(size), (fcntl(fd, F_GETFL) & O_ACCMODE) == O_RDWR, anonymous ? std::nullopt : id};
}

void refuse_closed_fd(int fd)
{
    throw Error(Error::Kind::Buffer, "The buffer's dma-buf fd ", fd, " is closed (", g_strerror(EBADF),
                "). Keep it open as long as its GstMemory lives.");
}

} // namespace gstcl
