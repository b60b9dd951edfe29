// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "caps/field_caps.hpp"
#include "caps/video_caps.hpp"
#include "memory/policy.hpp"
#include "settings/job.hpp"
#include "settings/properties.hpp"
#include "support/error.hpp"

namespace gstcl {

enum class OverlayMode { Auto, Blend, Forward };

// A bad value of a safeguard. That is a property, such as `masks`, whose loss would let out what the user wants hidden.
// LiveSettings never undoes a change of one because of another property's fault.
struct FaultySafeguard : Error {
    explicit FaultySafeguard(const std::string &cause) : Error(Kind::Settings, cause) {}
};

struct Negotiated;
class Session;
enum class Urgency;

// The values of an element's properties at one moment. A change makes a new object, so any thread may read one.
//
// This struct has the properties of every element, and the behaviour of one that turns video into video. An element
// derives its own from it, adds its properties as members, and overrides what is particular to it.
struct Settings : PropertyValues {
    std::string device;
    ImportMode import_mode = ImportMode::Auto;
    bool require_zero_copy = false;
    OutputMemory output_memory = OutputMemory::Auto;
    std::string heap;
    unsigned stride_align = 0;
    unsigned height_align = 0;
    int input_stride = 0;
    bool disable_passthrough = false;
    Precision precision = Precision::Exact;
    // This is not a property. It holds the orientation that the stream's tags give.
    GstVideoOrientationMethod tagged_direction = GST_VIDEO_ORIENTATION_IDENTITY;

    MemoryPolicy memory() const { return {import_mode, output_memory, heap, stride_align, height_align}; }

    // Throws for a value that cannot be honoured. `earlier` is what was in force before, or null at the start.
    virtual Job job(const Negotiated *earlier) const;
    // Adds to the job what needs the device. It may wait, so a state change does not call it.
    virtual void compile(Job &, const Negotiated * /* earlier */, Session &, Urgency) const {}
    // Completes the job, and its warnings, with what depends on the formats.
    virtual void review(Job &, const FrameFormat & /* input */, const FrameFormat & /* output */) const {}
    // Whether the picture is turned as the orientation tag says.
    virtual bool follows_tag() const { return false; }

    // Caps queries call these, so they do not throw for a bad value.
    virtual AllowedChanges allowed_changes() const { return {}; }
    virtual Framing framing() const { return {}; }
    // Whether a value is in the input's pixels, so that the input must not be resized on the element's account.
    virtual bool counts_input_pixels() const { return framing().counts_input_pixels(); }
    virtual OverlayMode overlay_mode() const { return OverlayMode::Forward; }
    virtual FieldRules field_rules() const { return {}; }
    virtual Owned<GstCaps> transform_caps(GstPadDirection direction, const GstCaps *caps) const;
    // Whether the caps that are possible, and the rules for choosing among them, are the same with `other`. If so, a
    // change to `other` needs no new negotiation unless the preferred output changes.
    virtual bool allows_same_caps(const Settings &other) const;
    // Why the element can make none of downstream's caps from the input's; empty if it cannot tell.
    virtual std::string explain_mismatch(const GstCaps *input, GstCaps *downstream) const;

    virtual Owned<GstCaps> fixate_output(const GstCaps *candidates, const PreferredOutput &preferred) const;
    virtual FrameFormat parse_output(const GstCaps *caps) const;
};

// Installs the properties that every element has. `stats` is not a member of Settings, so the class's get_property()
// has to supply its value.
void install_common_properties(const PropertyInstaller &add);

} // namespace gstcl
