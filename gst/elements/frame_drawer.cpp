// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/frame_drawer.hpp"

#include "elements/outlines.hpp"
#include "memory/modifiers.hpp"
#include "metas/metas.hpp"
#include "metas/navigation.hpp"

#include <algorithm>

namespace gstcl {
namespace {

KnownTiles tiles_known_to(const Job &job)
{
    if (!job.user_task)
        return KnownTiles::All;
    return job.user_task->program->is_pixel_function() ? KnownTiles::OfFormat : KnownTiles::None;
}

} // namespace

GstEvent *FrameDrawer::map_navigation(GstEvent *event) const
{
    const std::optional<Point> pointer = pointer_of(event);
    if (!pointer)
        return event;
    const std::lock_guard lock(mutex_);
    return with_pointer(event, to_upstream_.apply(*pointer));
}

void FrameDrawer::stop()
{
    pictures_.stop();
    masks_ = {};
    overlays_.stop();
    drawing_.reset();
    drawn_for_.reset();
}

bool FrameDrawer::must_blend(const Negotiated &negotiated, GstBuffer *input)
{
    const OverlayMode mode = negotiated.overlays;
    return mode != OverlayMode::Forward && gst_buffer_get_video_overlay_composition_meta(input) &&
           (mode == OverlayMode::Blend || !output_.downstream_reads(GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE));
}

const Drawing &FrameDrawer::drawing_for(const std::shared_ptr<const Negotiated> &negotiated, FrameView view)
{
    if (negotiated == drawn_for_ && view == drawing_->view)
        return *drawing_;
    try {
        drawing_ = view == negotiated->plain_drawing->view ? negotiated->plain_drawing
                                                           : negotiated->drawing_for(std::move(view));
    } catch (const Error &error) {
        // The settings are good for a plain frame, so unless they are new, this frame's metas are at fault.
        if (settings_.is_confirmed())
            throw BadFrame(error);
        throw;
    }
    drawn_for_ = negotiated;
    if (negotiated->job.options.batch)
        warn_of_regions(*drawing_);
    const std::lock_guard lock(mutex_);
    to_upstream_ = negotiated->job.options.batch ? WayBack()
                                                 : to_upstream(drawing_->scene->placements.front(), drawing_->view,
                                                               negotiated->input, negotiated->output);
    return *drawing_;
}

std::vector<Detection> FrameDrawer::detections_for_slots(const Job &job, GstBuffer *input)
{
    const size_t slots = job.framing.max_regions;
    if (slots == 0)
        return {};
    std::vector<Detection> chosen = job.regions.choose(input, slots);
    if (chosen.size() > slots) {
        session_.warn_once(Error::Kind::Settings,
                           concat("A frame has more detections than max-regions=", slots,
                                  ", so only the most confident are in the tensor. Raise max-regions."),
                           "max-regions");
        chosen.resize(slots);
    }
    return chosen;
}

void FrameDrawer::warn_of_regions(const Drawing &drawing)
{
    for (size_t i = 0; i < drawing.view.regions.size(); i++) {
        if (!drawing.scene->placements[i].picture.empty())
            continue;
        const auto aligned = drawing.view.alignments.find(i);
        const char *fault = aligned != drawing.view.alignments.end() ? aligned->second.fault : nullptr;
        session_.warn_once(Error::Kind::Buffer,
                           concat("A region of interest", fault ? "'s " : " ",
                                  fault ? fault : "is empty or outside the picture",
                                  ", so its slot of the tensor is zero. Correct it where the region is made."));
    }
}

void FrameDrawer::inspect(const std::shared_ptr<const Negotiated> &negotiated, GstBuffer *input)
{
    if (!negotiated->job.user_task) {
        // Navigation events must follow this frame too.
        drawing_for(negotiated, negotiated->plain_drawing->view);
        return;
    }
    const Frame source = input_.frame_of(input, negotiated->input, negotiated->settings->input_stride);
    FrameView view = InputPort::view_of(source);
    view.cropped = whole(view.frame);
    const Drawing &drawing = drawing_for(negotiated, std::move(view));
    Submission submission(session_);
    pictures_.add(submission, *negotiated, drawing, input_.bind(submission, source, tiles_known_to(negotiated->job)),
                  std::nullopt, {});
    submission.finish();
}

Owned<GstBuffer> FrameDrawer::draw(const std::shared_ptr<const Negotiated> &negotiated, GstBuffer *input)
{
    const Frame source = input_.frame_of(input, negotiated->input, negotiated->settings->input_stride);
    const std::vector<Detection> slots = detections_for_slots(negotiated->job, input);
    FrameView view = InputPort::view_of(source, slots);
    if (!negotiated->applies_crop_meta()) {
        if (gst_buffer_get_video_crop_meta(input) && view.frame != negotiated->output.picture.size)
            throw BadFrame(Error(Error::Kind::Buffer, "clkernel does not crop, and cannot pass this buffer's crop meta "
                                                      "on. Put a clconvertscale before it."));
        view.cropped = whole(view.frame);
    }
    const Masking masking = negotiated->job.masks.for_frame(input, caps_to_frame(view, negotiated->input));
    // Any other scene stays the same while detections move, and so need not be planned again.
    if (negotiated->job.options.raw.white_balance == WhiteBalance::GrayWorld)
        view.masks = masking.rough_parts(view.frame);
    const Drawing &drawing = drawing_for(negotiated, std::move(view));
    return make_frame(*negotiated, input, drawing, slots, masking,
                      [&](Submission &submission, const Planes &target, uint64_t modifier) {
                          const KnownTiles known = tiles_known_to(negotiated->job);
                          pictures_.add(submission, *negotiated, drawing, input_.bind(submission, source, known),
                                        target, {known == KnownTiles::All ? source.modifier : 0, modifier});
                      });
}

Owned<GstBuffer> FrameDrawer::draw_due(const std::shared_ptr<const Negotiated> &negotiated, FieldQueue &fields)
{
    const std::optional<DueFrame> due = fields.due();
    if (!due || !negotiated->deinterlacing)
        return nullptr;
    const FrameFormat &format = negotiated->deinterlacing->stored;
    // The buffer that is at fault if BadFrame is thrown.
    const HeldFrame *suspect = &due->own();
    try {
        const Drawing &drawing = drawing_for(negotiated, due->own().view);
        Masking masking = negotiated->job.masks.for_any_frame(caps_to_frame(drawing.view, negotiated->input));
        masking.deinterlaced = true;
        due->add_masks_to(masking.shapes);
        Picture stored = format.picture;
        stored.size = due->own().layout.size;
        FieldTask task = {&stored, &drawing.scene->source, due->method, due->is_top, is_one_field(format)};
        const auto make_pixels = [&](Submission &submission, const Planes &target, uint64_t) {
            for (size_t i = 0; i < task.fields.size(); i++) {
                const HeldFrame *field = suspect = due->fields[i];
                // A buffer that holds several of the fields is bound only once.
                const size_t first = std::ranges::find(due->fields, field) - due->fields.begin();
                const Frame frame(field->buffer.get(), format, field->layout, field->held);
                task.fields[i] = {first < i ? task.fields[first].planes : input_.bind(submission, frame), field->held};
            }
            pictures_.add_deinterlaced(submission.planner(), drawing, task, target);
        };
        Owned<GstBuffer> output = make_frame(*negotiated, due->own().buffer.get(), drawing, {}, masking, make_pixels);
        due->stamp(output.get());
        fields.pop();
        return output;
    } catch (const BadFrame &) {
        fields.remove(*suspect);
        throw;
    }
}

Owned<GstBuffer> FrameDrawer::make_frame(const Negotiated &negotiated, GstBuffer *input, const Drawing &drawing,
                                         std::span<const Detection> slots, const Masking &masking,
                                         const MakePixels &make_pixels)
{
    const bool blends = must_blend(negotiated, input);
    Owned<GstBuffer> output = output_.acquire(negotiated.output);
    const Frame target(output.get(), negotiated.output, layout_of(output.get(), negotiated.output));
    // Only the conversion's kernels write tiles. After any others, one more kernel puts the frame into them.
    const bool writes_tiles =
        target.modifier != 0 && !negotiated.job.user_task && !negotiated.deinterlacing && !blends &&
        !negotiated.job.draws_regions && !negotiated.job.masks.may_hide() &&
        std::ranges::count(modifiers_to_write(negotiated.output.picture.format), target.modifier) != 0;
    {
        Submission submission(session_);
        const Canvas canvas = {&negotiated.output.picture,
                               output_.bind(submission, target, writes_tiles ? KnownTiles::All : KnownTiles::OfFormat)};
        make_pixels(submission, canvas.planes, writes_tiles ? target.modifier : 0);
        Planner &planner = submission.planner();
        masks_.add(planner, drawing.scene, canvas.planes, masking);
        if (negotiated.job.draws_regions)
            outline_regions(planner, canvas, negotiated, drawing, input);
        if (blends)
            overlays_.paint(session_, planner, canvas, input,
                            {negotiated.input.picture, negotiated.output.picture,
                             caps_to_frame(drawing.view, negotiated.input), drawing.scene->placements.front()});
        submission.finish();
    }
    gst_buffer_copy_into(output.get(), input,
                         static_cast<GstBufferCopyFlags>(GST_BUFFER_COPY_FLAGS | GST_BUFFER_COPY_TIMESTAMPS), 0, -1);
    GST_BUFFER_FLAG_UNSET(output.get(), GST_BUFFER_FLAG_GAP);
    carry_metas(input_.pad(), input, output.get(),
                {.input = negotiated.input,
                 .output = negotiated.output,
                 .frame = drawing.view.frame,
                 .placements = drawing.scene->placements,
                 .batch = negotiated.job.options.batch,
                 .slots = slots,
                 .by_user = !negotiated.applies_crop_meta(),
                 .blended = blends});
    return output;
}

} // namespace gstcl
