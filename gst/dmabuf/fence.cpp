// SPDX-License-Identifier: LGPL-2.1-or-later
#include "dmabuf/fence.hpp"

#include "support/error.hpp"

#include <glib.h>
#include <poll.h>
#include <sys/eventfd.h>

#include <array>

namespace gstcl {

FenceWaiter::FenceWaiter() : interruption_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK))
{
    if (!interruption_)
        throw Error(Error::Kind::Memory, "eventfd failed: ", g_strerror(errno), ". Raise the limit on open files.");
}

FenceWaiter::Result FenceWaiter::wait(int fd, Access access, std::chrono::milliseconds timeout) const
{
    const short ready = access == Access::Read ? POLLIN : POLLOUT;
    std::array<pollfd, 2> watched = {{{fd, ready}, {interruption_.get(), POLLIN}}};
    while (poll(watched.data(), watched.size(), static_cast<int>(timeout.count())) < 0)
        if (errno != EINTR && errno != EAGAIN)
            throw Error(Error::Kind::Memory, "Waiting for a dma-buf's fence failed: ", g_strerror(errno), ".");
    if (fd < 0 || (watched[0].revents & POLLNVAL))
        refuse_closed_fd(fd);
    if (watched[0].revents != 0)
        return Result::Ready;
    return watched[1].revents != 0 ? Result::Interrupted : Result::TimedOut;
}

void FenceWaiter::interrupt() const
{
    eventfd_write(interruption_.get(), 1);
}

void FenceWaiter::resume() const
{
    eventfd_t count = 0;
    eventfd_read(interruption_.get(), &count);
}

} // namespace gstcl
