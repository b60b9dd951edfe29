// SPDX-License-Identifier: LGPL-2.1-or-later
#include "vm/kernel.hpp"

#include "drivers/driver.hpp"
#include "support/owned.hpp"

#include <gst/allocators/gstdmabuf.h>

#include <fcntl.h>
#include <grp.h>
#include <linux/dma-buf.h>
#include <linux/dma-heap.h>
#include <linux/videodev2.h>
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
std::optional<std::vector<QueuedFrame>> queued_frames;
// As the device answered VIDIOC_S_FMT. vivid reports another size once v4l2sink has set a crop.
v4l2_format output_format;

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

struct DevicePlane {
    int fd;
    size_t offset, stride;
};

void read_plane(const DevicePlane &plane, std::span<support::Component> components)
{
    const size_t size = lseek(plane.fd, 0, SEEK_END);
    auto *bytes = static_cast<guint8 *>(mmap(nullptr, size, PROT_READ, MAP_SHARED, plane.fd, 0));
    checked(bytes == MAP_FAILED ? -1 : 0, "mmap");
    for (size_t c = 0; c < components.size(); c++)
        for (int y = 0; y < components[c].plane.height; y++)
            for (int x = 0; x < components[c].plane.width; x++)
                components[c].plane.at(x, y) = bytes[plane.offset + y * plane.stride + x * components.size() + c];
    munmap(bytes, size);
}

QueuedFrame read_as_the_device_does(const v4l2_format &format, const v4l2_buffer &buffer)
{
    const bool multi_planar = V4L2_TYPE_IS_MULTIPLANAR(buffer.type);
    const auto plane = [&](int i) {
        return multi_planar ? DevicePlane{buffer.m.planes[i].m.fd, buffer.m.planes[i].data_offset,
                                          format.fmt.pix_mp.plane_fmt[i].bytesperline}
                            : DevicePlane{buffer.m.fd, 0, format.fmt.pix.bytesperline};
    };
    // Both kinds of format begin with the size.
    const int width = format.fmt.pix.width, height = format.fmt.pix.height;
    const DevicePlane luma = plane(0);
    const DevicePlane chroma = multi_planar && format.fmt.pix_mp.num_planes == 2
                                   ? plane(1)
                                   : DevicePlane{luma.fd, luma.offset + luma.stride * height, luma.stride};
    support::Picture picture(support::video_info(support::video_caps("NV12", width, height)));
    read_plane(luma, std::span(picture.components).first(1));
    read_plane(chroma, std::span(picture.components).subspan(1));
    return {{inode_of(luma.fd), inode_of(chroma.fd)}, picture};
}

void note_v4l2_call(guint32 request, const void *argument)
{
    const auto *format = static_cast<const v4l2_format *>(argument);
    const auto *buffer = static_cast<const v4l2_buffer *>(argument);
    if (request == VIDIOC_S_FMT && V4L2_TYPE_IS_OUTPUT(format->type))
        output_format = *format;
    if (request == VIDIOC_QBUF && V4L2_TYPE_IS_OUTPUT(buffer->type) && buffer->memory == V4L2_MEMORY_DMABUF)
        queued_frames.value().push_back(read_as_the_device_does(output_format, *buffer));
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
    return syncs_of(inode_of(gst_dmabuf_memory_get_fd(memory)));
}

Syncs syncs_of(ino_t dma_buf)
{
    return watched_syncs.value()[dma_buf];
}

const std::vector<QueuedFrame> &watch_v4l2_output()
{
    return queued_frames.emplace();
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

bool is_from_limited_heap(ino_t dma_buf)
{
    return limited_heap_buffers.contains(dma_buf);
}

void become_ordinary_user()
{
    // The checkout may be closed to other users, so what comes from there is loaded first.
    for (const char *name : {"opencl", "video4linux2", "coreelements", "debugutilsbad"})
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
    const int result = syscall(SYS_ioctl, fd, request, argument);
    if (result == 0 && guest::queued_frames)
        guest::note_v4l2_call(request, argument);
    return result;
}
