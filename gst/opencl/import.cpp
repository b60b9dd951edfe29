// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/import.hpp"

#include "opencl/device_list.hpp"
#include "support/log.hpp"

#include <algorithm>

namespace gstcl {
namespace {

// opencl.hpp is held to OpenCL 1.2, and older headers lack these.
constexpr cl_ulong khr_dma_buf_handle = 0x2067;
constexpr cl_device_info khr_import_handle_types = 0x204F;
constexpr intptr_t arm_type = 0x40B2;
constexpr intptr_t arm_type_host = 0x40B3;
constexpr intptr_t arm_type_dma_buf = 0x40B4;
constexpr intptr_t arm_consistency_with_host = 0x41E3;

// Far above the numbers in use, so that no other thread is given the number once the driver has closed it.
constexpr int lowest_watched_fd = 200;
constexpr int closing_grace_ms = 30;

cl_mem_flags flags_for(Access access)
{
    return access == Access::Read ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE;
}

template <typename Function>
Function extension_function(cl_platform_id platform, const char *name)
{
    void *function = clGetExtensionFunctionAddressForPlatform(platform, name);
    return reinterpret_cast<Function>(function ? function : opencl_library_function(name));
}

bool advertises_khr_import(const cl::Device &device)
{
    std::array<cl_uint, 64> types = {};
    clGetDeviceInfo(device(), khr_import_handle_types, sizeof(types), types.data(), nullptr);
    return std::find(types.begin(), types.end(), khr_dma_buf_handle) != types.end() ||
           device.getInfo<CL_DEVICE_EXTENSIONS>().find("cl_khr_external_memory_dma_buf") != std::string::npos;
}

} // namespace

const char *to_string(ImportMethod method)
{
    constexpr std::array<const char *, import_methods> names = {"khr", "arm", "arm-host", "host"};
    return names[static_cast<size_t>(method)];
}

Importer::Importer(const cl::Context &context, const cl::Device &device, const std::string &platform_version)
    : context_(context), device_(device)
{
    cl_platform_id platform = nullptr;
    device.getInfo(CL_DEVICE_PLATFORM, &platform);
    // An ICD loader exports this for every platform, and would jump through an older one's empty slot.
    if (version_number(platform_version) >= 300)
        create_with_properties_ =
            reinterpret_cast<CreateWithProperties>(opencl_library_function("clCreateBufferWithProperties"));
    import_arm_ = extension_function<ImportArm>(platform, "clImportMemoryARM");
    acquire_ = extension_function<Handover>(platform, "clEnqueueAcquireExternalMemObjectsKHR");
    release_ = extension_function<Handover>(platform, "clEnqueueReleaseExternalMemObjectsKHR");
}

std::string Importer::absence(ImportMethod method) const
{
    if (method == ImportMethod::Khr)
        return create_with_properties_ ? "" : "the driver has no clCreateBufferWithProperties";
    return method == ImportMethod::Host || import_arm_ ? "" : "the driver has no clImportMemoryARM";
}

std::shared_ptr<Import> Importer::import_dmabuf(ImportMethod method, int fd, size_t size, Access access)
{
    if (method == ImportMethod::Host) {
        auto mapping = std::make_unique<Mapping>(fd, size, access);
        auto import = import_host(method, mapping->data(), size, access);
        import->mapping = std::move(mapping);
        return import;
    }
    auto import = std::make_shared<Import>(Import{method, access, size, Fd::duplicate(fd)});
    if (method == ImportMethod::Khr) {
        const bool closes = driver_closes_fds(fd, size);
        import->buffer = create_khr(import->fd.get(), size, access);
        if (closes)
            import->fd.release();
        return import;
    }
    int duplicate = import->fd.get();
    try {
        constexpr std::array<intptr_t, 5> consistent = {arm_type, arm_type_dma_buf, arm_consistency_with_host, CL_TRUE,
                                                        0};
        import->buffer = create_arm(consistent.data(), &duplicate, size, access);
    } catch (const cl::Error &failure) {
        // Drivers from before the property refuse it, and always keep the caches consistent. A driver that only ran out
        // of something may well know it, and without it would leave the caches to us.
        if (failure.err() == CL_OUT_OF_RESOURCES || failure.err() == CL_OUT_OF_HOST_MEMORY)
            throw;
        constexpr std::array<intptr_t, 3> plain = {arm_type, arm_type_dma_buf, 0};
        import->buffer = create_arm(plain.data(), &duplicate, size, access);
    }
    return import;
}

std::shared_ptr<Import> Importer::import_host(ImportMethod method, uint8_t *memory, size_t size, Access access) const
{
    constexpr std::array<intptr_t, 3> host = {arm_type, arm_type_host, 0};
    auto import = std::make_shared<Import>(Import{.method = method, .access = access, .size = size, .host = memory});
    import->buffer = method == ImportMethod::ArmHost
                         ? create_arm(host.data(), memory, size, access)
                         : cl::Buffer(context_, flags_for(access) | CL_MEM_USE_HOST_PTR, size, memory);
    return import;
}

void Importer::acquire(const cl::CommandQueue &queue, const std::vector<cl_mem> &buffers) const
{
    if (acquire_ && release_ && !buffers.empty())
        check(acquire_(queue(), buffers.size(), buffers.data(), 0, nullptr, nullptr),
              "clEnqueueAcquireExternalMemObjectsKHR");
}

void Importer::release(const cl::CommandQueue &queue, const std::vector<cl_mem> &buffers) const
{
    if (acquire_ && release_ && !buffers.empty())
        check(release_(queue(), buffers.size(), buffers.data(), 0, nullptr, nullptr),
              "clEnqueueReleaseExternalMemObjectsKHR");
}

cl::Buffer Importer::create_khr(int fd, size_t size, Access access) const
{
    const std::array<cl_ulong, 3> properties = {khr_dma_buf_handle, static_cast<cl_ulong>(fd), 0};
    cl_int status = CL_SUCCESS;
    cl::Buffer buffer(
        create_with_properties_(context_(), properties.data(), flags_for(access), size, nullptr, &status));
    check(status, "clCreateBufferWithProperties");
    return buffer;
}

cl::Buffer Importer::create_arm(const intptr_t *properties, void *memory, size_t size, Access access) const
{
    cl_int status = CL_SUCCESS;
    cl::Buffer buffer(import_arm_(context_(), flags_for(access), properties, memory, size, &status));
    check(status, "clImportMemoryARM");
    return buffer;
}

// The specification hands the fd to the driver. One that advertises the import is believed, for it may close the fd
// long after the release. One that does not may never close it, which would leak a buffer with each import.
bool Importer::driver_closes_fds(int fd, size_t size)
{
    const std::lock_guard lock(mutex_);
    if (!closes_fds_ && advertises_khr_import(device_))
        closes_fds_ = true;
    if (closes_fds_)
        return *closes_fds_;
    Fd watched = Fd::duplicate(fd, lowest_watched_fd);
    const auto id = file_id(watched.get());
    create_khr(watched.get(), size, Access::Read);

    const auto closed = [&] { return file_id(watched.get()) != id; };
    for (int waited = 0; waited < closing_grace_ms && !closed(); waited += 10) {
        prompt_deferred_releases();
        if (!closed())
            g_usleep(10 * G_TIME_SPAN_MILLISECOND);
    }
    closes_fds_ = closed();
    if (*closes_fds_)
        watched.release();
    GST_INFO("the driver %s the fds that it imports", *closes_fds_ ? "closes" : "does not close");
    return *closes_fds_;
}

// A driver may destroy released buffers only when it next has work.
void Importer::prompt_deferred_releases() const
{
    try {
        const cl::CommandQueue queue(context_, device_);
        queue.finish();
    } catch (const cl::Error &failure) {
        GST_WARNING("%s", describe(failure).c_str());
    }
}

Acquisition::~Acquisition()
{
    if (finished_)
        return;
    try {
        finish();
    } catch (const cl::Error &failure) {
        GST_WARNING("while cleaning up after an error, %s", describe(failure).c_str());
        clFinish(queue_());
    }
}

void Acquisition::add(const Import &import)
{
    if (import.method == ImportMethod::Khr &&
        std::find(buffers_.begin(), buffers_.end(), import.buffer()) == buffers_.end())
        buffers_.push_back(import.buffer());
}

void Acquisition::acquire()
{
    importer_.acquire(queue_, buffers_);
    acquired_ = true;
}

void Acquisition::finish()
{
    if (acquired_)
        importer_.release(queue_, buffers_);
    acquired_ = false;
    queue_.finish();
    finished_ = true;
}

} // namespace gstcl
