// SPDX-License-Identifier: LGPL-2.1-or-later
#include "dmabuf/heap.hpp"

#include "support/error.hpp"
#include "support/rounding.hpp"

#include <fcntl.h>
#include <glib.h>
#include <linux/dma-heap.h>
#include <linux/udmabuf.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xf86drm.h>

#include <algorithm>
#include <array>
#include <filesystem>

namespace gstcl {
namespace {

constexpr const char *heap_folder = "/dev/dma_heap/";
constexpr const char *udmabuf_path = "/dev/udmabuf";
// The names that mainline Linux and the vendors' kernels give their contiguous heaps, with the cached ones first.
// The last three are Amlogic's.
constexpr std::array contiguous_heaps = {"default_cma_region",  "linux,cma",    "reserved", "default-pool", "cma",
                                         "heap-cached-codecmm", "heap-codecmm", "heap-gfx"};

// Each of these leaves errno set if it fails.

Fd allocate_from_heap(int node, size_t size)
{
    dma_heap_allocation_data request = {.len = size, .fd_flags = O_RDWR | O_CLOEXEC};
    return Fd(drmIoctl(node, DMA_HEAP_IOCTL_ALLOC, &request) == 0 ? static_cast<int>(request.fd) : -1);
}

Fd allocate_udmabuf(int node, size_t size)
{
    const Fd pages(memfd_create("gst-opencl", MFD_CLOEXEC | MFD_ALLOW_SEALING));
    if (!pages || ftruncate(pages.get(), size) != 0 || fcntl(pages.get(), F_ADD_SEALS, F_SEAL_SHRINK) != 0)
        return {};
    udmabuf_create request = {
        .memfd = static_cast<uint32_t>(pages.get()), .flags = UDMABUF_FLAGS_CLOEXEC, .size = size};
    return Fd(drmIoctl(node, UDMABUF_CREATE, &request));
}

// The pool lays out the frame itself, so the buffer is asked for as plain bytes, in a shape that every driver takes.
Fd allocate_dumb(int node, size_t size)
{
    const uint32_t width = size > (16 << 20) ? 4096 : 1024;
    const uint32_t height = divide_up(size, 4 * width);
    drm_mode_create_dumb created = {.height = height, .width = width, .bpp = 32};
    if (drmIoctl(node, DRM_IOCTL_MODE_CREATE_DUMB, &created) != 0)
        return {};
    int fd = -1;
    drmPrimeHandleToFD(node, created.handle, DRM_CLOEXEC | DRM_RDWR, &fd);
    const int cause = errno;
    drm_mode_destroy_dumb destroyed = {.handle = created.handle};
    drmIoctl(node, DRM_IOCTL_MODE_DESTROY_DUMB, &destroyed);
    errno = cause;
    return Fd(fd);
}

Error::Kind kind_of_failure(int cause)
{
    if (cause == EACCES || cause == EPERM)
        return Error::Kind::Denied;
    return cause == EMFILE || cause == ENFILE || cause == ENOMEM ? Error::Kind::Memory : Error::Kind::Missing;
}

const char *remedy_for_opening(Heap::Kind kind, int cause)
{
    if (cause == EACCES || cause == EPERM)
        return "Give this user access to it, as with a udev rule for the video group";
    if (cause == EMFILE)
        return "Raise the limit on open files";
    if (kind == Heap::Kind::DmaHeap)
        return "Set heap to a name under /dev/dma_heap, choose another output-memory, or use a kernel with "
               "CONFIG_DMABUF_HEAPS";
    return kind == Heap::Kind::Udmabuf ? "Load the udmabuf module or choose another output-memory"
                                       : "Choose another output-memory";
}

// Returns the first candidate that opens. If none does, this throws the failure of the first.
std::shared_ptr<const Heap> first_usable(const std::vector<std::pair<Heap::Kind, std::string>> &candidates)
{
    std::exception_ptr first_failure;
    for (const auto &[kind, path] : candidates) {
        try {
            return std::make_shared<Heap>(kind, path);
        } catch (const Error &) {
            if (!first_failure)
                first_failure = std::current_exception();
        }
    }
    std::rethrow_exception(first_failure);
}

std::vector<std::pair<Heap::Kind, std::string>> default_heaps()
{
    std::vector<std::pair<Heap::Kind, std::string>> heaps;
    for (const std::string &path : Heap::contiguous_paths())
        heaps.emplace_back(Heap::Kind::DmaHeap, path);
    heaps.emplace_back(Heap::Kind::DmaHeap, concat(heap_folder, "system"));
    return heaps;
}

} // namespace

Heap::Heap(Kind kind, std::string path)
    : kind_(kind), path_(std::move(path)),
      node_(open(path_.c_str(), (kind == Kind::DmaHeap ? O_RDONLY : O_RDWR) | O_CLOEXEC))
{
    if (!node_) {
        const int cause = errno;
        throw Error(kind_of_failure(cause), "Cannot open ", path_, ": ", g_strerror(cause), ". ",
                    remedy_for_opening(kind, cause), ".");
    }
    if (kind != Kind::DrmDumb)
        return;
    // The first to open a card becomes its master, which would lock a kmssink out.
    drmDropMaster(node_.get());
    uint64_t supported = 0;
    if (drmGetCap(node_.get(), DRM_CAP_DUMB_BUFFER, &supported) != 0 || supported == 0)
        throw Error(Error::Kind::Missing, path_, " has no dumb buffers. Choose another output-memory.");
}

std::shared_ptr<const Heap> Heap::dma_heap(const std::string &name)
{
    if (name.find('/') != std::string::npos)
        throw Error(Error::Kind::Settings, "heap=", name, " is a path. Give only the name under ", heap_folder, ".");
    return name.empty() ? first_usable(default_heaps()) : std::make_shared<Heap>(Kind::DmaHeap, heap_folder + name);
}

std::shared_ptr<const Heap> Heap::udmabuf()
{
    return std::make_shared<Heap>(Kind::Udmabuf, udmabuf_path);
}

std::shared_ptr<const Heap> Heap::drm_dumb()
{
    std::vector<std::pair<Kind, std::string>> cards;
    for (const std::string &path : paths(Kind::DrmDumb))
        cards.emplace_back(Kind::DrmDumb, path);
    if (cards.empty())
        cards.emplace_back(Kind::DrmDumb, DRM_DIR_NAME "/card0");
    return first_usable(cards);
}

std::shared_ptr<const Heap> Heap::preferred(const std::string &name)
{
    if (!name.empty())
        return dma_heap(name);
    auto heaps = default_heaps();
    heaps.emplace_back(Kind::Udmabuf, udmabuf_path);
    return first_usable(heaps);
}

std::shared_ptr<const Heap> Heap::scattered()
{
    return first_usable({{Kind::DmaHeap, concat(heap_folder, "system")}, {Kind::Udmabuf, udmabuf_path}});
}

std::vector<std::string> Heap::paths(Kind kind)
{
    const std::string prefix = kind == Kind::DmaHeap   ? heap_folder
                               : kind == Kind::Udmabuf ? udmabuf_path
                                                       : DRM_DIR_NAME "/card";
    std::vector<std::string> found;
    std::error_code ignored;
    for (const auto &entry : std::filesystem::directory_iterator(prefix.substr(0, prefix.rfind('/')), ignored))
        if (entry.path().native().starts_with(prefix))
            found.push_back(entry.path());
    std::sort(found.begin(), found.end());
    return found;
}

Fd Heap::allocate(size_t size) const
{
    const size_t page = sysconf(_SC_PAGESIZE);
    const size_t rounded = round_up(size, page);
    const auto allocate_from = kind_ == Kind::DmaHeap   ? allocate_from_heap
                               : kind_ == Kind::Udmabuf ? allocate_udmabuf
                                                        : allocate_dumb;
    Fd fd = allocate_from(node_.get(), rounded);
    if (!fd)
        throw Error(Error::Kind::Memory, "Cannot allocate ", size, " bytes from ", path_, ": ", g_strerror(errno),
                    ". Enlarge it (cma= or udmabuf.size_limit_mb= on the kernel's command line), or choose another "
                    "heap or output-memory.");
    return fd;
}

std::vector<std::string> Heap::contiguous_paths()
{
    std::vector<std::string> found;
    for (const char *name : contiguous_heaps)
        if (std::string path = concat(heap_folder, name); g_file_test(path.c_str(), G_FILE_TEST_EXISTS))
            found.push_back(std::move(path));
    return found;
}

bool Heap::is_scarce() const
{
    return kind_ != Kind::Udmabuf && !path_.starts_with(concat(heap_folder, "system"));
}

} // namespace gstcl
