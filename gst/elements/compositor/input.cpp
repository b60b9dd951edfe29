// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/compositor/input.hpp"

#include "caps/overlay_caps.hpp"
#include "memory/input_layout.hpp"
#include "memory/modifiers.hpp"
#include "metas/metas.hpp"
#include "metas/navigation.hpp"
#include "nodes/paint/fill.hpp"
#include "ports/bus.hpp"
#include "support/log.hpp"

#include <algorithm>
#include <utility>

namespace gstcl {
namespace {

// The aggregator holds the frame that it shows and the next one, while upstream fills a third.
constexpr guint buffers_in_use = 3;

Owned<GstCaps> stand_in_caps(const GstCaps *caps, const FrameFormat &format, GstVideoInterlaceMode mode)
{
    GstVideoInfo info;
    if (format.video) {
        info = *format.video;
    } else {
        gst_video_info_set_format(&info, GST_VIDEO_FORMAT_RGBx, format.picture.size.width, format.picture.size.height);
        gst_structure_get_fraction(gst_caps_get_structure(caps, 0), "framerate", &info.fps_n, &info.fps_d);
    }
    info.interlace_mode = mode;
    return Owned<GstCaps>(gst_video_info_to_caps(&info));
}

// Empty if none of the picture lies within the output.
std::optional<Placement> placement_of(const PadSettings &settings, const Job &job, const FrameView &view,
                                      const FrameFormat &input, const OutputSetup &setup)
{
    const Rect box = settings.box(input, setup.rules);
    if (box.empty())
        return std::nullopt;
    Placement placement = job.framing.place(view, input, {.picture = {.size = box.size()}}).front();
    constexpr int far_outside = 1 << 29;
    placement.picture.x += box.x + std::clamp(settings.x, -far_outside, far_outside);
    placement.picture.y += box.y + std::clamp(settings.y, -far_outside, far_outside);
    return clipped(placement, whole(setup.output->picture.size));
}

} // namespace

std::vector<Owned<GstPad>> sink_pads_of(GstElement *element)
{
    GST_OBJECT_LOCK(element);
    GList *list = g_list_copy_deep(
        element->sinkpads, [](gconstpointer pad, gpointer) { return gst_object_ref(const_cast<gpointer>(pad)); },
        nullptr);
    GST_OBJECT_UNLOCK(element);
    std::vector<Owned<GstPad>> pads;
    for (; list; list = g_list_delete_link(list, list))
        pads.emplace_back(GST_PAD_CAST(list->data));
    return pads;
}

CompositorInput::CompositorInput(GstVideoAggregatorPad *pad, GObjectClass *klass, const PadSettings &defaults)
    : pad_(pad), settings_(GST_OBJECT_CAST(pad), klass, defaults, LiveSettings::copy_as<PadSettings>)
{
}

std::shared_ptr<const PadSettings> CompositorInput::wanted() const
{
    return std::static_pointer_cast<const PadSettings>(settings_.wanted());
}

void CompositorInput::send_pointer(GstEvent *event, Point pointer) const
{
    const auto [x, y] = pointer;
    std::unique_lock lock(pointer_mutex_);
    if (x < picture_.x || y < picture_.y || x >= picture_.x + picture_.width || y >= picture_.y + picture_.height)
        return;
    const Point source = to_upstream_.apply(pointer);
    lock.unlock();
    gst_pad_push_event(pad(), with_pointer(gst_event_ref(event), source));
}

void CompositorInput::release()
{
    const std::lock_guard lock(device_mutex_);
    released_ = true;
    give_back_device();
}

void CompositorInput::stop()
{
    tags_ = {};
    refused_segment_ = GST_SEQNUM_INVALID;
    settings_.set_tagged_direction(tags_.orientation());
    settings_.stop();
    format_.reset();
    next_format_.reset();
    basis_ = {};
    layer_.reset();
    ready_layer_.reset();
    target_.reset();
    const std::lock_guard lock(device_mutex_);
    give_back_device();
}

void CompositorInput::give_back_device()
{
    port_.reset();
    drawer_ = {};
    overlays_.stop();
    bad_buffer_.reset();
}

bool CompositorInput::admits_segment(GstEvent *event)
{
    const GstSegment *segment = nullptr;
    gst_event_parse_segment(event, &segment);
    if (segment->format == GST_FORMAT_TIME)
        return true;
    if (std::exchange(refused_segment_, GST_EVENT_SEQNUM(event)) == GST_EVENT_SEQNUM(event))
        return false;
    throw Error(Error::Kind::Buffer, on_pad(pad(), "The stream's segment "),
                segment->format == GST_FORMAT_BYTES ? "is in bytes" : "is not in time",
                ", but inputs are matched by their times. Put a parser such as rawvideoparse before this pad, or set "
                "format=time on an appsrc.");
}

Owned<GstCaps> CompositorInput::take_caps(const GstCaps *caps, GstVideoInterlaceMode mode)
try {
    format();
    NextFormat next = {std::make_shared<const FrameFormat>(parse_frame_format(caps))};
    if (!next.real->assumption.empty())
        GST_INFO_OBJECT(pad_, "%s", next.real->assumption.c_str());
    Owned<GstCaps> stand_in = stand_in_caps(caps, *next.real, mode);
    gst_video_info_from_caps(&next.stand_in, stand_in.get());
    next.last_old_frame = current_buffer();
    next_format_ = std::move(next);
    release_producer();
    return stand_in;
} catch (const Error &error) {
    throw with_name(error);
}

std::shared_ptr<const FrameFormat> CompositorInput::format()
{
    if (!next_format_ || (next_format_->last_old_frame && next_format_->last_old_frame == current_buffer()))
        return format_;
    next_format_->last_old_frame.reset();
    if (pad_->info.finfo && gst_video_info_is_equal(&pad_->info, &next_format_->stand_in)) {
        format_ = std::move(next_format_->real);
        next_format_.reset();
        // Values that did not suit the old format may suit this one.
        settings_.retry();
    }
    return format_;
}

Owned<GstBuffer> CompositorInput::current_buffer() const
{
    GstBuffer *buffer = gst_video_aggregator_pad_get_current_buffer(pad_);
    return Owned<GstBuffer>(buffer ? gst_buffer_ref(buffer) : nullptr);
}

void CompositorInput::take_event(Owned<GstEvent> &event)
{
    const GstEventType type = GST_EVENT_TYPE(event.get());
    if (type == GST_EVENT_STREAM_START)
        tags_.start_stream(event.get());
    else if (type == GST_EVENT_TAG)
        tags_.take(event, settings_.wanted()->follows_tag());
    settings_.set_tagged_direction(tags_.orientation());
    if (type == GST_EVENT_STREAM_START || type == GST_EVENT_EOS)
        release_producer();
    if (const std::lock_guard lock(device_mutex_); type == GST_EVENT_EOS && port_)
        port_->check_not_all_dropped();
}

void CompositorInput::release_producer()
{
    if (const std::lock_guard lock(device_mutex_); port_)
        port_->forget_recent_imports();
}

InputPort &CompositorInput::port_for(Session &session, const Settings &element)
{
    InputPort &port = port_ ? *port_ : port_.emplace(pad(), session);
    port.set_policy(element.memory(), element.require_zero_copy);
    return port;
}

void CompositorInput::answer_allocation(Session &session, const Settings &element, GstQuery *query)
{
    const std::lock_guard lock(device_mutex_);
    if (released_)
        return;
    InputPort &port = port_for(session, element);
    port.forget_recent_imports();
    port.propose_allocation(query, {.takes_crop_metas = true, .buffers_in_use = buffers_in_use});
    ask_for_overlays(query);
}

std::optional<CompositorInput::Part> CompositorInput::part(Session &session, const OutputSetup &setup, bool playing)
try {
    Owned<GstBuffer> kept = current_buffer();
    GstBuffer *buffer = kept.get();
    if (playing && !settings_.has_good_values())
        settings_.trust_defaults();
    const auto input = format();
    if (buffer != bad_buffer_.get())
        bad_buffer_.reset();
    if (!input || !buffer || bad_buffer_ || is_empty_gap(buffer))
        return std::nullopt;

    InputPort &port = port_for(session, *setup.settings);
    try {
        check_input_stride(*input, setup.settings->input_stride);
        Frame frame = port.frame_of(buffer, *input, setup.settings->input_stride);
        const FrameView view = InputPort::view_of(frame);
        settings_.take_changes(session.is_building());
        const bool is_ready = settings_.attempt([&] {
            follow(session, {setup, settings_.in_force(), input, view, frame.modifier});
            return has_kernels(session, frame);
        });
        settings_.confirm();
        if (layer_ && is_ready)
            return Part{this, std::move(kept), std::move(frame), layer_};
        port.count_good_frame();
    } catch (const BadFrame &fault) {
        settings_.retry();
        drop(buffer, fault);
    }
    return std::nullopt;
} catch (const Error &error) {
    throw with_name(error);
}

void CompositorInput::follow(Session &session, Basis basis)
{
    if (basis == basis_)
        return;
    const auto &settings = static_cast<const PadSettings &>(*basis.settings);
    const FrameFormat &input = *basis.format;
    const FrameFormat &output = *basis.setup.output;
    Job job = settings.job(nullptr);
    job.options.precision = basis.setup.settings->precision;
    std::optional<Placement> placement;
    try {
        placement = placement_of(settings, job, basis.view, input, basis.setup);
    } catch (const Error &error) {
        // Unless the settings are new, a crop meta that leaves nothing of crop-rect is this frame's fault.
        if (settings_.is_confirmed() && basis.view != plain_view(input))
            throw BadFrame(error);
        throw;
    }
    settings.fit_to_input(job, size_in_caps(input));
    if (const auto warning = stale_geometry_.check(job.framing, size_in_caps(input)))
        job.warnings.push_back(*warning);
    const bool keeps_fields = plain_view(output).interlaced;
    if (basis.view.interlaced && !keeps_fields)
        job.warnings.emplace_back("The input is interlaced and the output is not, so whatever moves will look combed. "
                                  "Put cldeinterlace before this pad.");
    for (const std::string &warning : job.warnings)
        session.warn_once(Error::Kind::Settings, on_pad(pad(), warning));

    layer_.reset();
    if (placement && settings.alpha > 0) {
        Layer layer = {
            .scene = {input.picture, output.picture, {*placement}, basis.view.interlaced && keeps_fields, job.options},
            .opacity = settings.alpha,
            .blend = settings.blend,
            .premultiplied = settings.premultiplied};
        layer.scene.source.size = basis.view.frame;
        layer.scene.source.format = with_modifier(input.picture.format, basis.modifier);
        layer_ = std::make_shared<const Layer>(std::move(layer));
    }
    {
        const std::lock_guard lock(pointer_mutex_);
        picture_ = placement ? placement->picture : Rect{};
        to_upstream_ = placement ? to_upstream(*placement, basis.view, input, output) : WayBack();
    }
    masks_ = std::move(job.masks);
    basis_ = std::move(basis);
}

// One input must not hold up a live wall. It keeps its old settings meanwhile, or else it is left out.
bool CompositorInput::has_kernels(Session &session, const Frame &frame)
{
    if (!layer_ || layer_ == ready_layer_ || !session.is_in_a_hurry())
        return true;
    const FrameFormat &output = *basis_.setup.output;
    const Canvas canvas = {&output.picture, target_.value_or(Planes({}, output.layout))};
    const bool is_ready = session.has_kernels(Urgency::Soon, [&](Planner &planner) {
        Masking any_mask;
        if (masks_.may_hide())
            any_mask.shapes.emplace_back(area_of(whole(layer_->scene.source.size)));
        drawer_.add(
            planner, canvas, layer_,
            Planes({}, layout_in_tiles(frame.format.picture.format, frame.layout, frame.modifier)).placeholder(), false,
            any_mask);
    });
    // A picture that moves may uncover the background.
    const auto add_background = [&canvas](Planner &planner) {
        add_fill(planner, canvas, {whole(canvas.picture->size)});
    };
    if (ready_layer_ && settings_.can_postpone() && !(session.has_kernels(Urgency::Soon, add_background) && is_ready))
        throw Postponed();
    if (is_ready)
        ready_layer_ = layer_;
    return is_ready;
}

bool CompositorInput::bind(Submission &submission, Part &part)
try {
    InputPort &port = port_.value();
    try {
        part.planes = port.bind(submission, part.frame, KnownTiles::All);
        stats_.set_path(submission.latest_path());
    } catch (const BadFrame &fault) {
        drop(part.frame.buffer, fault);
        return false;
    }
    return true;
} catch (const Error &error) {
    throw with_name(error);
}

void CompositorInput::paint(Session &session, Planner &planner, const Canvas &canvas, const Part &part)
{
    const Scene &scene = part.layer->scene;
    const Affine from_caps = caps_to_frame(basis_.view, part.frame.format);
    drawer_.add(planner, canvas, part.layer, part.planes, false, masks_.for_frame(part.frame.buffer, from_caps));
    ready_layer_ = part.layer;
    target_ = canvas.planes.placeholder();
    overlays_.paint(session, planner, canvas, part.frame.buffer,
                    {scene.source, scene.target, from_caps, scene.placements.front(), part.layer->opacity});
}

void CompositorInput::carry_boxes_to(GstBuffer *output, const Part &part) const
{
    carry_boxes(pad(), part.frame.buffer, output,
                {part.frame.format, *basis_.setup.output, basis_.view.frame, part.layer->scene.placements});
}

void CompositorInput::count_good_frame()
{
    port_.value().count_good_frame();
}

void CompositorInput::drop(GstBuffer *buffer, const BadFrame &fault)
{
    bad_buffer_.reset(gst_buffer_ref(buffer));
    stats_.count_bad_frame();
    port_.value().drop(fault);
}

// The port's own messages about bad frames have the name already.
Error CompositorInput::with_name(const Error &error) const
{
    return error.kind() == Error::Kind::Buffer ? error : Error(error.kind(), on_pad(pad(), error.what()));
}

} // namespace gstcl
