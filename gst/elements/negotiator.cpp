// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/negotiator.hpp"

#include "caps/overlay_caps.hpp"
#include "support/log.hpp"

namespace gstcl {
namespace {

bool are_equal(const SharedCaps &a, const SharedCaps &b)
{
    return a == b || (a && b && gst_caps_is_equal(a.get(), b.get()));
}

SharedCaps shared(GstCaps *owned)
{
    return owned ? SharedCaps(owned, Release()) : nullptr;
}

bool continues_fields(const Negotiated &before, const Negotiated &after)
{
    return before.deinterlacing && after.deinterlacing && before.deinterlacing->rules == after.deinterlacing->rules &&
           are_equal(before.input_caps, after.input_caps) && before.meta_crop == after.meta_crop;
}

} // namespace

std::shared_ptr<const Negotiated> Negotiator::current() const
{
    const std::lock_guard lock(mutex_);
    return current_;
}

Owned<GstCaps> Negotiator::transform_caps(GstPadDirection direction, const GstCaps *caps) const
{
    const auto wanted = settings_.wanted();
    Owned<GstCaps> result = wanted->transform_caps(direction, caps);
    const auto allow = [&](Owned<GstCaps> more) { result.reset(gst_caps_merge(result.release(), more.release())); };
    // The wanted values may yet be refused, and then the stream goes on under those in force.
    if (const auto negotiated = current(); negotiated && !wanted->allows_same_caps(*negotiated->settings))
        allow(negotiated->settings->transform_caps(direction, caps));
    // A link that fails gives no reason. So in the NULL state, where pipelines are put together, an element that cannot
    // resize or convert links as if it could, and says what to use instead once it runs.
    if (!session_.is_open() && wanted->allowed_changes() != AllowedChanges{})
        allow(transform_video_caps(direction, caps, {}, {}));
    // For the same reason, an element that cannot deinterlace links as if it could.
    if (!session_.is_open())
        allow(wanted->transform_caps(direction, caps_with_a_deinterlacer(direction, caps).get()));
    return result;
}

void Negotiator::explain_refusal(const GstCaps *caps)
{
    if (!describes_a_frame(caps))
        return;
    try {
        parse_frame_format(caps);
    } catch (const Error &error) {
        session_.warn_once(error.kind(), error.what());
    }
}

void Negotiator::explain_empty_answer(const GstCaps *filter)
{
    // autovideoconvert asks every converter that is installed, through pads that belong to no element.
    const Owned<GstPad> peer(gst_pad_get_peer(input_.pad()));
    if (!peer || !GST_OBJECT_PARENT(peer.get()))
        return;
    // An upstream element may ask for one kind of memory after another, and none of that is the user's concern.
    const Owned<GstCaps> readable(gst_pad_get_pad_template_caps(input_.pad()));
    const Owned<GstCaps> input(gst_caps_intersect(const_cast<GstCaps *>(filter), readable.get()));
    if (gst_caps_is_empty(input.get()))
        return;
    if (const std::string cause = explain_mismatch(*settings_.wanted(), input.get()); !cause.empty())
        session_.warn_once(Error::Kind::Caps, cause);
}

std::string Negotiator::explain_mismatch(const Settings &settings, const GstCaps *input_caps) const
{
    const Owned<GstCaps> downstream(gst_pad_peer_query_caps(output_.pad(), nullptr));
    return settings.explain_mismatch(input_caps, downstream.get());
}

Job Negotiator::job_for(const Settings &settings)
{
    Job job = settings.job(current_.get());
    settings.compile(job, current_.get(), session_, may_postpone() ? Urgency::Soon : Urgency::Now);
    return job;
}

// A change is postponed here, before downstream hears of any caps that it brings.
void Negotiator::complete(Negotiated &next)
{
    next.complete();
    if ((next.why_drawn || next.job.user_task) && may_postpone() && !hooks_.has_kernels(next))
        throw Postponed();
}

bool Negotiator::negotiate(GstCaps *input_caps)
{
    if (!input_caps && !gst_pad_needs_reconfigure(output_.pad()))
        return current_ != nullptr;
    // The pad may have newer caps than the current value, if a flush cut their negotiation short.
    const SharedCaps caps = shared(input_caps ? gst_caps_ref(input_caps) : gst_pad_get_current_caps(input_.pad()));
    if (!caps)
        return false;
    const bool same_input = current_ && are_equal(caps, current_->input_caps);
    const std::optional<Size> meta_crop = same_input ? current_->meta_crop : std::nullopt;
    settings_.retry();
    settings_.attempt([&] { negotiate(caps, meta_crop); });
    // The first negotiation has succeeded. From now on a bad change gives way to these values, and is not an error.
    if (!settings_.has_good_values())
        settings_.confirm();
    return true;
}

void Negotiator::negotiate(const SharedCaps &input_caps, std::optional<Size> meta_crop)
{
    const Settings &settings = *settings_.in_force();
    auto next = std::make_shared<Negotiated>(Negotiated{.settings = settings_.in_force(), .meta_crop = meta_crop});
    // The flag is cleared before downstream is asked, so that a change downstream from now on sets it again.
    gst_pad_check_reconfigure(output_.pad());
    try {
        next->job = job_for(settings);
        next->set_input(input_caps);
        next->candidates = output_.query_caps(settings.transform_caps(GST_PAD_SINK, input_caps.get()).get());
        if (wants_deinterlacing(input_caps.get(), settings.field_rules()))
            next->settle_fields(
                allows_progressive(Owned<GstCaps>(gst_pad_peer_query_caps(output_.pad(), nullptr)).get()));
        settle_overlays(*next);
        next->style = output_.preferred_style(next->candidates.get(), settings.memory());
        if (!next->choose_output() || !gst_pad_peer_query_accept_caps(output_.pad(), next->output_caps.get())) {
            if (output_.is_flushing())
                throw Interrupted();
            const std::string cause = explain_mismatch(settings, input_caps.get());
            throw Mismatch(!cause.empty() ? cause
                                          : concat("Downstream takes no caps that can be made from ",
                                                   take_string(gst_caps_to_string(input_caps.get())),
                                                   ". Check the caps that follow the element."));
        }
        complete(*next);
        if (current_ && !continues_fields(*current_, *next))
            hooks_.push_held_frames();
        if (!are_equal(next->output_caps, shared(gst_pad_get_current_caps(output_.pad()))) &&
            !gst_pad_push_event(output_.pad(), gst_event_new_caps(next->output_caps.get())))
            throw Interrupted();
    } catch (...) {
        gst_pad_mark_reconfigure(output_.pad());
        throw;
    }

    GST_INFO_OBJECT(element_, "caps: %" GST_PTR_FORMAT " to %" GST_PTR_FORMAT, input_caps.get(),
                    next->output_caps.get());
    for (const FrameFormat *format : {&next->input, &next->output})
        if (!format->assumption.empty())
            GST_INFO_OBJECT(element_, "%s", format->assumption.c_str());
    if (!current_ || !are_equal(input_caps, current_->input_caps))
        input_.forget_recent_imports();
    output_.forget_downstream();
    if (!next->why_drawn)
        output_.leave_pool_to_upstream();
    replace(std::move(next));
}

// The output keeps the overlay feature only if downstream names it in its caps. An element that takes any caps may well
// ignore overlays.
void Negotiator::settle_overlays(Negotiated &next) const
{
    next.overlays = next.settings->overlay_mode();
    if (next.overlays == OverlayMode::Forward || !names_overlay_feature(next.candidates.get()))
        return;
    const Owned<GstCaps> plain = preferring_overlay_feature(next.candidates.get(), false);
    const bool keeps = next.overlays == OverlayMode::Auto &&
                       names_overlay_feature(Owned<GstCaps>(gst_pad_peer_query_caps(output_.pad(), nullptr)).get());
    if (keeps && names_overlay_feature(plain.get()))
        next.overlays = OverlayMode::Forward;
    next.candidates = preferring_overlay_feature(next.candidates.get(), keeps);
}

void Negotiator::follow(std::optional<Size> meta_crop)
{
    const auto &settings = settings_.in_force();
    if (settings == current_->settings && meta_crop == current_->meta_crop)
        return;
    auto next = std::make_shared<Negotiated>(*current_);
    next->settings = settings;
    next->job = job_for(*settings);
    next->meta_crop = meta_crop;
    const bool same_rules = settings->allows_same_caps(*current_->settings);
    // Upstream may be able to send what the new values need, even if they cannot be honoured for what it sends now.
    if (!same_rules)
        gst_base_transform_reconfigure_sink(element_);
    if (!same_rules || settings->memory() != current_->settings->memory() || !next->describes_input_as(current_->job) ||
        next->job.tone_mapping != current_->job.tone_mapping || !next->choose_output() ||
        next->output_caps != current_->output_caps)
        return negotiate(SharedCaps(current_->input_caps), meta_crop);
    complete(*next);
    if (current_->why_drawn && !next->why_drawn)
        output_.leave_pool_to_upstream();
    replace(std::move(next));
}

void Negotiator::stop()
{
    const std::lock_guard lock(mutex_);
    current_.reset();
}

void Negotiator::replace(std::shared_ptr<const Negotiated> next)
{
    std::shared_ptr<const Negotiated> before;
    {
        const std::lock_guard lock(mutex_);
        before = std::exchange(current_, std::move(next));
    }
    const Settings &settings = *current_->settings;
    input_.set_policy(settings.memory(), settings.require_zero_copy);
    output_.set_policy(settings.memory(), settings.require_zero_copy);
    for (const std::string &warning : current_->job.warnings)
        session_.warn_once(Error::Kind::Settings, warning);
    if (const auto warning = stale_geometry_.check(current_->job.framing, size_in_caps(current_->input)))
        session_.warn_once(Error::Kind::Settings, *warning);

    if (current_->latency() != (before ? before->latency() : 0))
        gst_element_post_message(GST_ELEMENT_CAST(element_), gst_message_new_latency(GST_OBJECT_CAST(element_)));

    const char *why_drawn = current_->why_drawn;
    if (before && !before->why_drawn == !why_drawn)
        return;
    GST_INFO_OBJECT(element_, "passthrough is %s%s", why_drawn ? "off: " : "on", why_drawn ? why_drawn : "");
    gst_base_transform_set_passthrough(element_, !why_drawn);
    // Upstream's allocation query has another answer now. With new caps it asks again in any case.
    if (before && are_equal(before->input_caps, current_->input_caps))
        gst_base_transform_reconfigure_sink(element_);
}

} // namespace gstcl
