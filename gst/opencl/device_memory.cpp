// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/device_memory.hpp"

#include "support/error.hpp"
#include "support/rounding.hpp"

#include <cstdlib>
#include <cstring>

namespace gstcl {
namespace {

uint8_t *map_buffer(const cl::CommandQueue &queue, const cl::Buffer &buffer, Access access, size_t size)
{
    const cl_map_flags flags = CL_MAP_READ | (access == Access::Write ? CL_MAP_WRITE : 0);
    return static_cast<uint8_t *>(queue.enqueueMapBuffer(buffer, CL_TRUE, flags, 0, size));
}

// A new buffer may hold another stream's pictures, which a frame's padding would carry downstream.
cl::Buffer cleared(const cl::CommandQueue &queue, cl::Buffer buffer, size_t size)
{
    queue.enqueueFillBuffer(buffer, cl_uchar{0}, 0, size);
    queue.finish();
    return buffer;
}

// For destructors, which cannot report a failure.
void unmap_quietly(const cl::CommandQueue &queue, const cl::Buffer &buffer, void *data)
{
    if (clEnqueueUnmapMemObject(queue(), buffer(), data, 0, nullptr, nullptr) == CL_SUCCESS)
        clFinish(queue());
}

// For a CPU device whose trial has shown that it works directly on the host's bytes. The CPU and the device can then
// take turns without any OpenCL call.
class SharedMemory final : public DeviceMemory {
public:
    SharedMemory(const std::shared_ptr<Device> &device, size_t size)
        : DeviceMemory(device), data_(static_cast<uint8_t *>(std::aligned_alloc(page, round_up(size, page))), std::free)
    {
        if (!data_)
            throw Error(Error::Kind::Memory, "Out of memory for a buffer of ", size,
                        " bytes. Use a smaller size or format.");
        std::memset(data_.get(), 0, size);
        buffer_ = device->create_buffer(size, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, data_.get());
    }

    uint8_t *map(Access) override { return data_.get(); }
    void unmap() override {}
    cl_mem for_device(const cl::CommandQueue &, Access) override { return buffer_(); }

private:
    static constexpr size_t page = 4096;

    std::unique_ptr<uint8_t, decltype(&std::free)> data_;
    cl::Buffer buffer_;
};

// On a GPU that shares the CPU's memory: a map only maintains the caches.
class MappedMemory final : public DeviceMemory {
public:
    MappedMemory(const std::shared_ptr<Device> &device, cl::CommandQueue transfers, size_t size)
        : DeviceMemory(device), transfers_(std::move(transfers)), size_(size),
          buffer_(cleared(transfers_, device->create_buffer(size, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR), size))
    {
    }

    ~MappedMemory() override
    {
        if (data_)
            unmap_quietly(transfers_, buffer_, data_);
    }

    uint8_t *map(Access access) override
    {
        const std::lock_guard lock(mutex_);
        if (users_ == 0) {
            give_back();
            data_ = map_buffer(transfers_, buffer_, access, size_);
            mapped_for_ = access;
        }
        users_++;
        return data_;
    }

    void unmap() override
    {
        const std::lock_guard lock(mutex_);
        users_--;
    }

    // unmap() cannot report a failure, so the driver's unmap is put off until here.
    cl_mem for_device(const cl::CommandQueue &, Access access) override
    {
        const std::lock_guard lock(mutex_);
        if (users_ == 0)
            give_back();
        return data_ && (access == Access::Write || mapped_for_ == Access::Write) ? nullptr : buffer_();
    }

private:
    void give_back()
    {
        if (!data_)
            return;
        transfers_.enqueueUnmapMemObject(buffer_, data_);
        data_ = nullptr;
        transfers_.finish();
    }

    cl::CommandQueue transfers_;
    size_t size_;
    cl::Buffer buffer_;
    // Guards the rest.
    std::mutex mutex_;
    uint8_t *data_ = nullptr;
    Access mapped_for_ = Access::Read;
    int users_ = 0;
};

// On a discrete GPU: a copy on each side of the bus, and bytes cross only when the other side asks for them.
class MirroredMemory final : public DeviceMemory {
public:
    MirroredMemory(const std::shared_ptr<Device> &device, cl::CommandQueue transfers, size_t size)
        : DeviceMemory(device), transfers_(std::move(transfers)), size_(size),
          buffer_(cleared(transfers_, device->create_buffer(size), size))
    {
    }

    uint8_t *map(Access access) override
    {
        const std::lock_guard lock(mutex_);
        if (!host_)
            host_.emplace(device(), transfers_, size_);
        if (newest_ == Side::Device) {
            transfers_.enqueueReadBuffer(buffer_, CL_TRUE, 0, size_, host_->data());
            newest_ = Side::Both;
        }
        if (access == Access::Write) {
            newest_ = Side::Host;
            written_under_map_ = true;
        }
        users_++;
        return host_->data();
    }

    void unmap() override
    {
        const std::lock_guard lock(mutex_);
        if (--users_ == 0)
            written_under_map_ = false;
    }

    cl_mem for_device(const cl::CommandQueue &queue, Access access) override
    {
        const std::lock_guard lock(mutex_);
        if (written_under_map_)
            return nullptr;
        if (access == Access::Write) {
            newest_ = Side::Device;
        } else if (newest_ == Side::Host) {
            queue.enqueueWriteBuffer(buffer_, CL_FALSE, 0, size_, host_->data(), nullptr, &upload_);
            uploader_ = queue();
            newest_ = Side::Both;
        } else if (upload_() && uploader_ != queue()) {
            // Another branch of a tee may have begun the upload in its own queue.
            upload_.wait();
            upload_ = cl::Event();
        }
        return buffer_();
    }

private:
    enum class Side { Both, Host, Device };

    cl::CommandQueue transfers_;
    size_t size_;
    cl::Buffer buffer_;
    // Guards the rest.
    std::mutex mutex_;
    std::optional<PinnedMemory> host_;
    cl::Event upload_;
    cl_command_queue uploader_ = nullptr;
    Side newest_ = Side::Both;
    int users_ = 0;
    bool written_under_map_ = false;
};

} // namespace

std::unique_ptr<DeviceMemory> DeviceMemory::create(const std::shared_ptr<Device> &device,
                                                   const cl::CommandQueue &transfers, size_t size)
{
    if (device->is_cpu() && device->trials().verdict(ImportMethod::Host).state == Verdict::State::Works)
        return std::make_unique<SharedMemory>(device, size);
    if (device->description().shares_memory)
        return std::make_unique<MappedMemory>(device, transfers, size);
    return std::make_unique<MirroredMemory>(device, transfers, size);
}

PinnedMemory::PinnedMemory(const Device &device, cl::CommandQueue queue, size_t size)
    : queue_(std::move(queue)), buffer_(device.create_buffer(size, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR)),
      data_(map_buffer(queue_, buffer_, Access::Write, size))
{
}

PinnedMemory::~PinnedMemory()
{
    unmap_quietly(queue_, buffer_, data_);
}

} // namespace gstcl
