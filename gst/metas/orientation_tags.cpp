// SPDX-License-Identifier: LGPL-2.1-or-later
#include "metas/orientation_tags.hpp"

namespace gstcl {
namespace {

GstEvent *copy_of(GstEvent *tag_event, bool upright)
{
    GstTagList *tags = nullptr;
    gst_event_parse_tag(tag_event, &tags);
    tags = gst_tag_list_copy(tags);
    if (upright)
        gst_tag_list_add(tags, GST_TAG_MERGE_REPLACE, GST_TAG_IMAGE_ORIENTATION, "rotate-0", nullptr);
    GstEvent *copy = gst_event_new_tag(tags);
    gst_event_set_seqnum(copy, gst_event_get_seqnum(tag_event));
    return copy;
}

} // namespace

void OrientationTags::start_stream(GstEvent *stream_start)
{
    const gchar *id = nullptr;
    gst_event_parse_stream_start(stream_start, &id);
    if (id && id == stream_id_)
        return;
    *this = {};
    stream_id_ = id ? id : "";
}

void OrientationTags::take(Owned<GstEvent> &tag_event, bool upright)
{
    GstTagList *tags = nullptr;
    gst_event_parse_tag(tag_event.get(), &tags);
    Scope &scope = gst_tag_list_get_scope(tags) == GST_TAG_SCOPE_GLOBAL ? global_ : stream_;
    scope = {.sent_upright = upright};
    if (!gst_video_orientation_from_tag(tags, &scope.orientation))
        return;
    scope.event.reset(gst_event_ref(tag_event.get()));
    if (upright)
        tag_event.reset(copy_of(tag_event.get(), true));
}

void OrientationTags::correct(GstPad *source_pad, bool upright)
{
    // A flush refuses the event, and the next frame then sends it again.
    for (Scope *scope : {&global_, &stream_})
        if (scope->event && scope->sent_upright != upright &&
            gst_pad_push_event(source_pad, copy_of(scope->event.get(), upright)))
            scope->sent_upright = upright;
}

GstVideoOrientationMethod OrientationTags::orientation() const
{
    return stream_.event ? stream_.orientation : global_.orientation;
}

} // namespace gstcl
