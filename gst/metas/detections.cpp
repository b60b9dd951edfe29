// SPDX-License-Identifier: LGPL-2.1-or-later
#include "metas/detections.hpp"

#include "support/owned.hpp"
#include "support/values.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

namespace gstcl {
namespace {

// Far beyond any frame, and yet no sum of a few of them overflows.
constexpr int farthest = 1 << 24;

Rect tamed(int x, int y, gint64 width, gint64 height)
{
    const auto side = [](gint64 length) { return static_cast<int>(std::clamp<gint64>(length, 0, 2 * farthest)); };
    return {std::clamp(x, -farthest, farthest), std::clamp(y, -farthest, farthest), side(width), side(height)};
}

std::vector<const GstVideoRegionOfInterestMeta *> regions_on(GstBuffer *buffer)
{
    std::vector<const GstVideoRegionOfInterestMeta *> regions;
    gpointer state = nullptr;
    while (GstMeta *meta = gst_buffer_iterate_meta_filtered(buffer, &state, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE))
        regions.push_back(reinterpret_cast<GstVideoRegionOfInterestMeta *>(meta));
    return regions;
}

// Decoders take their labels from a text file line by line, so a label may keep the byte order mark or the carriage
// return that an editor saved.
std::string plain_label(const char *label)
{
    constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
    const Owned<gchar> lower(g_ascii_strdown(
        label + (std::string_view(label).starts_with(byte_order_mark) ? byte_order_mark.size() : 0), -1));
    return g_strstrip(lower.get());
}

// The box before it is turned.
const Rect &own_box(const Detection &detection)
{
    return detection.alignment ? detection.alignment->box : detection.box;
}

auto identity_of(const Detection &detection)
{
    return std::tuple(detection.label, own_box(detection).corners());
}

void add_as_region(const Detection &object, GstBuffer *buffer)
{
    const Rect box = intersect(own_box(object), whole({farthest, farthest}));
    GstVideoRegionOfInterestMeta *region =
        gst_buffer_add_video_region_of_interest_meta_id(buffer, object.label, box.x, box.y, box.width, box.height);
    region->id = object.id;
    gst_video_region_of_interest_meta_add_param(
        region, gst_structure_new("detection", "confidence", G_TYPE_DOUBLE, object.confidence, nullptr));
    if (object.alignment)
        set_alignment(*region, *object.alignment);
}

} // namespace

Area Detection::bounds() const
{
    if (!alignment || alignment->fault || alignment->to_source)
        return area_of(box);
    const Rect &own = region ? box : alignment->box;
    const double cosine = std::abs(std::cos(alignment->angle * G_PI / 180));
    const double sine = std::abs(std::sin(alignment->angle * G_PI / 180));
    const double width = own.width * cosine + own.height * sine;
    const double height = own.width * sine + own.height * cosine;
    return {own.x + (own.width - width) / 2, own.y + (own.height - height) / 2, width, height};
}

Detection detection_of(const GstVideoRegionOfInterestMeta &region)
{
    // A detector whose box begins before the frame stores a negative number in these unsigned fields.
    Detection detection = {.box = tamed(static_cast<int>(region.x), static_cast<int>(region.y), region.w, region.h),
                           .label = region.roi_type,
                           .alignment = alignment_of(region),
                           .id = region.id,
                           .region = &region};
    // The first parameters are the detector's. Later ones may be those of a classifier.
    for (const GList *item = g_list_last(region.params); item; item = item->prev) {
        const auto *parameters = static_cast<const GstStructure *>(item->data);
        for (const char *field : {"score", "confidence"})
            if (const GValue *value = gst_structure_get_value(parameters, field);
                value && !std::isnan(number_in(value)))
                detection.confidence = number_in(value);
        if (const char *label = gst_structure_get_string(parameters, "label"))
            detection.parameter_label = g_quark_from_string(label);
    }
    return detection;
}

Detection detection_of(const AnalyticsEntry &object)
{
    const AnalyticsLibrary &library = analytics();
    int x = 0, y = 0, width = 0, height = 0;
    gfloat confidence = 0, radians = 0;
    library.object_box(&object, &x, &y, &width, &height, &confidence);
    Detection detection = {.box = tamed(x, y, width, height),
                           .label = library.object_label(&object),
                           .confidence = std::isnan(confidence) ? 1 : confidence,
                           .id = static_cast<int>(object.id)};
    if (library.turned_object_box && library.turned_object_box(&object, &x, &y, &width, &height, &radians, nullptr) &&
        std::isnormal(radians))
        detection.alignment = {.box = tamed(x, y, width, height), .angle = radians * 180 / G_PI};
    return detection;
}

std::vector<Detection> detections_on(GstBuffer *buffer)
{
    std::vector<Detection> detections;
    std::set<decltype(identity_of({}))> regions;
    for (const GstVideoRegionOfInterestMeta *region : regions_on(buffer))
        regions.insert(identity_of(detections.emplace_back(detection_of(*region))));
    for (GstMeta *meta : analytics_metas_on(buffer))
        for (const AnalyticsEntry &entry : entries_of(meta, analytics().object_kind))
            if (const Detection object = detection_of(entry); !regions.contains(identity_of(object)))
                detections.push_back(object);
    return detections;
}

Labels::Labels(const std::string &list)
{
    g_auto(GStrv) parts = g_strsplit(list.c_str(), ",", -1);
    for (gchar **part = parts; *part; part++)
        if (std::string name = plain_label(*part); !name.empty())
            names_.push_back(std::move(name));
}

bool Labels::has(const Detection &detection) const
{
    const auto lists = [this](const std::string &name) { return std::ranges::find(names_, name) != names_.end(); };
    const auto lists_label = [&](GQuark label) { return label != 0 && lists(plain_label(g_quark_to_string(label))); };
    return lists("*") || lists_label(detection.label) || lists_label(detection.parameter_label);
}

std::vector<Detection> DetectionFilter::choose(GstBuffer *buffer, size_t slots) const
{
    std::vector<Detection> chosen = detections_on(buffer);
    std::erase_if(chosen, [this](const Detection &detection) {
        // Analytics metas keep a confidence in single precision, in which 0.7 is a little less than 0.7.
        const bool is_doubtful =
            min_confidence > 0 && static_cast<float>(detection.confidence) < static_cast<float>(min_confidence);
        return is_doubtful || !(labels.empty() || labels.has(detection));
    });
    if (chosen.size() > slots)
        std::ranges::stable_sort(chosen, std::greater(), &Detection::confidence);
    return chosen;
}

void add_regions_of_slots(GstBuffer *input, GstBuffer *batch, std::span<const Detection> slots)
{
    const auto copy = [batch](const GstVideoRegionOfInterestMeta &region) {
        copy_region(region, batch,
                    {static_cast<int>(region.x), static_cast<int>(region.y), static_cast<int>(region.w),
                     static_cast<int>(region.h)});
    };
    for (const Detection &detection : slots) {
        if (detection.region)
            copy(*detection.region);
        else
            add_as_region(detection, batch);
    }
    for (const GstVideoRegionOfInterestMeta *region : regions_on(input))
        if (std::ranges::find(slots, region, &Detection::region) == slots.end())
            copy(*region);
}

GstVideoRegionOfInterestMeta &copy_region(const GstVideoRegionOfInterestMeta &region, GstBuffer *to, const Rect &box)
{
    GstVideoRegionOfInterestMeta *added =
        gst_buffer_add_video_region_of_interest_meta_id(to, region.roi_type, box.x, box.y, box.width, box.height);
    added->id = region.id;
    added->parent_id = region.parent_id;
    for (const GList *item = region.params; item; item = item->next)
        gst_video_region_of_interest_meta_add_param(added, gst_structure_copy(static_cast<GstStructure *>(item->data)));
    return *added;
}

} // namespace gstcl
