// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/compositor/compositor.hpp"

#include "elements/compositor/caps.hpp"
#include "nodes/paint/fill.hpp"
#include "ports/bus.hpp"
#include "support/fork_guard.hpp"
#include "support/log.hpp"
#include "support/versions.hpp"

#include <cmath>

namespace gstcl {
namespace {

// compositor's two grays are the same codes in every range and matrix.
Colour checker_gray(int level, const Picture &picture)
{
    Colour colour = paint_colour(0xff000000, picture);
    const int components = picture.format.model == ColourModel::Rgb ? 3 : 1;
    for (int c = 0; c < components; c++)
        colour[c] = std::ldexp(level, picture.format.components[c].depth - 8);
    return colour;
}

Fill background_fill(Background background, const Picture &picture)
{
    switch (background) {
    case Background::Checker:
        return {.colour = checker_gray(80, picture), .other_colour = checker_gray(160, picture)};
    case Background::Black:
        return {.colour = paint_colour(0xff000000, picture)};
    case Background::White:
        return {.colour = paint_colour(0xffffffff, picture)};
    default:
        return {.colour = paint_colour(0, picture)};
    }
}

} // namespace

Compositor::Compositor(GstVideoAggregator *element, GObjectClass *klass, const CompositorSettings &defaults)
    : element_(element),
      settings_(GST_OBJECT_CAST(element), klass, defaults, LiveSettings::copy_as<CompositorSettings>),
      session_(GST_OBJECT_CAST(element)), output_(GST_AGGREGATOR_SRC_PAD(element), session_)
{
}

std::shared_ptr<const CompositorSettings> Compositor::wanted() const
{
    return std::static_pointer_cast<const CompositorSettings>(settings_.wanted());
}

const CompositorSettings &Compositor::in_force() const
{
    return static_cast<const CompositorSettings &>(*settings_.in_force());
}

void Compositor::set_flushing(bool flushing)
{
    session_.set_flushing(flushing);
    output_.set_flushing(flushing);
}

bool Compositor::accepts(GstPad *sink_pad, const GstCaps *caps)
try {
    const Owned<GstCaps> readable(gst_pad_get_pad_template_caps(sink_pad));
    if (describes_a_frame(caps))
        parse_frame_format(caps);
    return gst_caps_can_intersect(caps, readable.get());
} catch (const Error &error) {
    session_.warn_once(error.kind(), on_pad(sink_pad, error.what()));
    return false;
}

void Compositor::start()
{
    settings_.take_changes();
    session_.ensure_open(in_force().device);
    // A bad value throws here, and so fails the state change.
    in_force().job(nullptr);
    session_.start();
    output_.set_flushing(false);
}

void Compositor::stop()
{
    for (const Owned<GstPad> &pad : sink_pads_of(GST_ELEMENT_CAST(element_)))
        CompositorInput::of(pad.get()).stop();
    output_.stop();
    session_.stop();
    settings_.stop();
    format_.reset();
    has_made_a_frame_ = false;
}

bool Compositor::negotiate()
{
    refuse_forked_child();
    GstAggregator *aggregator = GST_AGGREGATOR_CAST(element_);
    const Owned<GstCaps> writable(gst_pad_get_pad_template_caps(output_.pad()));
    const Owned<GstCaps> candidates = output_.query_caps(writable.get());
    const Owned<GstCaps> caps = choose_compositor_caps(element_, candidates.get(),
                                                       output_.preferred_style(candidates.get(), in_force().memory()),
                                                       wanted()->zero_size_is_unscaled);
    if (gst_caps_is_empty(caps.get())) {
        if (!output_.is_flushing())
            session_.warn_once(Error::Kind::Caps, "Downstream takes no caps that clcompositor can make. Check the caps "
                                                  "that follow the element.");
        return false;
    }
    auto format = std::make_shared<const FrameFormat>(parse_frame_format(caps.get()));
    GST_INFO_OBJECT(element_, "caps: %" GST_PTR_FORMAT, caps.get());
    if (!set_negotiated_caps(aggregator, caps.get()))
        return false;
    gst_aggregator_set_src_caps(aggregator, caps.get());
    format_ = std::move(format);
    output_.forget_downstream();
    return true;
}

GstFlowReturn Compositor::acquire(GstBuffer **output)
try {
    // After a timeout the aggregator asks for a frame even if the negotiation has failed.
    if (!format_)
        return GST_FLOW_NOT_NEGOTIATED;
    output_.set_policy(in_force().memory(), in_force().require_zero_copy);
    *output = output_.acquire(*format_).release();
    return GST_FLOW_OK;
} catch (const Interrupted &) {
    return GST_FLOW_FLUSHING;
}

GstFlowReturn Compositor::compose(GstBuffer *output)
try {
    if (gst_object_has_active_control_bindings(GST_OBJECT_CAST(element_)))
        gst_object_sync_values(GST_OBJECT_CAST(element_),
                               gst_segment_to_stream_time(&GST_AGGREGATOR_PAD_CAST(output_.pad())->segment,
                                                          GST_FORMAT_TIME, GST_BUFFER_PTS(output)));
    settings_.take_changes();
    settings_.attempt([&] { draw(output); });
    settings_.confirm();
    // A pad that is left out or moves away uncovers the background.
    if (!has_made_a_frame_ && session_.is_live())
        session_.has_kernels(Urgency::InCase, [this](Planner &planner) {
            add_fill(planner, {&format_->picture, Planes({}, format_->layout)}, {whole(format_->picture.size)});
        });
    has_made_a_frame_ = true;
    session_.count_as_begun();
    session_.warn_of_other_device(in_force().device);
    return GST_FLOW_OK;
} catch (const Interrupted &) {
    return GST_FLOW_FLUSHING;
}

void Compositor::draw(GstBuffer *output)
{
    const CompositorSettings &settings = in_force();
    // This only checks the values, so that a bad change gives way to the last good one.
    settings.job(nullptr);
    const OutputSetup setup = {
        settings_.in_force(), format_, {format_->picture.pixel_aspect, settings.zero_size_is_unscaled}};
    output_.set_policy(settings.memory(), settings.require_zero_copy);
    // The aggregator keeps its pads in the order of their zorder.
    const std::vector<Owned<GstPad>> pads = sink_pads_of(GST_ELEMENT_CAST(element_));
    Parts parts;
    for (const Owned<GstPad> &pad : pads)
        if (auto part = CompositorInput::of(pad.get()).part(session_, setup, has_made_a_frame_))
            parts.push_back(std::move(*part));
    const Frame target(output, *format_, layout_of(output, *format_));
    // Each try that fails has taken one bad frame out of the parts.
    while (!try_drawing(parts, target)) {
    }
}

bool Compositor::try_drawing(Parts &parts, const Frame &target)
{
    std::vector<const Layer *> layers;
    for (const auto &part : parts)
        layers.push_back(part.layer.get());
    const Picture &picture = format_->picture;
    const auto [shown, background] = visibility_of(layers, picture.size);

    Submission submission(session_);
    auto is_shown = shown.begin();
    std::vector<const CompositorInput::Part *> drawn;
    for (auto part = parts.begin(); part != parts.end(); ++part) {
        if (!*is_shown++)
            continue;
        if (!part->input->bind(submission, *part)) {
            parts.erase(part);
            return false;
        }
        drawn.push_back(&*part);
    }
    const Canvas canvas = {&picture, output_.bind(submission, target)};
    Planner &planner = submission.planner();
    Fill fill = background_fill(in_force().background, picture);
    for (const Rect &rect : background) {
        fill.rect = rect;
        add_fill(planner, canvas, fill);
    }
    for (const auto *part : drawn)
        part->input->paint(session_, planner, canvas, *part);
    submission.finish();

    for (const auto &part : parts)
        part.input->count_good_frame();
    for (const auto *part : drawn)
        part->input->carry_boxes_to(target.buffer, *part);
    return true;
}

} // namespace gstcl
