// SPDX-License-Identifier: LGPL-2.1-or-later
#include "metas/moved_detections.hpp"

#include "metas/segmentation.hpp"
#include "support/versions.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace gstcl {
namespace {

// The box that a turned one becomes. It keeps the side that points down, and is just large enough for the whole of the
// old one, which an uneven scale makes a parallelogram.
RegionAlignment around_turned_box(const RegionAlignment &turned, const Affine &move)
{
    const auto m = move.after(axes_of(turned)).m;
    const double radians = std::atan2(-m[1], m[4]);
    const double width = turned.box.width * std::abs(m[0] * std::cos(radians) + m[3] * std::sin(radians));
    const double height = turned.box.height * std::hypot(m[1], m[4]) +
                          turned.box.width * std::abs(m[3] * std::cos(radians) - m[0] * std::sin(radians));
    return {rounded({m[2] - width / 2, m[5] - height / 2, width, height}), radians * 180 / G_PI};
}

class DetectionMover {
public:
    DetectionMover(GstBuffer *from, GstBuffer *to, const Movement &movement, Repeats repeats)
        : from_(from), to_(to), movement_(movement)
    {
        if (repeats == Repeats::Keep)
            return;
        earlier_ = detections_on(to);
        if (const std::vector<GstMeta *> metas = analytics_metas_on(to); !metas.empty())
            earlier_entries_ = entries_of(metas.front());
    }

    void move_regions() const
    {
        gpointer state = nullptr;
        while (const auto *region = reinterpret_cast<GstVideoRegionOfInterestMeta *>(
                   gst_buffer_iterate_meta_filtered(from_, &state, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE)))
            move_region(detection_of(*region));
    }

    void move_analytics() const
    {
        for (GstMeta *meta : analytics_metas_on(from_))
            move_entries(meta);
    }

private:
    // GStreamer's own transform knows neither borders, crops nor orientations.
    void move_region(const Detection &detection) const
    {
        const Rect moved = movement_.apply(detection.box);
        if (moved.empty() ||
            std::ranges::any_of(earlier_, [&](const Detection &old) { return is_repeat(detection, moved, old); }))
            return;
        std::optional<RegionAlignment> alignment;
        if (detection.alignment && !detection.alignment->fault)
            if (const std::optional<Affine> move = movement_.affine_for(detection.box, moved))
                alignment = moved_alignment(*detection.alignment, *move, moved);
        GstVideoRegionOfInterestMeta &added = copy_region(*detection.region, to_, alignment ? alignment->box : moved);
        if (alignment)
            set_alignment(added, *alignment);
    }

    // A box that has been to the model's size and back is off by up to one of the model's pixels.
    bool is_repeat(const Detection &detection, const Rect &moved, const Detection &old) const
    {
        const auto near = [](int edge, int old_edge, double by) { return std::abs(edge - old_edge) <= by; };
        const double pixel =
            1 + 1.0 * std::max(moved.width, moved.height) / std::max(detection.box.width, detection.box.height);
        return !detection.region == !old.region && detection.label == old.label &&
               detection.confidence == old.confidence && (!old.region || detection.id == old.id) &&
               std::ranges::equal(moved.corners(), intersect(old.box, whole(movement_.target())).corners(),
                                  [&](int edge, int old_edge) { return near(edge, old_edge, pixel); });
    }

    void move_entries(GstMeta *meta) const
    {
        const AnalyticsLibrary &library = analytics();
        const std::vector<AnalyticsEntry> entries = entries_of(meta);
        // An empty meta is carried too, since it says that the model found nothing.
        GstMeta *target = gst_buffer_get_meta(to_, analytics_meta_api());
        AnalyticsCapacity capacity = {entries.size() + 1, 128 * (entries.size() + 1)};
        if (!target)
            target = library.add_meta(to_, &capacity);

        const auto has_place = [&](const AnalyticsEntry &entry) {
            const AnalyticsKind *kind = library.kind_of(&entry);
            return kind == library.object_kind || kind == library.segmentation_kind;
        };
        const auto describes_only_what_is_gone = [&](const AnalyticsEntry &entry) {
            bool describes_something = false;
            for (const AnalyticsEntry &other : entries) {
                if (library.kind_of(&other) != library.object_kind ||
                    (library.relation(meta, other.id, entry.id) | library.relation(meta, entry.id, other.id)) == 0)
                    continue;
                if (!movement_.apply(detection_of(other).box).empty())
                    return false;
                describes_something = true;
            }
            return describes_something;
        };
        // The entries keep their order, so they also keep their ids unless some are left out.
        std::vector<std::pair<guint, guint>> ids;
        for (const AnalyticsEntry &entry : entries)
            if (has_place(entry) || !describes_only_what_is_gone(entry))
                if (const std::optional<guint> id = move_entry(entry, target))
                    ids.emplace_back(entry.id, *id);
        for (const auto &[first, new_first] : ids)
            for (const auto &[second, new_second] : ids)
                if (const int types = library.relation(meta, first, second))
                    library.relate(target, types, new_first, new_second);
    }

    std::optional<guint> move_entry(const AnalyticsEntry &entry, GstMeta *target) const
    {
        const AnalyticsKind *kind = analytics().kind_of(&entry);
        if (kind == analytics().object_kind)
            return move_object(detection_of(entry), target);
        if (kind == analytics().segmentation_kind)
            return move_segmentation(entry, target, movement_);
        // Classes and tracks have no transform. A kind that we do not know, and that has one, may hold coordinates.
        if (!kind->transform || kind == analytics().tensor_kind || movement_.origin() == Size{}) {
            GstMetaTransformCopy all = {FALSE, 0, static_cast<gsize>(-1)};
            return copy_entry(entry, target, _gst_meta_transform_copy, &all);
        }
        return move_unknown_entry(entry, target);
    }

    std::optional<guint> move_object(const Detection &object, GstMeta *target) const
    {
        const Rect moved = movement_.apply(object.box);
        if (moved.empty())
            return std::nullopt;
        for (const AnalyticsEntry &old : earlier_entries_)
            if (analytics().kind_of(&old) == analytics().object_kind && is_repeat(object, moved, detection_of(old)))
                return old.id;
        const auto confidence = static_cast<gfloat>(object.confidence);
        AnalyticsEntry added;
        const std::optional<Affine> move = object.alignment ? movement_.affine_for(object.box, moved) : std::nullopt;
        if (object.alignment && move) {
            const RegionAlignment turned = around_turned_box(*object.alignment, *move);
            analytics().add_turned_object(target, object.label, turned.box.x, turned.box.y, turned.box.width,
                                          turned.box.height, static_cast<gfloat>(turned.angle * G_PI / 180), confidence,
                                          &added);
        } else {
            analytics().add_object(target, object.label, moved.x, moved.y, moved.width, moved.height, confidence,
                                   &added);
        }
        return added.id;
    }

    // Such an entry moves itself, as far as this GStreamer can tell it how.
    std::optional<guint> move_unknown_entry(const AnalyticsEntry &entry, GstMeta *target) const
    {
        const std::optional<Affine> affine = movement_.affine();
        if (!affine || matrix_transform_type() == 0)
            return std::nullopt;
        GstVideoInfo origin, destination;
        gst_video_info_set_format(&origin, GST_VIDEO_FORMAT_GRAY8, movement_.origin().width, movement_.origin().height);
        gst_video_info_set_format(&destination, GST_VIDEO_FORMAT_GRAY8, movement_.target().width,
                                  movement_.target().height);
        MatrixTransform matrix =
            matrix_transform(origin, whole(movement_.origin()), destination, whole(movement_.target()), *affine);
        return copy_entry(entry, target, matrix_transform_type(), &matrix);
    }

    // As the library itself copies an entry: its bytes, and then its kind's transform, which takes references.
    guint copy_entry(const AnalyticsEntry &entry, GstMeta *target, GQuark transform, gpointer parameters) const
    {
        const AnalyticsLibrary &library = analytics();
        const AnalyticsKind *kind = library.kind_of(&entry);
        const gsize size = library.size_of(&entry);
        const void *bytes = library.data_of(entry.meta, entry.id);
        for (const AnalyticsEntry &old : earlier_entries_)
            if (library.kind_of(&old) == kind && library.size_of(&old) == size &&
                std::memcmp(library.data_of(old.meta, old.id), bytes, size) == 0)
                return old.id;
        AnalyticsEntry added;
        std::memcpy(library.add_entry(target, kind, size, &added), bytes, size);
        if (kind->transform)
            kind->transform(to_, &added, from_, transform, parameters);
        return added.id;
    }

    GstBuffer *from_;
    GstBuffer *to_;
    const Movement &movement_;
    // What the target had before, if repeats are skipped.
    std::vector<Detection> earlier_;
    std::vector<AnalyticsEntry> earlier_entries_;
};

} // namespace

void move_detections(GstBuffer *from, GstBuffer *to, const Movement &movement, Repeats repeats)
{
    const DetectionMover mover(from, to, movement, repeats);
    mover.move_regions();
    mover.move_analytics();
}

void copy_detections(GstBuffer *from, GstBuffer *to, std::span<const Detection> slots)
{
    add_regions_of_slots(from, to, slots);
    const Movement none;
    DetectionMover(from, to, none, Repeats::Keep).move_analytics();
}

bool holds_detections(GType api)
{
    return api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE || api == analytics_meta_api();
}

} // namespace gstcl
