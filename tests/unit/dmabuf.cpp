// SPDX-License-Identifier: LGPL-2.1-or-later
#include "dmabuf/fence.hpp"
#include "dmabuf/heap.hpp"
#include "expect_error.hpp"

#include <sys/eventfd.h>
#include <sys/mman.h>
#include <unistd.h>

using namespace gstcl;

// An eventfd polls as a dma-buf with a writer's fence would: not readable until it is signalled.
TEST(Fences, AWaitEndsWithTheFenceOrAnInterruption)
{
    using Result = FenceWaiter::Result;
    const std::chrono::milliseconds briefly(1);
    const Fd fenced(eventfd(0, EFD_CLOEXEC));
    const FenceWaiter waiter;
    EXPECT_EQ(waiter.wait(fenced.get(), Access::Read, briefly), Result::TimedOut);
    waiter.interrupt();
    EXPECT_EQ(waiter.wait(fenced.get(), Access::Read, std::chrono::hours(1)), Result::Interrupted);
    waiter.resume();
    EXPECT_EQ(waiter.wait(fenced.get(), Access::Read, briefly), Result::TimedOut);
    eventfd_write(fenced.get(), 1);
    EXPECT_EQ(waiter.wait(fenced.get(), Access::Read, briefly), Result::Ready);
}

TEST(Fds, IdentityIsTheFileAndNotTheNumber)
{
    Fd first(memfd_create("first", MFD_CLOEXEC));
    ASSERT_EQ(ftruncate(first.get(), 100), 0);
    const Fd duplicate = Fd::duplicate(first.get());
    const int number = first.get();
    EXPECT_EQ(inspect_dmabuf(duplicate.get()), inspect_dmabuf(number));
    EXPECT_EQ(inspect_dmabuf(number).size, 100);

    first = Fd();
    EXPECT_TRUE(refuses([&] { inspect_dmabuf(number); }, "closed"));
    const Fd second(memfd_create("second", MFD_CLOEXEC));
    EXPECT_NE(file_id(second.get()), file_id(duplicate.get()));
}

TEST(Heaps, AFailureNamesThePathTheCauseAndARemedy)
{
    EXPECT_TRUE(refuses([] { Heap::dma_heap("no-such-heap"); },
                        concat("/dev/dma_heap/no-such-heap: ", g_strerror(ENOENT), ". Set heap")));
    EXPECT_TRUE(refuses([] { Heap::dma_heap("../null"); }, "is a path"));
}
