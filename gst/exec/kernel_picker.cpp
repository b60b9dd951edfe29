// SPDX-License-Identifier: LGPL-2.1-or-later
#include "exec/kernel_picker.hpp"

#include "exec/program_text.hpp"
#include "exec/self_test.hpp"

#include <utility>

namespace gstcl {

KernelPicker::KernelPicker(Device &device, const KernelChoice &choice, Owner owner)
    : device_(device), choice_(choice), owner_(std::move(owner)),
      parameter_limit_(device.handle().getInfo<CL_DEVICE_MAX_PARAMETER_SIZE>()),
      pointer_bytes_(device.handle().getInfo<CL_DEVICE_ADDRESS_BITS>() / 8)
{
}

std::optional<Variant> KernelPicker::pick(const Variants &variants, Urgency urgency)
{
    using enum Program::State;
    // A stream may go through any number of formats, and an entry keeps its program in memory.
    if (known_.size() > KernelCache::capacity && !is_building())
        known_.clear();

    if (std::optional<Variant> best = variants.specialised ? variants.specialised() : std::nullopt) {
        Standing standing = standing_of(*best);
        if (standing.state == NotReady)
            standing = obtain(*best, owner_.is_live() ? Urgency::InCase : urgency, true);
        if (standing.state == Ready)
            return best;
        if (standing.state == Failed)
            warn_of_failure(standing, "specialised", "a general");
    }

    Variant general = variants.general();
    Standing standing = standing_of(general);
    if (standing.state == NotReady && urgency == Urgency::Now && variants.portable && owner_.is_live()) {
        // The frame itself needs another kernel, as when its crop meta is the first. Slow is then better than still.
        if (Variant portable = variants.portable(); standing_of(portable).state == Ready) {
            if (obtain(general, Urgency::Soon, true).state != Ready)
                return portable;
        }
    }
    if (standing.state == NotReady)
        standing = obtain(general, urgency, variants.portable != nullptr);
    if (standing.state == Failed && variants.portable) {
        warn_of_failure(standing, to_string(choice_.kind), "the portable");
        general = variants.portable();
        standing = obtain(general, urgency, false);
    }
    if (standing.state == Ready)
        return general;
    if (standing.state == NotReady || urgency == Urgency::InCase)
        return std::nullopt;
    if (!standing.misfit.empty())
        throw Error(Error::Kind::Device, "On ", device_.description().name, " the kernels ", standing.misfit,
                    ". Split the work between two elements, such as one for the colours and one for the geometry.");
    const Program &failed = *standing.cause->program;
    throw BuildFailure(device_.description().name, failed.source, failed.built());
}

cl::Program KernelPicker::program_of(const KernelSpec &spec)
{
    const Program &program = *known(spec).program;
    // The cache may have let go of it since it was picked, if a frame uses very many kernels.
    return program.state() == Program::State::Ready ? program.built().handle : device_.kernels().get(program.source);
}

std::optional<BuiltProgram> KernelPicker::program_of(ProgramSource source, Urgency urgency,
                                                     std::shared_ptr<BuildCounts> counts)
{
    std::shared_ptr<Program> program = device_.kernels().find(std::move(source));
    const std::string key = program->key;
    Known &entry = known_.try_emplace(key, Known{program}).first->second;
    program = entry.program;
    if (program->state() == Program::State::NotReady)
        order(entry, urgency, [&] { return KernelCache::Order{.programs = {program}, .counts = std::move(counts)}; });
    if (program->state() == Program::State::NotReady)
        return std::nullopt;
    // A program that includes files is built anew the next time, since they may have changed.
    known_.erase(key);
    if (program->state() == Program::State::Failed)
        throw BuildFailure(device_.description().name, program->source, program->built());
    return program->built();
}

bool KernelPicker::is_building()
{
    bool is_running = false;
    for (auto &[signature, entry] : known_) {
        if (!entry.build || entry.build->urgency == Urgency::InCase || entry.build->is_done())
            continue;
        is_running = true;
        report_if_long(*entry.build);
    }
    return is_running;
}

KernelPicker::Known &KernelPicker::known(const KernelSpec &spec)
{
    if (const auto found = known_.find(spec.signature()); found != known_.end())
        return found->second;
    return known_.emplace(spec.signature(), Known{device_.kernels().find({program_text(spec)})}).first->second;
}

KernelPicker::Standing KernelPicker::standing_of(const Variant &variant)
{
    Standing standing;
    for (const Node &node : variant.nodes) {
        if (const size_t bytes = node.spec.argument_bytes(pointer_bytes_); bytes > parameter_limit_)
            return {Program::State::Failed, nullptr,
                    concat("need ", bytes, " bytes of arguments, and the device takes ", parameter_limit_)};
        Known &entry = known(node.spec);
        const Program::State state = entry.program->state();
        if (state == Program::State::Failed)
            return {state, &entry};
        if (state == Program::State::NotReady && !standing.cause)
            standing = {state, &entry};
    }
    return standing;
}

KernelPicker::Standing KernelPicker::obtain(const Variant &variant, Urgency urgency, bool has_fallback)
{
    Standing standing = standing_of(variant);
    if (standing.state != Program::State::NotReady)
        return standing;
    order(*standing.cause, urgency, [&] {
        KernelCache::Order order = {.has_fallback = has_fallback, .counts = owner_.counts};
        for (const Node &node : variant.nodes)
            if (const auto &program = known(node.spec).program; std::ranges::count(order.programs, program) == 0)
                order.programs.push_back(program);
        add_self_test(order, variant, device_, choice_, owner_.is_live());
        return order;
    });
    // The order that was waited for may have been another variant's, which has only some of these kernels.
    return urgency == Urgency::Now ? obtain(variant, urgency, has_fallback) : standing_of(variant);
}

void KernelPicker::order(Known &first, Urgency urgency, const std::function<KernelCache::Order()> &make_order)
{
    const bool is_in_case = urgency == Urgency::InCase;
    std::optional<Build> &build = first.build;
    if (build && is_in_case)
        return;
    // A build that was ordered in case of need may be far down the queue, so it is ordered again.
    if (!build || build->urgency == Urgency::InCase) {
        KernelCache::Order order = make_order();
        order.is_in_case = is_in_case;
        if (!is_in_case)
            order.on_compiling = owner_.on_compiling;
        build = Build{device_.kernels().build(std::move(order)), urgency};
    }
    constexpr std::chrono::milliseconds patience(20);
    while (urgency == Urgency::Now && build->done.wait_for(patience) != std::future_status::ready) {
        owner_.while_waiting();
        report_if_long(*build);
    }
    if (!is_in_case && build->is_done())
        std::exchange(build, std::nullopt).value().done.get();
}

void KernelPicker::report_if_long(Build &build) const
{
    if (std::chrono::steady_clock::now() - build.start >= long_wait && !std::exchange(build.was_reported, true))
        owner_.on_long_build();
}

void KernelPicker::warn_of_failure(const Standing &failed, const char *kind, const char *instead) const
{
    std::string fault = failed.misfit;
    if (failed.cause) {
        const BuiltProgram built = failed.cause->program->built();
        fault =
            concat(built.verdict == BuiltProgram::Verdict::WrongPixels ? "fail their self-test: " : "do not compile: ",
                   built.notes);
    }
    owner_.warn(concat("Using ", instead, " kernel, which is slower. Send us the output of gst-opencl-doctor. On ",
                       device_.description().name, " the ", kind, " kernels ", fault));
}

} // namespace gstcl
