// SPDX-License-Identifier: LGPL-2.1-or-later
#include "vm/kernel.hpp"

#include "drivers/driver.hpp"
#include "support/owned.hpp"

#include <gst/allocators/gstdmabuf.h>

#include <fcntl.h>
#include <grp.h>
#include <linux/dma-buf.h>
#include <linux/dma-heap.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <xf86drm.h>

#include <cstdarg>
#include <fstream>
#include <optional>
#include <sstream>
#include <stdexcept>

namespace guest {
namespace {

// libdrm does not install vgem's header.
struct VgemAttach {
    guint32 handle, flags, fence, padding;
};
struct VgemSignal {
    guint32 fence, flags;
};
constexpr unsigned vgem_attach = 1, vgem_signal = 2, vgem_write_flag = 1;

std::string limited_heap;
size_t heap_limit;
Inodes limited_heap_buffers;
std::optional<std::map<ino_t, Syncs>> watched_syncs;

int checked(int result, const char *what)
{
    if (result < 0)
        throw std::runtime_error(std::string(what) + ": " + g_strerror(errno));
    return result;
}

bool is_limited_heap(int fd)
{
    g_autofree gchar *path = g_file_read_link(("/proc/self/fd/" + std::to_string(fd)).c_str(), nullptr);
    return path && limited_heap == path;
}

int allocate_within_limit(int heap, dma_heap_allocation_data *request)
{
    size_t used = 0;
    for (const auto &[inode, size] : live_dma_bufs())
        used += limited_heap_buffers.contains(inode) ? size : 0;
    if (used + request->len > heap_limit) {
        errno = ENOMEM;
        return -1;
    }
    const int result = syscall(SYS_ioctl, heap, DMA_HEAP_IOCTL_ALLOC, request);
    if (result == 0)
        limited_heap_buffers.insert(inode_of(request->fd));
    return result;
}

} // namespace

std::map<ino_t, size_t> live_dma_bufs()
{
    std::ifstream table("/sys/kernel/debug/dma_buf/bufinfo");
    checked(table ? 0 : -1, "the kernel's list of dma-bufs");
    std::map<ino_t, size_t> sizes;
    for (std::string line; std::getline(table, line);) {
        size_t size = 0;
        ino_t inode = 0;
        std::string flags, mode, references, exporter;
        if (std::istringstream(line) >> size >> flags >> mode >> references >> exporter >> inode)
            sizes[inode] = size;
    }
    return sizes;
}

Inodes wait_until_freed(Inodes inodes)
{
    for (int attempt = 0; attempt < 100; attempt++) {
        std::erase_if(inodes, [live = live_dma_bufs()](ino_t inode) { return !live.contains(inode); });
        if (inodes.empty())
            break;
        g_usleep(50'000);
    }
    return inodes;
}

Inodes wait_until_only(const std::map<ino_t, size_t> &earlier)
{
    Inodes added;
    for (const auto &[inode, size] : live_dma_bufs())
        if (!earlier.contains(inode))
            added.insert(inode);
    return wait_until_freed(added);
}

ino_t inode_of(int fd)
{
    struct stat status;
    checked(fstat(fd, &status), "fstat");
    return status.st_ino;
}

std::string exporter_of(GstMemory *memory)
{
    if (!gst_is_dmabuf_memory(memory))
        return "";
    std::ifstream info("/proc/self/fdinfo/" + std::to_string(gst_dmabuf_memory_get_fd(memory)));
    for (std::string word; info >> word;)
        if (word == "exp_name:" && info >> word)
            return word;
    return "";
}

GstMemory *heap_memory(size_t size)
{
    const int heap = checked(open("/dev/dma_heap/system", O_RDONLY | O_CLOEXEC), "the system heap");
    dma_heap_allocation_data request{.len = size, .fd_flags = O_RDWR | O_CLOEXEC};
    checked(ioctl(heap, DMA_HEAP_IOCTL_ALLOC, &request), "allocating from the system heap");
    close(heap);
    const support::Owned<GstAllocator> allocator(gst_dmabuf_allocator_new());
    return gst_dmabuf_allocator_alloc(allocator.get(), request.fd, size);
}

std::span<guint8> map_unsynchronised(GstMemory *memory)
{
    void *data =
        mmap(nullptr, memory->maxsize, PROT_READ | PROT_WRITE, MAP_SHARED, gst_dmabuf_memory_get_fd(memory), 0);
    checked(data == MAP_FAILED ? -1 : 0, "mmap");
    return {static_cast<guint8 *>(data) + memory->offset, memory->size};
}

void watch_syncs()
{
    watched_syncs.emplace();
}

Syncs syncs_of(GstMemory *memory)
{
    return watched_syncs.value()[inode_of(gst_dmabuf_memory_get_fd(memory))];
}

Fence::Fence(GstMemory *memory, Holder holder)
    : vgem_(checked(drmOpenWithType("vgem", nullptr, DRM_NODE_RENDER), "vgem"))
{
    VgemAttach attach{.flags = holder == Holder::writer ? vgem_write_flag : 0};
    checked(drmPrimeFDToHandle(vgem_, gst_dmabuf_memory_get_fd(memory), &attach.handle), "importing into vgem");
    checked(drmCommandWriteRead(vgem_, vgem_attach, &attach, sizeof attach), "attaching a fence");
    fence_ = attach.fence;
}

Fence::~Fence()
{
    VgemSignal signal{.fence = fence_};
    drmCommandWrite(vgem_, vgem_signal, &signal, sizeof signal);
    close(vgem_);
}

void keep_devices(const std::map<std::string, std::string> &new_to_existing)
{
    std::map<std::string, struct stat> devices;
    checked(stat("/dev/null", &devices["/dev/null"]), "/dev/null");
    for (const auto &[name, existing] : new_to_existing)
        checked(stat(("/dev/" + existing).c_str(), &devices["/dev/" + name]), existing.c_str());

    checked(unshare(CLONE_NEWNS), "unshare");
    checked(mount("devices", "/dev", "tmpfs", 0, nullptr), "mounting /dev");
    for (const auto &[path, status] : devices) {
        checked(g_mkdir_with_parents(path.substr(0, path.rfind('/')).c_str(), 0755), path.c_str());
        checked(mknod(path.c_str(), status.st_mode, status.st_rdev), path.c_str());
    }
}

void limit_heap(const std::string &name, size_t bytes)
{
    limited_heap = "/dev/dma_heap/" + name;
    heap_limit = bytes;
}

void become_ordinary_user()
{
    // The checkout may be closed to other users, so what comes from there is loaded first.
    for (const char *name : {"opencl", "video4linux2", "coreelements"})
        checked(support::Owned<GstPlugin>(gst_plugin_load_by_name(name)) ? 0 : -1, name);
    if (g_getenv("OPENCL_LAYERS"))
        drivers::counters();

    constexpr uid_t nobody = 65534;
    checked(chmod("/dev/video0", 0666), "/dev/video0");
    g_setenv("GST_OPENCL_CACHE_DIR", g_getenv("ORDINARY_USER_CACHE_DIR"), TRUE);
    g_setenv("POCL_CACHE_DIR", g_getenv("ORDINARY_USER_CACHE_DIR"), TRUE);
    checked(setgroups(0, nullptr), "setgroups");
    checked(setgid(nobody), "setgid");
    checked(setuid(nobody), "setuid");
}

} // namespace guest

// Takes the C library's place for the whole process, the plugin included.
// NOLINTNEXTLINE(bugprone-exception-escape): a failure of the rig itself should end the test.
int ioctl(int fd, unsigned long request, ...) noexcept
{
    va_list arguments;
    va_start(arguments, request);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);
    if (request == DMA_HEAP_IOCTL_ALLOC && guest::is_limited_heap(fd))
        return guest::allocate_within_limit(fd, static_cast<dma_heap_allocation_data *>(argument));
    if (request == DMA_BUF_IOCTL_SYNC && guest::watched_syncs)
        (*guest::watched_syncs)[guest::inode_of(fd)].push_back(static_cast<dma_buf_sync *>(argument)->flags);
    return syscall(SYS_ioctl, fd, request, argument);
}
