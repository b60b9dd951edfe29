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

bool allows_only_hdr(const GstStructure *structure)
{
    const std::vector<std::string> tags = strings_in(structure, "colorimetry");
    return !tags.empty() && std::ranges::all_of(tags, is_hdr_tag);
}

} // namespace

bool is_hdr(const GstStructure *structure)
{
    const char *tag = gst_structure_get_string(structure, "colorimetry");
    return tag && is_hdr_tag(tag);
}

bool prefers_sdr(ToneMapping mode, const GstVideoFormatInfo &from, const GstVideoFormatInfo &to)
{
    // Whatever takes 8 bits is almost always an SDR screen, encoder or model, and shows HDR's codes washed out. A
    // stream that already has HDR in 8 bits keeps it as long as it is only repacked or resized.
    const bool is_only_repacked =
        from.bits <= 8 && GST_VIDEO_FORMAT_INFO_IS_YUV(&from) == GST_VIDEO_FORMAT_INFO_IS_YUV(&to);
    return mode == ToneMapping::Sdr || (mode == ToneMapping::Auto && to.bits <= 8 && !is_only_repacked);
}

void drop_hdr_candidates(std::vector<StyledStructure> &candidates)
{
    const auto is_hdr_candidate = [](const StyledStructure &one) { return allows_only_hdr(one.structure.get()); };
    if (!std::ranges::all_of(candidates, is_hdr_candidate))
        std::erase_if(candidates, is_hdr_candidate);
}

bool keep_sdr_tags(GstStructure *structure)
{
    if (allows_only_hdr(structure))
        return false;
    if (auto tags = strings_in(structure, "colorimetry"); std::erase_if(tags, is_hdr_tag) > 0)
        set_strings(structure, "colorimetry", tags);
    return true;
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
