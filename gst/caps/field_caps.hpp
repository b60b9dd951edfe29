// SPDX-License-Identifier: LGPL-2.1-or-later
// What deinterlacing does to caps.
#pragma once

#include "nodes/fields/deinterlacing.hpp"
#include "support/owned.hpp"

namespace gstcl {

// These three enums have the same values as the properties of the stock element deinterlace. There, `AutoStrict`
// refuses the formats that `Auto` cannot deinterlace. Here there are none, so the two are the same.
enum class DeinterlaceMode { Auto, Interlaced, Disabled, AutoStrict };
enum class FieldChoice { All, Top, Bottom, Auto };
enum class FieldOrder { Auto, TopFirst, BottomFirst };

// What an element does with interlaced frames. By default they stay interlaced.
struct FieldRules {
    DeinterlaceMode mode = DeinterlaceMode::Disabled;
    FieldChoice fields = FieldChoice::All;
    FieldOrder order = FieldOrder::Auto;
    DeinterlaceMethod method = DeinterlaceMethod::Yadif;

    bool operator==(const FieldRules &) const = default;
};

// Given the caps of the pad of `direction`, returns all caps that the other pad could have through deinterlacing alone.
Owned<GstCaps> transform_field_caps(GstPadDirection direction, const GstCaps *caps, const FieldRules &rules);

// Returns the caps that the other pad could have if the element were a deinterlacer. Only structures that need one
// count: those that are strictly interlaced on the sink pad, or strictly progressive on the source pad.
Owned<GstCaps> caps_with_a_deinterlacer(GstPadDirection direction, const GstCaps *caps);

// Whether the rules ask to deinterlace a stream with these fixed caps.
bool wants_deinterlacing(const GstCaps *input, const FieldRules &rules);

// Those of the candidates that are progressive, and have the frame rate that this choice of fields gives.
Owned<GstCaps> deinterlaced_among(const GstCaps *candidates, const GstCaps *input, FieldChoice fields);

// Whether at least one of the caps' structures allows that kind of video.
bool allows_progressive(const GstCaps *caps);
bool allows_interlaced(const GstCaps *caps);

} // namespace gstcl
