// SPDX-License-Identifier: LGPL-2.1-or-later
#include "exec/renderer.hpp"

#include "exec/kernel_time.hpp"
#include "nodes/raw/stages.hpp"
#include "nodes/raw/steps.hpp"
#include "support/log.hpp"

#include <utility>

namespace gstcl {
namespace {

FrameLayout intermediate_layout(const Picture &picture)
{
    return packed_layout(picture.format, picture.size, own_row_align);
}

} // namespace

void Renderer::Counts::add(const Counts &now, const Counts &before)
{
    programs_built += now.programs_built - before.programs_built;
    programs_loaded += now.programs_loaded - before.programs_loaded;
    kernel_nanoseconds += now.kernel_nanoseconds - before.kernel_nanoseconds;
}

Renderer::Renderer(Device &device, const cl::CommandQueue &queue, Warn warn, WhileWaiting while_waiting)
    : device_(device), queue_(queue), warn_(std::move(warn)), choice_(choose_kernels(device.description())),
      kernels_(device, std::move(while_waiting))
{
}

Renderer::~Renderer()
{
    finish_upload();
}

void Renderer::set_scene(std::shared_ptr<const Scene> scene)
{
    if (scene == scene_)
        return;
    scene_ = std::move(scene);
    planned_.reset();
}

bool Renderer::can_view(const DevicePlanes &input)
{
    // A CPU has no texture unit to gain by.
    if (scene_->options.precision != Precision::Fast || choice_.kind == KernelKind::Cpu)
        return false;
    if (!views_)
        views_.emplace(device_.context(), device_.handle());
    const char *refusal = why_no_views(*views_, scene_->source, input);
    if (std::exchange(refusal_of_views_, refusal) != refusal && refusal)
        GST_INFO("precision=fast does without the texture unit, because %s", refusal);
    return !refusal;
}

// The upload does not block, so the driver may still be reading `tables_`. This must be called before they change or
// go. After a frame that was collected there is nothing left to wait for.
void Renderer::finish_upload()
{
    if (const cl::Event upload = std::move(upload_); upload() && clWaitForEvents(1, &upload()) != CL_SUCCESS)
        GST_WARNING("the upload of the tables failed");
}

void Renderer::Lasting::upload(const Device &device, std::shared_ptr<const std::vector<float>> next)
{
    if (next == floats)
        return;
    buffer = !next ? cl::Buffer()
                   : device.create_buffer(next->size() * sizeof(float), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                                          const_cast<float *>(next->data()));
    floats = std::move(next);
}

void Renderer::keep_scene_gains()
{
    if (!gray_world_of(steps_.front().step())) {
        restart();
    } else if (!scene_gains_()) {
        std::vector<Float4> contents = initial_scene_gains();
        scene_gains_ = device_.create_buffer(contents.size() * sizeof(Float4), CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                                             contents.data());
    }
}

void Renderer::plan(const DeviceTraits &traits)
{
    const GstDebugLevel level = steps_.empty() ? GST_LEVEL_INFO : GST_LEVEL_DEBUG;
    planned_.reset();
    launches_.clear();
    steps_.clear();
    finish_upload();
    tables_.clear();
    // Not every driver takes a null buffer, and none an empty one.
    tables_.reserve(1);
    for (Step &step : steps_of(*scene_)) {
        const DraftedStep &drafted =
            steps_.emplace_back(std::make_shared<const Step>(std::move(step)), traits, tables_);
        GST_CAT_LEVEL_LOG(GST_CAT_DEFAULT, level, nullptr, "plan: %s",
                          to_string(drafted.step(), drafted.passes()).c_str());
        halfway_.reserve(device_, drafted.halfway_bytes());
    }
    const Warp *warp = warp_among(scene_->placements);
    const auto map = warp ? warp->correction.map : nullptr;
    map_.upload(device_, {map, map ? &map->entries() : nullptr});
    const auto &lut = scene_->options.colour.lut;
    lut_.upload(device_, {lut, lut ? &lut->entries : nullptr});
    intermediates_.resize(steps_.size() - 1);
    for (size_t i = 0; i < intermediates_.size(); i++)
        intermediates_[i].reserve(device_, intermediate_layout(steps_[i].step().target).bytes);
    const size_t bytes = tables_.words().size() * sizeof(uint32_t);
    device_tables_.reserve(device_, bytes);
    queue_.enqueueWriteBuffer(device_tables_.buffer(), CL_FALSE, 0, bytes, tables_.words().data(), nullptr, &upload_);
    planned_ = traits;
}

std::string Renderer::add_launches(size_t step, const StepMemory &memory)
{
    const bool is_fast = steps_[step].is_fast();
    std::vector<Launch> launches = steps_[step].launches(memory);
    if (!std::ranges::all_of(launches, [this](const Launch &launch) { return !!kernels_.find(launch, choice_); })) {
        const bool may_view = step == 0 && scene_->options.precision == Precision::Fast && views_ && views_->exist();
        StepProgram program = program_for(*scene_, step, launches, is_fast, {choice_.kind, device_.is_cpu()},
                                          may_view ? views_->safe_alignment() : 0);
        if (std::string fault = kernels_.add(std::move(program), is_fast, choice_, views_); !fault.empty())
            return fault;
    }
    for (Launch &launch : launches) {
        auto kernel = kernels_.find(launch, choice_);
        launches_.push_back({std::move(launch), std::move(kernel)});
    }
    return "";
}

std::string Renderer::make_launches(const DevicePlanes &input, const DevicePlanes &output)
{
    if (const DeviceTraits traits = {choice_.kind, device_.is_cpu(), can_view(input)}; traits != planned_)
        plan(traits);
    launches_.clear();
    keep_scene_gains();
    StepMemory memory = {.source = input,
                         .halfway = halfway_.handle(),
                         .tables = device_tables_.handle(),
                         .map = map_.buffer(),
                         .lut = lut_.buffer(),
                         .scene_gains = scene_gains_()};
    for (size_t i = 0; i < steps_.size(); i++) {
        const Step &step = steps_[i].step();
        memory.target =
            i + 1 == steps_.size() ? output : planes_in(intermediates_[i].handle(), intermediate_layout(step.target));
        if (steps_[i].is_textured() && views_) {
            source_views_ = view_source(*views_, step.source, memory.source);
            memory.views = source_views_.handles();
        }
        if (std::string fault = add_launches(i, memory); !fault.empty())
            return fault;
        memory.source = memory.target;
    }
    return "";
}

void Renderer::prepare(const DevicePlanes &input, const DevicePlanes &output)
{
    if (const std::string fault = make_launches(input, output); !fault.empty()) {
        warn_(concat("Using the portable kernel, which is slower. Send us the output of gst-opencl-doctor. On ",
                     device_.description().name, " the ", to_string(choice_.kind), " kernels ", fault));
        choice_.kind = KernelKind::Portable;
        make_launches(input, output);
    }
    counts_.programs_built = kernels_.programs_built();
    counts_.programs_loaded = kernels_.programs_loaded();
    const bool is_fast = std::ranges::all_of(steps_, &DraftedStep::is_fast);
    counts_.kernels =
        steps_.front().is_textured() ? "texture" : to_string(is_fast ? choice_.kind : KernelKind::Portable);
}

void Renderer::enqueue()
{
    running_.clear();
    for (const auto &[launch, kernel] : launches_)
        running_.push_back(kernel->enqueue(queue_, launch));
    // The queue keeps the views until it has finished. Kept longer, they would keep their frame's memory.
    source_views_ = {};
}

void Renderer::collect()
{
    counts_.kernel_nanoseconds += collect_kernel_time(std::exchange(running_, {}));
    // If the tables did not arrive, the next frame must send them again.
    if (const cl::Event upload = std::move(upload_); upload()) {
        const std::optional<DeviceTraits> planned = std::exchange(planned_, std::nullopt);
        upload.wait();
        planned_ = planned;
    }
}

} // namespace gstcl
