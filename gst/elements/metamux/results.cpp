// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/metamux/results.hpp"

#include "image/frame_layout.hpp"
#include "metas/metas.hpp"
#include "metas/moved_detections.hpp"

#include <gst/video/video.h>

#include <algorithm>
#include <cmath>

namespace gstcl {
namespace {

// The pixels that a buffer's detections count. With a crop meta there may be more of them than the caps say.
Size frame_size_of(GstBuffer *buffer, Size size_in_caps)
{
    const GstVideoMeta *layout = gst_buffer_get_video_meta(buffer);
    if (!layout || !gst_buffer_get_video_crop_meta(buffer))
        return size_in_caps;
    return clamp_rect(0, 0, layout->width, layout->height, whole({max_side, max_side})).size();
}

Rect picture_of(GstBuffer *buffer, Size size_in_caps)
{
    const Rect frame = whole(frame_size_of(buffer, size_in_caps));
    const GstVideoCropMeta *crop = gst_buffer_get_video_crop_meta(buffer);
    const Rect cropped = crop ? clamp_rect(crop->x, crop->y, crop->width, crop->height, frame) : frame;
    return cropped.empty() ? frame : cropped;
}

WayBack stretch(const Rect &from, const Rect &to)
{
    const Affine scale = {{1.0 * to.width / from.width, 0, 0, 0, 1.0 * to.height / from.height, 0}};
    return WayBack(shift_by(to.x, to.y).after(scale).after(shift_by(-from.x, -from.y)));
}

// After a tee a frame is shared, and gst_buffer_make_writable() would copy any memory that is marked as not to be
// shared, as that of some drivers is.
Owned<GstBuffer> with_writable_metas(Owned<GstBuffer> frame)
{
    if (gst_buffer_is_writable(frame.get()))
        return frame;
    Owned<GstBuffer> own(gst_buffer_new());
    for (guint i = 0; i < gst_buffer_n_memory(frame.get()); i++)
        gst_buffer_append_memory(own.get(), gst_buffer_get_memory(frame.get(), i));
    gst_buffer_copy_into(own.get(), frame.get(),
                         static_cast<GstBufferCopyFlags>(GST_BUFFER_COPY_FLAGS | GST_BUFFER_COPY_TIMESTAMPS), 0, -1);
    gpointer state = nullptr;
    while (GstMeta *meta = gst_buffer_iterate_meta(frame.get(), &state))
        copy_meta(meta, frame.get(), own.get());
    // A pool throws a buffer away if it comes back while its memory is still in use.
    gst_buffer_add_parent_buffer_meta(own.get(), frame.get());
    return own;
}

} // namespace

Size size_named_by(const GstCaps *caps)
{
    Size size;
    const GstStructure *structure = gst_caps_get_size(caps) > 0 ? gst_caps_get_structure(caps, 0) : nullptr;
    const bool has_size = structure && gst_structure_get_int(structure, "width", &size.width) &&
                          gst_structure_get_int(structure, "height", &size.height);
    if (!has_size || whole(size).empty())
        return {};
    // Such a buffer holds one field, and its detections count that field's rows.
    if (g_strcmp0(gst_structure_get_string(structure, "interlace-mode"), "alternate") == 0)
        size.height -= size.height / 2;
    return size;
}

Results::Results(GstBuffer *buffer, Size size_in_caps)
    : detections_(gst_buffer_new()), mapping_(read_mapping_meta(buffer)), picture_(picture_of(buffer, size_in_caps))
{
    copy_detections(buffer, detections_.get());
    // A batch's detections are already in the pixels of the frame that it was cut from.
    if (mapping_ && mapping_->batch) {
        mapping_.reset();
        picture_ = {};
    }
}

bool Results::lead_back() const
{
    if (!mapping_)
        return true;
    const std::optional<Affine> affine = mapping_->to_source.front().affine();
    return !whole(mapping_->source).empty() && (!affine || Projective::of(*affine).inverse());
}

Owned<GstBuffer> Results::put_on(Owned<GstBuffer> frame, Size size_in_caps) const
{
    if (gpointer state = nullptr; !gst_buffer_iterate_meta(detections_.get(), &state))
        return frame;
    const Size size = frame_size_of(frame.get(), size_in_caps);
    SourceMapping of_frame = {size, {WayBack()}};
    WayBack from_results;
    if (mapping_) {
        // The frame too may have been through a converter. Both mappings then lead past it, to the camera's frame.
        of_frame = read_mapping_meta(frame.get()).value_or(of_frame);
        from_results = mapping_->to_source.front();
        if (of_frame.source != mapping_->source)
            from_results = stretch(whole(mapping_->source), whole(of_frame.source)).after(from_results);
    } else if (!picture_.empty()) {
        from_results = stretch(picture_, picture_of(frame.get(), size_in_caps));
    }
    const Movement movement(picture_.empty() ? size : picture_.size(), from_results, size, of_frame.to_source.front(),
                            of_frame.source);
    frame = with_writable_metas(std::move(frame));
    move_detections(detections_.get(), frame.get(), movement, Repeats::Skip);
    return frame;
}

} // namespace gstcl
