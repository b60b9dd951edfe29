// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "caps/measured_size.hpp"
#include "elements/negotiated.hpp"
#include "ports/input_port.hpp"
#include "ports/output_port.hpp"
#include "settings/live_settings.hpp"

#include <gst/base/gstbasetransform.h>

namespace gstcl {

// Downstream takes none of the caps that the element can make. A later negotiation may yet succeed.
struct Mismatch : Error {
    explicit Mismatch(const std::string &cause) : Error(Kind::Caps, cause) {}
};

// Agrees on caps between one input and one output, and owns the result.
//
// GstBaseTransform's own negotiation is not used. It reads the properties anew at each of its steps, does not tell the
// element when the caps come out as they were, and reports a flush as a failure.
class Negotiator {
public:
    struct Hooks {
        // Called before a negotiation takes effect if the deinterlacer's held frames could not be drawn afterwards.
        std::function<void()> push_held_frames;
        // Whether frames could be made at once under that value.
        std::function<bool(const Negotiated &)> has_kernels;
    };

    Negotiator(GstBaseTransform *element, LiveSettings &settings, Session &session, InputPort &input,
               OutputPort &output, Hooks hooks)
        : element_(element), settings_(settings), session_(session), input_(input), output_(output),
          hooks_(std::move(hooks))
    {
    }

    // Any thread may call these.
    std::shared_ptr<const Negotiated> current() const;
    Owned<GstCaps> transform_caps(GstPadDirection direction, const GstCaps *caps) const;
    // These two warn if they know why the sink pad has refused the caps, or has found nothing for a query's filter.
    void explain_refusal(const GstCaps *caps);
    void explain_empty_answer(const GstCaps *filter);

    // The streaming thread calls the rest. If one of them throws, the current value stays as it was.
    // Negotiates for new input caps. Given null, it negotiates only if downstream has asked for that. Returns whether
    // there are caps.
    bool negotiate(GstCaps *input_caps);
    // Brings the value up to date with the settings in force and a frame's crop meta. It sends no query unless the
    // caps have to change.
    void follow(std::optional<Size> meta_crop);
    void stop();

private:
    bool may_postpone() { return session_.is_in_a_hurry() && settings_.can_postpone(); }
    Job job_for(const Settings &settings);
    void complete(Negotiated &next);
    void negotiate(const SharedCaps &input_caps, std::optional<Size> meta_crop);
    void settle_overlays(Negotiated &next) const;
    std::string explain_mismatch(const Settings &settings, const GstCaps *input_caps) const;
    void replace(std::shared_ptr<const Negotiated> next);

    GstBaseTransform *const element_;
    LiveSettings &settings_;
    Session &session_;
    InputPort &input_;
    OutputPort &output_;
    const Hooks hooks_;
    // It outlasts stop(), since an application may restart the pipeline when its camera comes back.
    StaleGeometry stale_geometry_;

    // Guards the pointer. Only the streaming thread replaces it, and so may read it unlocked.
    mutable std::mutex mutex_;
    std::shared_ptr<const Negotiated> current_;
};

} // namespace gstcl
