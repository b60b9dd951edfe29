// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "support/owned.hpp"

#include <functional>
#include <vector>

namespace gstcl {

// Video caps come in three styles: plain, memory:DMABuf with ordinary formats, and memory:DMABuf with DMA_DRM.
// Negotiation works on plain structures, and these functions convert to and from those.

enum class CapsStyle { Plain, DmaBuf, DmaDrm };

struct StyledStructure {
    CapsStyle style = CapsStyle::Plain;
    // With ordinary formats in the place of DMA_DRM.
    Owned<GstStructure> structure;
    // The caps features, other than the one that names the kind of memory.
    std::vector<std::string> features;
    // The values of drm-format that the caps allowed, with their modifiers. Empty if they allowed any.
    std::vector<std::string> drm_formats;
};

// Leaves out other kinds of memory, and drm-formats that cannot be read.
std::vector<StyledStructure> to_plain(const GstCaps *caps);
// Adds nothing if the style has none of the structure's formats. DMA_DRM caps get each format in plain rows and then in
// each kind of tiles that can be read, unless `drm_formats` names some and not that one.
void append_styled(Owned<GstCaps> &caps, const GstStructure *plain, const std::vector<std::string> &features,
                   CapsStyle style, const std::vector<std::string> &drm_formats = {});
void append_in_every_style(Owned<GstCaps> &caps, const std::vector<StyledStructure> &structures);

// Keeps only the candidates of the preferred style, or if there are none, those of the first candidate's style. Call it
// before choosing a format, since a format may be on offer in one style and not in another.
void keep_one_style(std::vector<StyledStructure> &candidates, CapsStyle preferred);

// Whether the structure has DMA_DRM formats, and none of them in plain rows.
bool has_only_tiles(const StyledStructure &styled);

// Whether they also agree in their DRM modifier. Both caps must be fixed.
bool same_caps_style(const GstCaps *a, const GstCaps *b);

constexpr const char *va_memory_feature = "memory:VAMemory";

// Whether the features name this one. Those that allow any feature do not.
bool names_feature(const GstCapsFeatures *features, const char *feature);
// Whether any structure of the caps does. The caps may be null.
bool names_feature(const GstCaps *caps, const char *feature);

// A copy of the caps with only the structures for which `keeps` returns true.
using StructureTest = std::function<bool(const GstStructure *, const GstCapsFeatures *)>;
Owned<GstCaps> structures_where(const GstCaps *caps, StructureTest keeps);

// The strings that a field allows, in order.
std::vector<std::string> strings_in(const GstStructure *structure, const char *field);
void set_strings(GstStructure *structure, const char *field, const std::vector<std::string> &strings);

enum class Formats { Writable, Readable, ReadableAndBayer };
Owned<GstCaps> template_caps(Formats formats);

} // namespace gstcl
