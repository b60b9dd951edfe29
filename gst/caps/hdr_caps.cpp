// SPDX-License-Identifier: LGPL-2.1-or-later
#include "caps/hdr_caps.hpp"

#include "image/tone_map.hpp"
#include "memory/frame_format.hpp"

#include <algorithm>

namespace gstcl {
namespace {

bool is_hdr_tag(const std::string &tag)
{
    return is_hdr(parse_colorimetry(tag.c_str()).value_or(GstVideoColorimetry{}).transfer);
}

bool allows_only_hdr(const StyledStructure &candidate)
{
    const std::vector<std::string> tags = strings_in(candidate.structure.get(), "colorimetry");
    return !tags.empty() && std::ranges::all_of(tags, is_hdr_tag);
}

} // namespace

bool is_hdr(const GstStructure *structure)
{
    const char *tag = gst_structure_get_string(structure, "colorimetry");
    return tag && is_hdr_tag(tag);
}

void prefer_sdr(std::vector<StyledStructure> &candidates)
{
    if (std::ranges::all_of(candidates, allows_only_hdr))
        return;
    std::erase_if(candidates, allows_only_hdr);
    for (const StyledStructure &candidate : candidates)
        if (auto tags = strings_in(candidate.structure.get(), "colorimetry"); std::erase_if(tags, is_hdr_tag) > 0)
            set_strings(candidate.structure.get(), "colorimetry", tags);
}

const char *sdr_colorimetry(const GstVideoFormatInfo &format)
{
    // Gray is full-range, as GStreamer has it by default, and otherwise BT.709.
    return GST_VIDEO_FORMAT_INFO_IS_YUV(&format)   ? GST_VIDEO_COLORIMETRY_BT709
           : GST_VIDEO_FORMAT_INFO_IS_RGB(&format) ? GST_VIDEO_COLORIMETRY_SRGB
                                                   : "1:3:5:1";
}

void remove_hdr_fields(GstStructure *structure)
{
    gst_structure_remove_fields(structure, "mastering-display-info", "content-light-level", nullptr);
}

} // namespace gstcl
