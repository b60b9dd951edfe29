// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/picture_planner.hpp"

#include "memory/modifiers.hpp"
#include "nodes/paint/fill.hpp"
#include "nodes/paint/likely_changes.hpp"
#include "support/log.hpp"

#include <utility>

namespace gstcl {

Planes PicturePlanner::Seen::expected_for(const FrameFormat &frames) const
{
    const bool is_same = format == frames.picture.format.name && size == frames.picture.size;
    return is_same && modifier == 0 ? planes : Planes({}, frames.layout).placeholder();
}

uint64_t PicturePlanner::Seen::modifier_for(const FrameFormat &frames) const
{
    return format == frames.picture.format.name && size == frames.picture.size ? modifier : 0;
}

const std::shared_ptr<const Scene> &PicturePlanner::with_tiles(const std::shared_ptr<const Scene> &scene,
                                                               Modifiers modifiers)
{
    if (modifiers == Modifiers{})
        return scene;
    if (tiled_.plain != scene || tiled_.modifiers != modifiers) {
        Scene tiled = *scene;
        tiled.source.format = with_modifier(tiled.source.format, modifiers.source);
        tiled.target.format = with_modifier(tiled.target.format, modifiers.target);
        tiled_ = {scene, modifiers, std::make_shared<const Scene>(std::move(tiled))};
    }
    return tiled_.scene;
}

void PicturePlanner::add(Submission &submission, const Negotiated &negotiated, const Drawing &drawing,
                         const Planes &source, const std::optional<Planes> &target, Modifiers modifiers)
{
    source_ = {negotiated.input.picture.format.name, negotiated.input.picture.size, source.placeholder(),
               modifiers.source};
    if (target)
        target_ = {negotiated.output.picture.format.name, negotiated.output.picture.size, target->placeholder(),
                   modifiers.target};
    const auto &task = negotiated.job.user_task;
    if (!task)
        return converter_.add(submission.planner(), with_tiles(drawing.scene, modifiers), source, target.value());
    const std::string copy_reason = user_.add(submission.planner(), task, drawing.scene, source, target);
    if (copy_reason.empty())
        return;
    const std::string remedy = " Choose a size or a producer whose planes are aligned.";
    if (negotiated.settings->require_zero_copy)
        throw Error(Error::Kind::Settings, copy_reason, " require-zero-copy forbids that.", remedy);
    session_.warn_once(Error::Kind::Buffer, copy_reason + remedy, "a copied plane");
    submission.count_as_copied();
}

void PicturePlanner::add_deinterlaced(Planner &planner, const Drawing &drawing, const FieldTask &task,
                                      const Planes &target)
{
    if (task.method && drawing.changes_nothing)
        deinterlacer_.add(planner, task, target);
    else
        converter_.add(planner, drawing.scene, deinterlacer_.add(planner, task), target);
}

bool PicturePlanner::has_kernels(const Negotiated &negotiated)
{
    const Drawing &drawing = *negotiated.plain_drawing;
    const Planes source = source_.expected_for(negotiated.stored());
    const Planes target = target_.expected_for(negotiated.output);
    return session_.has_kernels(Urgency::Soon, [&](Planner &planner) {
        if (const auto &task = negotiated.job.user_task) {
            user_.add(planner, task, drawing.scene, source,
                      negotiated.why_drawn ? std::optional(target) : std::nullopt);
        } else if (const auto &how = negotiated.deinterlacing) {
            FieldTask task = {&how->stored.picture, &drawing.scene->source, how->rules.method};
            // No real buffer has this serial, so the unpacking is planned too.
            task.fields.fill({source, {.serial = UINT64_MAX}});
            add_deinterlaced(planner, drawing, task, target);
        } else {
            const bool paints = negotiated.job.masks.may_hide() || negotiated.job.draws_regions;
            const Modifiers modifiers = {source_.modifier_for(negotiated.input),
                                         paints ? 0 : target_.modifier_for(negotiated.output)};
            converter_.add(planner, with_tiles(drawing.scene, modifiers),
                           modifiers.source != 0 ? source_.planes : source,
                           modifiers.target != 0 ? target_.planes : target);
        }
        const Canvas canvas = {&negotiated.output.picture, target};
        if (negotiated.job.masks.may_hide())
            add_any_mask(planner, canvas);
        if (negotiated.job.draws_regions)
            add_fill(planner, canvas, {whole(canvas.picture->size)});
    });
}

void PicturePlanner::look_ahead(const Negotiated &negotiated)
try {
    std::pair formats(negotiated.input.picture.format.name, negotiated.output.picture.format.name);
    if (formats == foreseen_ || !session_.is_live())
        return;
    foreseen_ = std::move(formats);
    if (negotiated.why_drawn)
        has_kernels(negotiated);
    if (negotiated.job.user_task)
        return;
    const uint64_t modifier = source_.modifier_for(negotiated.input);
    const Scene scene = *with_tiles(negotiated.plain_drawing->scene, {modifier, 0});
    const Planes source = negotiated.deinterlacing ? Planes::scratch(scene.source)
                          : modifier != 0          ? source_.planes
                                                   : source_.expected_for(negotiated.input);
    session_.has_kernels(Urgency::InCase, [&](Planner &planner) {
        add_likely_changes(planner, scene, source, target_.expected_for(negotiated.output));
    });
} catch (const Error &error) {
    // If it matters, the frame that needs this work will report it.
    GST_INFO_OBJECT(session_.owner(), "not building kernels ahead: %s", error.what());
}

void PicturePlanner::restart()
{
    converter_.restart();
    user_.restart();
}

void PicturePlanner::stop()
{
    restart();
    deinterlacer_ = {};
    foreseen_ = {};
    tiled_ = {};
}

} // namespace gstcl
