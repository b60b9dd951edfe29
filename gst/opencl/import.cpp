// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/import.hpp"

#include "opencl/device_list.hpp"
#include "support/error.hpp"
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

} // namespace

bool advertises_khr_import(const cl::Device &device)
{
    std::array<cl_uint, 64> types = {};
    clGetDeviceInfo(device(), khr_import_handle_types, sizeof(types), types.data(), nullptr);
    return std::find(types.begin(), types.end(), khr_dma_buf_handle) != types.end() ||
           device.getInfo<CL_DEVICE_EXTENSIONS>().find("cl_khr_external_memory_dma_buf") != std::string::npos;
}

const char *to_string(ImportMethod method)
{
    constexpr std::array<const char *, import_methods> names = {"khr", "arm", "arm-host", "host"};
    return names[static_cast<size_t>(method)];
}

bool is_shortage(const std::exception &failure)
{
    if (const auto *error = dynamic_cast<const Error *>(&failure))
        return error->kind() == Error::Kind::Memory;
    if (const auto *error = dynamic_cast<const cl::Error *>(&failure))
        return error->err() == CL_OUT_OF_RESOURCES || error->err() == CL_OUT_OF_HOST_MEMORY ||
               error->err() == CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return dynamic_cast<const std::bad_alloc *>(&failure) != nullptr;
}

Importer::Importer(const cl::Context &context, const cl::Device &device, const std::string &platform_version)
    : context_(context), device_(device), fd_ownership_(FdOwnership::of(device()))
{
    if (advertises_khr_import(device))
        fd_ownership_.trust_the_driver();
    cl_platform_id platform = platform_of(device);
    // An ICD loader exports this function whatever the platform. Calling it on a platform older than OpenCL 3.0 would
    // jump through an empty entry of the driver's table.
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
        auto view = std::make_unique<CpuView>(fd, size, access);
        auto import = import_host(method, view->data(), size, access);
        import->view = std::move(view);
        return import;
    }
    auto import = std::make_shared<Import>(Import{method, access, size});
    if (method == ImportMethod::Khr) {
        auto handed = std::make_unique<Fd>(fd_ownership_.duplicate(fd));
        import->buffer = create_khr(context_, handed->get(), size, access);
        import->handed_fd = HandedFd(handed.release(), {&fd_ownership_});
        // This comes last, so that a driver that refuses the import costs no context for each buffer.
        probe_fd_ownership(fd, size);
        return import;
    }
    import->fd = Fd::duplicate(fd);
    int duplicate = import->fd.get();
    try {
        constexpr std::array<intptr_t, 5> consistent = {arm_type, arm_type_dma_buf, arm_consistency_with_host, CL_TRUE,
                                                        0};
        import->buffer = create_arm(consistent.data(), &duplicate, size, access);
    } catch (const cl::Error &failure) {
        // Drivers that are older than this property refuse it, and always keep the caches consistent, so the import is
        // tried again without it. That must not follow a shortage: such a driver may know the property, and would then
        // leave the caches to us.
        if (is_shortage(failure))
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
    fd_ownership_.review();
}

cl::Buffer Importer::create_khr(const cl::Context &context, int fd, size_t size, Access access) const
{
    const std::array<cl_ulong, 3> properties = {khr_dma_buf_handle, static_cast<cl_ulong>(fd), 0};
    cl_int status = CL_SUCCESS;
    cl::Buffer buffer(create_with_properties_(context(), properties.data(), flags_for(access), size, nullptr, &status));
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

// The probe has a context of its own that ends at once, because a driver may put off its closing until then.
void Importer::probe_fd_ownership(int fd, size_t size)
{
    fd_ownership_.probe_once(fd, [&](int probe) { create_khr(context_for(device_), probe, size, Access::Read); });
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
