// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "ports/field_queue.hpp"
#include "settings/settings.hpp"

namespace gstcl {

using SharedCaps = std::shared_ptr<GstCaps>;

// What is to be drawn for frames that have one view.
struct Drawing {
    FrameView view;
    // Metas follow its placements, even where a user's function makes the pixels.
    std::shared_ptr<const Scene> scene;
    // The scene would only copy the deinterlaced frame, which can therefore be written straight into the output.
    bool changes_nothing = false;
};

// Everything that stays the same from one negotiation or change of properties to the next: the caps, and the settings
// that they were negotiated for. It is never changed once it is in use. Negotiator replaces it as a whole, between two
// frames.
struct Negotiated {
    std::shared_ptr<const Settings> settings;
    Job job;

    SharedCaps input_caps;
    // The input's caps with the colorimetry that input-colorimetry or raw-transfer gives them.
    SharedCaps described_input_caps;
    // The format that a scene reads: that of the input's frames, or of the progressive ones that are made from them.
    FrameFormat input;
    std::optional<Deinterlacing> deinterlacing;
    // The size that the frames' crop metas leave, where that is not the size in the caps.
    std::optional<Size> meta_crop;

    // The caps that the element can make and downstream takes. The output's caps are chosen from them by the style and
    // the preferred size.
    SharedCaps candidates;
    CapsStyle style = CapsStyle::Plain;
    PreferredSize preferred_size;
    SharedCaps output_caps;
    FrameFormat output;
    bool keeps_caps_style = false;
    // The mode that the settings ask for, except that it is `Forward` if downstream takes only caps with the overlay
    // feature.
    OverlayMode overlays = OverlayMode::Forward;

    // The drawing for frames that have no metas.
    std::shared_ptr<const Drawing> plain_drawing;
    // Why the element is not in passthrough, in which upstream uses downstream's pool; null if it is.
    const char *why_drawn = nullptr;
    // Whether a frame that needs no work may go on as it is.
    bool frames_may_pass = false;

    // The format of the input's buffers.
    const FrameFormat &stored() const { return deinterlacing ? deinterlacing->stored : input; }
    GstClockTime latency() const { return deinterlacing ? deinterlacing->latency() : 0; }
    // A user's function gets the whole frame, so its crop meta stays on the buffer.
    bool applies_crop_meta() const { return !job.user_code; }
    // Throws if the settings cannot be honoured for this view.
    std::shared_ptr<const Drawing> drawing_for(FrameView view) const;

    // Whether set_input() would give the same under the other job.
    bool describes_input_as(const Job &other) const;

    // The steps by which Negotiator fills one in, in this order. Each throws for what cannot be honoured.
    void set_input(SharedCaps caps);
    // Decides whether and at which rate to deinterlace, and keeps the candidates that agree.
    void settle_fields(bool downstream_takes_progressive);
    // Picks the output's caps from the candidates, and returns false if none is usable.
    bool choose_output();
    // Checks the settings against both formats, and works out the plain drawing and `why_drawn`.
    void complete();
    const char *find_why_drawn() const;
};

} // namespace gstcl
