// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "exec/growing_buffer.hpp"
#include "exec/kernel_store.hpp"
#include "exec/source_views.hpp"
#include "support/reporting.hpp"

namespace gstcl {

// Turns a scene and the planes of two frames into kernel launches. It serves one thread.
class Renderer {
public:
    struct Counts {
        uint64_t programs_built = 0;
        uint64_t programs_loaded = 0;
        uint64_t kernel_nanoseconds = 0;
        // The kind of kernel that made the last frame.
        std::string kernels = "none";

        // Adds the numbers by which `now` exceeds `before`.
        void add(const Counts &now, const Counts &before);
    };

    // The queue must have profiling on.
    Renderer(Device &device, const cl::CommandQueue &queue, Warn warn, WhileWaiting while_waiting);
    ~Renderer();

    // Does nothing for the scene that it already has.
    void set_scene(std::shared_ptr<const Scene> scene);
    // Plans and gets the programs, which may take seconds and needs no access to the frames.
    void prepare(const DevicePlanes &input, const DevicePlanes &output);
    void enqueue();
    // Call once the queue has finished. Throws if a kernel failed.
    void collect();
    // The next frame takes nothing over from earlier ones.
    void restart() { scene_gains_ = cl::Buffer(); }

    const Counts &counts() const { return counts_; }

private:
    // A large array of floats on the device. It is uploaded again only when another array takes its place.
    struct Lasting {
        std::shared_ptr<const std::vector<float>> floats;
        cl::Buffer buffer;

        void upload(const Device &device, std::shared_ptr<const std::vector<float>> next);
    };

    bool can_view(const DevicePlanes &input);
    void plan(const DeviceTraits &traits);
    void finish_upload();
    void keep_scene_gains();
    // Returns what is wrong with the fast kernels, or nothing.
    std::string make_launches(const DevicePlanes &input, const DevicePlanes &output);
    std::string add_launches(size_t step, const StepMemory &memory);

    Device &device_;
    const cl::CommandQueue &queue_;
    Warn warn_;
    KernelChoice choice_;
    KernelStore kernels_;
    // Set once a scene has asked for `precision=fast`.
    std::optional<ImageViews> views_;
    const char *refusal_of_views_ = nullptr;

    std::shared_ptr<const Scene> scene_;
    // What the scene was planned for, if it has been.
    std::optional<DeviceTraits> planned_;
    std::vector<DraftedStep> steps_;
    Tables tables_;
    GrowingBuffer device_tables_;
    cl::Event upload_;
    GrowingBuffer halfway_;
    // These are large and outlast many scenes, so they are not among the tables.
    Lasting map_;
    Lasting lut_;
    // Null unless the white balance has been following the scene.
    cl::Buffer scene_gains_;
    // What each step but the last makes for the next.
    std::vector<GrowingBuffer> intermediates_;

    // These belong to one frame.
    SourceViews source_views_;
    std::vector<ReadyLaunch> launches_;
    std::vector<cl::Event> running_;

    Counts counts_;
};

} // namespace gstcl
