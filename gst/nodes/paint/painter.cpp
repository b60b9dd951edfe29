// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/paint/painter.hpp"

#include "exec/kernel_time.hpp"

#include <utility>

namespace gstcl {

Painter::Painter(Device &device, const cl::CommandQueue &queue, Warn warn, WhileWaiting while_waiting)
    : device_(device), queue_(queue), warn_(std::move(warn)), while_waiting_(std::move(while_waiting)),
      choice_(choose_kernels(device.description())), kernels_(device, while_waiting_)
{
}

void Painter::begin(const Picture &picture, const DevicePlanes &planes)
{
    canvas_ = {&picture, planes, device_.is_cpu()};
    commands_.clear();
    running_.clear();
}

void Painter::add(Launch launch)
{
    if (!kernels_.find(launch, choice_)) {
        ProgramSource program;
        for (const Launch &rehearsal : paint_rehearsals(canvas_))
            program.add(rehearsal.spec);
        const uint64_t built = kernels_.programs_built();
        const uint64_t loaded = kernels_.programs_loaded();
        kernels_.add(program, false, nullptr);
        counts_.programs_built += kernels_.programs_built() - built;
        counts_.programs_loaded += kernels_.programs_loaded() - loaded;
    }
    auto kernel = kernels_.find(launch, choice_);
    commands_.emplace_back(ReadyLaunch{std::move(launch), std::move(kernel)});
}

void Painter::fill(const Fill &fill, int slot)
{
    if (!fill.rect.empty())
        add(fill_launch(canvas_.slot(slot), fill));
}

void Painter::pixelate(const Cover &cover)
{
    // The size is the same for all of a frame's masks, so no earlier launch loses its buffer.
    sums_.reserve(device_, pixelation_bytes(*canvas_.picture));
    for (Launch &launch : pixelate_launches(canvas_.slot(cover.slot), cover, sums_.handle()))
        add(std::move(launch));
}

void Painter::draw(LayerState &state, const std::shared_ptr<const Layer> &layer, const DevicePlanes &source,
                   bool unchanged)
{
    if (!state.renderer_)
        state.renderer_ = std::make_unique<Renderer>(device_, queue_, warn_, while_waiting_);
    if (layer != state.layer_ || !unchanged)
        state.patch_is_drawn_ = false;
    if (layer != state.layer_) {
        state.plan_ = plan_layer(*layer);
        state.layer_ = layer;
    }
    const LayerPlan &plan = state.plan_;
    const bool is_straight = plan.way == LayerPlan::Way::Straight;
    DevicePlanes target = canvas_.from(plan.area.x, plan.area.y).planes;
    if (!is_straight) {
        const FrameLayout layout = packed_layout(plan.scene->target.format, plan.area.size(), own_row_align);
        state.patch_.reserve(device_, layout.bytes);
        target = planes_in(state.patch_.handle(), layout);
    }
    if (is_straight || !state.patch_is_drawn_) {
        state.renderer_->set_scene(plan.scene);
        state.renderer_->prepare(source, target);
        commands_.emplace_back(&state);
    }
    if (!is_straight)
        add(blend_launch(canvas_, *layer, plan, target));
}

void Painter::enqueue()
{
    for (const auto &command : commands_) {
        if (const auto *ready = std::get_if<ReadyLaunch>(&command))
            running_.push_back(ready->kernel->enqueue(queue_, ready->launch));
        else
            std::get<LayerState *>(command)->renderer_->enqueue();
    }
}

void Painter::collect()
{
    counts_.kernel_nanoseconds += collect_kernel_time(std::exchange(running_, {}));
    counts_.kernels = to_string(KernelKind::Portable);
    for (const auto &command : std::exchange(commands_, {})) {
        if (LayerState *const *state = std::get_if<LayerState *>(&command)) {
            (*state)->renderer_->collect();
            (*state)->patch_is_drawn_ = true;
            count(**state);
        }
    }
}

void Painter::count(LayerState &state)
{
    const Renderer::Counts &now = state.renderer_->counts();
    counts_.add(now, std::exchange(state.counted_, now));
    counts_.kernels = now.kernels;
}

} // namespace gstcl
