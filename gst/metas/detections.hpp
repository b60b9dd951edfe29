// SPDX-License-Identifier: LGPL-2.1-or-later
// What a model has found in a frame, whether it came as a region of interest or as an object of an analytics meta.
#pragma once

#include "metas/analytics_library.hpp"
#include "metas/region_alignment.hpp"

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace gstcl {

struct Detection {
    // It may reach beyond the frame.
    Rect box;
    GQuark label = 0;
    // Some detectors give all their regions one type, and name the object's class in a parameter.
    GQuark parameter_label = 0;
    // A region of interest that states none counts as certain.
    double confidence = 1;
    std::optional<RegionAlignment> alignment;
    // That of the region, or of the analytics meta's entry.
    int id = 0;
    // Null for an analytics meta's object. It lives as long as the buffer.
    const GstVideoRegionOfInterestMeta *region = nullptr;

    // The upright rectangle around all of the object, even if its box is turned.
    Area bounds() const;
};

Detection detection_of(const GstVideoRegionOfInterestMeta &region);
Detection detection_of(const AnalyticsEntry &object);
// The regions of interest, and then the analytics metas' objects. An object that is there as both is listed once.
std::vector<Detection> detections_on(GstBuffer *buffer);

// The value of a property such as mask-regions: labels with commas between them, or `*` for all. Neither the case of
// ASCII letters nor the space around a label matters.
class Labels {
public:
    Labels() = default;
    explicit Labels(const std::string &list);

    bool empty() const { return names_.empty(); }
    bool has(const Detection &detection) const;
    bool operator==(const Labels &) const = default;

private:
    std::vector<std::string> names_;
};

// Which detections fill a batch and are outlined.
struct DetectionFilter {
    // Empty for all.
    Labels labels;
    double min_confidence = 0;

    // They keep their order, unless there are more than `slots`. Then the most confident come first.
    std::vector<Detection> choose(GstBuffer *buffer, size_t slots = SIZE_MAX) const;
};

// Gives a batch of tensors a region of interest for each slot's detection, in the order of the slots, and then the
// input's other regions.
void add_regions_of_slots(GstBuffer *input, GstBuffer *batch, std::span<const Detection> slots);

// Adds a copy of the region, with another box.
GstVideoRegionOfInterestMeta &copy_region(const GstVideoRegionOfInterestMeta &region, GstBuffer *to, const Rect &box);

} // namespace gstcl
