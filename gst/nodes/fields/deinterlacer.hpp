// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "exec/renderer.hpp"
#include "nodes/fields/field_launches.hpp"

namespace gstcl {

// What a deinterlacer is given for one frame. The pictures must last until collect().
struct FieldTask {
    struct Source {
        DevicePlanes planes;
        HeldAs held;
    };

    // What each input buffer holds, which is one field or both.
    const Picture *stored = nullptr;
    const Picture *progressive = nullptr;
    // Empty for a frame that is progressive already.
    std::optional<DeinterlaceMethod> method;
    // These two are as in FieldPass.
    bool is_top = true;
    bool are_separate = false;
    EachField<Source> fields;
};

// Makes progressive frames on the device, for a scene to read. It serves one thread.
class Deinterlacer {
public:
    // The queue must have profiling on.
    Deinterlacer(Device &device, const cl::CommandQueue &queue, Warn warn, WhileWaiting while_waiting);

    // Gets the program, which may take seconds and needs no access to the frames. Returns where the frame will be: in
    // `target` if that is given and there are rows to fill in, else in the input or in a buffer of the deinterlacer's.
    DevicePlanes prepare(const FieldTask &task, const std::optional<DevicePlanes> &target);
    void enqueue();
    // Call once the queue has finished. Throws if a kernel failed.
    void collect();

    const Renderer::Counts &counts() const { return counts_; }

private:
    struct OwnFrame {
        DevicePlanes reserve(const Device &device, const Picture &picture);

        GrowingBuffer buffer;
        // The serial of the input buffer that was unpacked into this frame, or 0.
        uint64_t serial = 0;
    };

    // Returns what is wrong with the fast kernels, or nothing.
    std::string make_launches(const FieldTask &task, FieldPass &pass);
    DevicePlanes unpacked(const FieldTask &task, const FieldTask::Source &source);
    std::string add_program(const PixelFormat &stored);
    DeviceTraits traits() const { return {choice_.kind, device_.is_cpu()}; }

    Device &device_;
    const cl::CommandQueue &queue_;
    Warn warn_;
    KernelChoice choice_;
    KernelStore kernels_;
    OwnFrame progressive_;
    // One for each place in which the element holds an input buffer, by HeldAs::berth.
    std::map<size_t, OwnFrame> unpacked_;
    Renderer::Counts counts_;

    // These belong to one frame.
    std::vector<Launch> launches_;
    // The buffers that are being unpacked, as the serial that each berth will have once that has succeeded.
    std::map<size_t, uint64_t> unpacking_;
    std::vector<cl::Event> running_;
};

} // namespace gstcl
