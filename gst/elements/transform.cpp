// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/transform.hpp"

#include "caps/overlay_caps.hpp"
#include "metas/metas.hpp"
#include "metas/result_meta.hpp"
#include "ports/bus.hpp"
#include "support/fork_guard.hpp"

namespace gstcl {

Transform::Transform(GstBaseTransform *element, GObjectClass *klass, const Settings &defaults, LiveSettings::Copy copy)
    : element_(element), settings_(GST_OBJECT_CAST(element), klass, defaults, copy), session_(GST_OBJECT_CAST(element)),
      input_(element->sinkpad, session_), output_(element->srcpad, session_),
      negotiator_(element, settings_, session_, input_, output_,
                  {[this] { push_held_frames(Changes::Ignore); },
                   [this](const Negotiated &next) { return drawer_.pictures().has_kernels(next); }}),
      drawer_(settings_, session_, input_, output_)
{
}

GstClockTime Transform::latency() const
{
    const auto negotiated = negotiator_.current();
    return negotiated ? negotiated->latency() : 0;
}

void Transform::set_flushing(bool flushing)
{
    session_.set_flushing(flushing);
    output_.set_flushing(flushing);
}

void Transform::start()
{
    const auto wanted = settings_.wanted();
    session_.ensure_open(wanted->device);
    // A value that is wrong whatever the caps are fails the state change.
    wanted->job(nullptr);
    session_.start();
    output_.set_flushing(false);
}

void Transform::stop()
{
    fields_.clear();
    output_.stop();
    input_.stop();
    negotiator_.stop();
    drawer_.stop();
    session_.stop();
    tags_ = {};
    settings_.set_tagged_direction(tags_.orientation());
    settings_.stop();
}

GstFlowReturn Transform::negotiate(GstCaps *input_caps)
try {
    refuse_forked_child();
    if (input_caps)
        session_.forget_upstream();
    if (!negotiator_.negotiate(input_caps))
        return GST_FLOW_NOT_NEGOTIATED;
    const auto negotiated = negotiator_.current();
    // Navigation events may come before the first frame with the new caps.
    if (input_caps)
        drawer_.drawing_for(negotiated, negotiated->plain_drawing->view);
    // A live source sends its caps while the pipeline is still paused, which is time to build kernels in.
    drawer_.pictures().look_ahead(*negotiated);
    return GST_FLOW_OK;
} catch (const Mismatch &mismatch) {
    return refuse(mismatch);
} catch (const Interrupted &) {
    return GST_FLOW_FLUSHING;
}

// A mismatch is only a warning. Upstream posts an error if it then pushes a buffer, and until then the application may
// still correct the caps.
GstFlowReturn Transform::refuse(const Mismatch &mismatch)
{
    session_.warn_once(mismatch.kind(), mismatch.what());
    return GST_FLOW_NOT_NEGOTIATED;
}

bool Transform::answer_allocation(GstQuery *query)
{
    release_producer();
    if (negotiate(nullptr) != GST_FLOW_OK)
        return false;
    const auto negotiated = negotiator_.current();
    if (negotiated->why_drawn) {
        GstQuery *downstream = output_.allocation_answer();
        guint held_downstream = 0;
        if (negotiated->frames_may_pass && gst_query_get_n_allocation_pools(downstream) > 0)
            gst_query_parse_nth_allocation_pool(downstream, 0, nullptr, nullptr, &held_downstream, nullptr);
        const guint held = negotiated->deinterlacing ? negotiated->deinterlacing->buffers_in_use() : 1;
        input_.propose_allocation(query, {downstream, negotiated->applies_crop_meta(), held + held_downstream});
        if (negotiated->settings->overlay_mode() != OverlayMode::Forward)
            ask_for_overlays(query);
        return true;
    }
    output_.leave_pool_to_upstream();
    const bool answered = gst_pad_peer_query(output_.pad(), query);
    // Passthrough may end with any frame, and the frames that are under way then must be readable.
    remove_layout_metas(query);
    return answered;
}

void Transform::release_producer()
{
    drain();
    input_.forget_recent_imports();
}

void Transform::take_event(Owned<GstEvent> &event)
{
    switch (GST_EVENT_TYPE(event.get())) {
    case GST_EVENT_FLUSH_STOP:
        fields_.clear();
        set_flushing(false);
        release_producer();
        drawer_.pictures().restart();
        break;
    case GST_EVENT_STREAM_START:
        release_producer();
        tags_.start_stream(event.get());
        break;
    case GST_EVENT_TAG:
        tags_.take(event, settings_.wanted()->follows_tag());
        if (tags_.orientation() != settings_.wanted()->tagged_direction)
            drain();
        break;
    case GST_EVENT_SEGMENT:
    case GST_EVENT_SEGMENT_DONE:
    case GST_EVENT_STREAM_GROUP_DONE:
    case GST_EVENT_GAP:
        drain();
        break;
    case GST_EVENT_CUSTOM_DOWNSTREAM:
        if (gst_video_event_parse_still_frame(event.get(), nullptr))
            drain();
        break;
    case GST_EVENT_EOS:
        release_producer();
        input_.check_not_all_dropped();
        break;
    default:
        break;
    }
    settings_.set_tagged_direction(tags_.orientation());
}

void Transform::sync_values(GstBuffer *input)
{
    // While a frame is held, it is the next to be drawn, and not the one that has just come.
    sync_values_at(GST_CLOCK_TIME_IS_VALID(fields_.next_time()) ? fields_.next_time() : input->pts);
}

bool Transform::sync_values_at(GstClockTime time)
{
    if (!GST_CLOCK_TIME_IS_VALID(time) || element_->segment.format != GST_FORMAT_TIME ||
        !gst_object_has_active_control_bindings(GST_OBJECT(element_)))
        return false;
    gst_object_sync_values(GST_OBJECT(element_), gst_segment_to_stream_time(&element_->segment, GST_FORMAT_TIME, time));
    return true;
}

GstFlowReturn Transform::generate(Owned<GstBuffer> input, GstBuffer **output)
try {
    if (input && (GST_BUFFER_IS_DISCONT(input.get()) || is_empty_gap(input.get())))
        drain();
    // Video elements cannot map an empty buffer, so it goes on as the event of the same meaning.
    if (input && is_empty_gap(input.get())) {
        if (GST_BUFFER_PTS_IS_VALID(input.get()))
            gst_pad_push_event(output_.pad(), gst_event_new_gap(input->pts, input->duration));
        return GST_FLOW_OK;
    }
    Owned<GstBuffer> made;
    if (input) {
        settings_.take_changes(session_.is_building());
        made = settings_.attempt([&] { return make_output(input.get()); });
    }
    if (!made)
        made = next_due_output(Changes::Follow);
    if (!made)
        return GST_FLOW_OK;
    input_.count_good_frame();
    confirm_settings();
    // If the input passes through, dropping this reference makes it writable again.
    input.reset();
    if (const auto task = negotiator_.current()->job.user_task; task && task->result_size > 0)
        made = with_result_meta(std::move(made), drawer_.pictures().user_result(), session_.owner());
    *output = made.release();
    return GST_FLOW_OK;
} catch (const BadFrame &fault) {
    // Changes that were undone while this frame was tried may have failed only because of it, so they get another
    // chance.
    settings_.retry();
    input_.drop(fault);
    drain();
    return GST_BASE_TRANSFORM_FLOW_DROPPED;
} catch (const Mismatch &mismatch) {
    return refuse(mismatch);
} catch (const Interrupted &) {
    return GST_FLOW_FLUSHING;
}

void Transform::confirm_settings()
{
    settings_.confirm();
    session_.count_as_begun();
    const Settings &settings = *settings_.in_force();
    session_.warn_of_other_device(settings.device);
    tags_.correct(output_.pad(), settings.follows_tag());
}

Owned<GstBuffer> Transform::make_output(GstBuffer *input)
{
    // A crop meta that passes through is downstream's to apply, so it has no say in the caps.
    if (can_pass(input))
        negotiator_.follow(negotiator_.current()->meta_crop);
    if (!can_pass(input))
        negotiator_.follow(meta_crop_of(input));
    const auto negotiated = negotiator_.current();
    if (can_pass(input)) {
        drawer_.inspect(negotiated, input);
        return Owned<GstBuffer>(gst_buffer_ref(input));
    }
    if (negotiated->deinterlacing) {
        hold(negotiated, *negotiated->deinterlacing, input);
        return nullptr;
    }
    return drawer_.draw(negotiated, input);
}

std::optional<Size> Transform::meta_crop_of(GstBuffer *input)
{
    const auto negotiated = negotiator_.current();
    if (!negotiated->applies_crop_meta() || !gst_buffer_get_video_crop_meta(input))
        return std::nullopt;
    const FrameView view =
        InputPort::view_of(input_.frame_of(input, negotiated->stored(), negotiated->settings->input_stride));
    const Size size =
        (negotiated->deinterlacing ? negotiated->deinterlacing->progressive_view(view) : view).cropped.size();
    return size != negotiated->input.picture.size ? std::optional(size) : std::nullopt;
}

bool Transform::can_pass(GstBuffer *input)
{
    const auto negotiated = negotiator_.current();
    // A live stream goes on without its overlays until it can draw.
    const auto can_draw = [&] { return !session_.is_in_a_hurry() || drawer_.pictures().has_kernels(*negotiated); };
    if (!negotiated->frames_may_pass || (drawer_.must_blend(*negotiated, input) && can_draw()) ||
        (gst_buffer_get_video_crop_meta(input) && !output_.downstream_reads(GST_VIDEO_CROP_META_API_TYPE)))
        return false;
    const FrameLayout layout = input_.layout_of(input, negotiated->input, negotiated->settings->input_stride);
    return output_.downstream_takes(input, negotiated->input, layout);
}

void Transform::hold(const std::shared_ptr<const Negotiated> &negotiated, const Deinterlacing &how, GstBuffer *input)
{
    const Frame frame = input_.frame_of(input, how.stored, negotiated->settings->input_stride);
    FrameView view = how.progressive_view(InputPort::view_of(frame));
    const Affine to_progressive = {{1, 0, 0, 0, is_one_field(how.stored) ? 2.0 : 1.0, 0}};
    Masking masking = negotiated->job.masks.for_frame(input, caps_to_frame(view, negotiated->input), to_progressive);
    // This throws if the buffer's metas are at fault, so that it is dropped before other frames take rows from it.
    drawer_.drawing_for(negotiated, view);
    fields_.add({Owned<GstBuffer>(gst_buffer_ref(input)), frame.layout, std::move(view), std::move(masking.shapes)},
                how, element_->segment.rate < 0);
    settings_.confirm_provisionally();
}

Owned<GstBuffer> Transform::next_due_output(Changes changes)
{
    const auto draw_due = [this] { return drawer_.draw_due(negotiator_.current(), fields_); };
    const auto follow_and_draw = [&] {
        // Each field has a time of its own, so an animated property moves with every output frame.
        if (sync_values_at(fields_.next_time()))
            settings_.take_changes(session_.is_building());
        return settings_.attempt([&] {
            negotiator_.follow(negotiator_.current()->meta_crop);
            return draw_due();
        });
    };
    Owned<GstBuffer> output;
    while (!output && fields_.due()) {
        try {
            output = changes == Changes::Follow ? follow_and_draw() : draw_due();
        } catch (const BadFrame &fault) {
            input_.drop(fault);
        }
    }
    return output;
}

void Transform::push_held_frames(Changes changes)
{
    fields_.end_run();
    const GstFlowReturn flow = guarded(element_, GST_FLOW_ERROR, [&] {
        GstFlowReturn result = changes == Changes::Follow && fields_.due() ? negotiate(nullptr) : GST_FLOW_OK;
        try {
            for (Owned<GstBuffer> output; result == GST_FLOW_OK && (output = next_due_output(changes));) {
                input_.count_good_frame();
                if (changes == Changes::Follow)
                    confirm_settings();
                result = gst_pad_push(output_.pad(), output.release());
            }
        } catch (const Mismatch &mismatch) {
            return refuse(mismatch);
        }
        return result;
    });
    fields_.clear();
    // The next buffer would meet this refusal too and report it upstream, but the stream may end here.
    if (flow == GST_FLOW_NOT_NEGOTIATED)
        session_.warn_once(Error::Kind::Caps, "Downstream refused the frames that the deinterlacer still held. Check "
                                              "the caps that follow the element.");
}

} // namespace gstcl
