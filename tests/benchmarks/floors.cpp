// SPDX-License-Identifier: LGPL-2.1-or-later
#include "contender.hpp"
#include "driver_meter.hpp"

#include <stdexcept>
#include <vector>

namespace benchmark {
namespace {

void check(cl_int status)
{
    if (status != CL_SUCCESS)
        throw std::runtime_error("OpenCL error " + std::to_string(status));
}

/// Calls an OpenCL function whose last argument receives the status.
template <typename Function, typename... Arguments>
auto checked(Function function, Arguments... arguments)
{
    cl_int status = CL_SUCCESS;
    const auto result = function(arguments..., &status);
    check(status);
    return result;
}

/// A floor lasts as long as the process, which therefore releases what it holds.
class Floor : public Contender {
protected:
    explicit Floor(cl_command_queue_properties properties) : device_(first_context().device)
    {
        if (!device_)
            throw std::runtime_error("no element has chosen a device");
        context_ = checked(clCreateContext, nullptr, 1, &device_, nullptr, nullptr);
        queue_ = checked(clCreateCommandQueue, context_, device_, properties);
    }

    cl_mem noise_buffer(size_t size, cl_mem_flags flags = 0)
    {
        std::vector<guint32> noise(size / sizeof(guint32) + 1);
        g_autoptr(GRand) random = g_rand_new_with_seed(1);
        for (guint32 &word : noise)
            word = g_rand_int(random);
        return checked(clCreateBuffer, context_, flags | CL_MEM_COPY_HOST_PTR, size, noise.data());
    }

    cl_device_id device_;
    cl_context context_;
    cl_command_queue queue_;
};

class CopyKernel : public Floor {
public:
    explicit CopyKernel(const Job &job)
        : Floor(CL_QUEUE_PROFILING_ENABLE), items_(GST_ROUND_UP_N((job.in.size + job.out_size) / 2 / item_size, 256))
    {
        const char *source = "kernel void copy(global const uint4 *in, global uint4 *out)"
                             "{ out[get_global_id(0)] = in[get_global_id(0)]; }";
        cl_program program = checked(clCreateProgramWithSource, context_, 1, &source, nullptr);
        check(clBuildProgram(program, 1, &device_, "", nullptr, nullptr));
        kernel_ = checked(clCreateKernel, program, "copy");
        for (cl_mem &input : inputs_)
            input = noise_buffer(items_ * item_size);
        cl_mem output = noise_buffer(items_ * item_size);
        check(clSetKernelArg(kernel_, 1, sizeof(cl_mem), &output));
    }

    void run(int frames) override
    {
        for (int i = 0; i < frames; i++) {
            cl_event event;
            cl_ulong start = 0, end = 0;
            check(clSetKernelArg(kernel_, 0, sizeof(cl_mem), &inputs_[i % ring_size]));
            check(clEnqueueNDRangeKernel(queue_, kernel_, 1, nullptr, &items_, nullptr, 0, nullptr, &event));
            check(clWaitForEvents(1, &event));
            check(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, nullptr));
            check(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, nullptr));
            clReleaseEvent(event);
            kernel_time_ += end - start;
        }
    }

    void add_stats(GstStructure *reply) override
    {
        gst_structure_set(reply, "kernel-time", G_TYPE_UINT64, kernel_time_, nullptr);
    }

private:
    static constexpr size_t item_size = sizeof(cl_uint4);
    size_t items_;
    cl_kernel kernel_;
    std::array<cl_mem, ring_size> inputs_;
    guint64 kernel_time_ = 0;
};

class PinnedTransfers : public Floor {
public:
    explicit PinnedTransfers(const Job &job)
        : Floor(0), job_(job), device_in_(noise_buffer(job.in.size)), device_out_(noise_buffer(job.out_size)),
          host_out_(pinned(job.out_size))
    {
        for (void *&input : host_in_)
            input = pinned(job.in.size);
    }

    void run(int frames) override
    {
        for (int i = 0; i < frames; i++) {
            const void *input = host_in_[i % ring_size];
            check(clEnqueueWriteBuffer(queue_, device_in_, CL_FALSE, 0, job_.in.size, input, 0, nullptr, nullptr));
            check(clEnqueueReadBuffer(queue_, device_out_, CL_TRUE, 0, job_.out_size, host_out_, 0, nullptr, nullptr));
        }
    }

private:
    void *pinned(size_t size)
    {
        return checked(clEnqueueMapBuffer, queue_, noise_buffer(size, CL_MEM_ALLOC_HOST_PTR), CL_TRUE,
                       CL_MAP_READ | CL_MAP_WRITE, 0, size, 0, nullptr, nullptr);
    }

    const Job &job_;
    cl_mem device_in_;
    cl_mem device_out_;
    void *host_out_;
    std::array<void *, ring_size> host_in_;
};

} // namespace

std::unique_ptr<Contender> make_copy_kernel(const Job &job)
{
    return std::make_unique<CopyKernel>(job);
}

std::unique_ptr<Contender> make_pinned_transfers(const Job &job)
{
    return std::make_unique<PinnedTransfers>(job);
}

} // namespace benchmark
