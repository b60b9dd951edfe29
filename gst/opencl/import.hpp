// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "dmabuf/cpu_access.hpp"
#include "dmabuf/fd.hpp"
#include "opencl/api.hpp"
#include "opencl/fd_ownership.hpp"

#include <map>
#include <memory>
#include <mutex>
#include <optional>

namespace gstcl {

enum class ImportMethod { Khr, ArmDmaBuf, ArmHost, Host };
constexpr size_t import_methods = 4;

const char *to_string(ImportMethod method);

// Whether the driver says that it has the Khronos import of dma-bufs. Some have it and do not say so.
bool advertises_khr_import(const cl::Device &device);

// Whether a failure came of a shortage that may be over at the next try.
bool is_shortage(const std::exception &failure);

// What the trial of an import method has seen of one plane of an input buffer.
struct Sightings {
    uint64_t count = 0;
    // The bytes that the CPU found at evenly spread places, when the buffer last came.
    std::vector<uint8_t> sample;
    // The places at which the device was last asked, and the bytes on which it agreed with the CPU.
    std::vector<cl_uint> offsets;
    std::vector<uint8_t> values;
};

// Someone else's memory as an OpenCL buffer. Members are destroyed in reverse order, so the buffer is released before
// the fd and the mapping that it uses.
struct Import {
    ImportMethod method = ImportMethod::Host;
    Access access = Access::Read;
    size_t size = 0;
    // The duplicate of the dma-buf that the driver was given: `fd` for an Arm import, and `handed_fd` for a Khronos
    // import.
    Fd fd;
    HandedFd handed_fd;
    std::unique_ptr<CpuView> view;
    // Where the CPU sees byte 0; null for a dma-buf that is not mapped.
    uint8_t *host = nullptr;
    // For each plane's offset, while the method is on trial.
    std::map<size_t, Sightings> sightings;
    cl::Buffer buffer;
};

// Makes the drivers' import calls, whatever their extension strings say. Whether an import really shares the memory is
// for Trials to find out. Any thread may call.
class Importer {
public:
    // What Arm's import of host memory needs of address and size.
    static constexpr size_t arm_alignment = 64;
    // What the kernels need of an import's address.
    static constexpr size_t host_alignment = 16;

    Importer(const cl::Context &context, const cl::Device &device, const std::string &platform_version);
    Importer(const Importer &) = delete;
    Importer &operator=(const Importer &) = delete;
    ~Importer() { fd_ownership_.conclude(); }

    // Why the method's call does not exist here; empty if it does.
    std::string absence(ImportMethod method) const;

    // Both throw if the driver refuses.
    std::shared_ptr<Import> import_dmabuf(ImportMethod method, int fd, size_t size, Access access);
    std::shared_ptr<Import> import_host(ImportMethod method, uint8_t *memory, size_t size, Access access) const;

    // The device may use a Khronos import only between acquire() and release().
    void acquire(const cl::CommandQueue &queue, const std::vector<cl_mem> &buffers) const;
    void release(const cl::CommandQueue &queue, const std::vector<cl_mem> &buffers) const;

private:
    using CreateWithProperties = cl_mem(CL_API_CALL *)(cl_context, const cl_ulong *, cl_mem_flags, size_t, void *,
                                                       cl_int *);
    using ImportArm = cl_mem(CL_API_CALL *)(cl_context, cl_mem_flags, const intptr_t *, void *, size_t, cl_int *);
    using Handover = cl_int(CL_API_CALL *)(cl_command_queue, cl_uint, const cl_mem *, cl_uint, const cl_event *,
                                           cl_event *);

    cl::Buffer create_khr(const cl::Context &context, int fd, size_t size, Access access) const;
    cl::Buffer create_arm(const intptr_t *properties, void *memory, size_t size, Access access) const;
    void probe_fd_ownership(int fd, size_t size);

    const cl::Context &context_;
    const cl::Device &device_;
    CreateWithProperties create_with_properties_ = nullptr;
    ImportArm import_arm_ = nullptr;
    Handover acquire_ = nullptr;
    Handover release_ = nullptr;
    FdOwnership &fd_ownership_;
};

// Holds Khronos imports for the device. However it ends, they are handed back and the queue has finished with them.
class Acquisition {
public:
    Acquisition(const Importer &importer, const cl::CommandQueue &queue) : importer_(importer), queue_(queue) {}
    Acquisition(const Acquisition &) = delete;
    Acquisition &operator=(const Acquisition &) = delete;
    ~Acquisition();

    void add(const Import &import);
    void acquire();
    // Releases, and waits for everything in the queue.
    void finish();

private:
    const Importer &importer_;
    const cl::CommandQueue &queue_;
    std::vector<cl_mem> buffers_;
    bool acquired_ = false;
    bool finished_ = false;
};

} // namespace gstcl
