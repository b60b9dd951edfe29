// SPDX-License-Identifier: LGPL-2.1-or-later
#include "ports/input_port.hpp"

#include "caps/caps_styles.hpp"
#include "caps/overlay_caps.hpp"
#include "memory/input_layout.hpp"
#include "metas/metas.hpp"
#include "ports/bus.hpp"
#include "support/log.hpp"

#include <gst/allocators/allocators.h>

#include <bit>

namespace gstcl {
namespace {

// Two seconds of a typical camera.
constexpr unsigned most_drops_in_a_row = 60;
// After this many warnings, one comes only each time that the number of dropped frames has doubled.
constexpr unsigned most_eager_warnings = 32;

template <typename Body>
auto blaming_the_frame(Body body)
{
    try {
        return body();
    } catch (const Error &error) {
        if (error.kind() == Error::Kind::Buffer || error.kind() == Error::Kind::Caps)
            throw BadFrame(error);
        throw;
    }
}

Rect cropped_by_meta(GstBuffer *buffer, Size frame)
{
    const GstVideoCropMeta *meta = gst_buffer_get_video_crop_meta(buffer);
    if (!meta)
        return whole(frame);
    const Rect rect = clamp_rect(meta->x, meta->y, meta->width, meta->height, whole(frame));
    if (rect.empty())
        throw BadFrame(Error(Error::Kind::Buffer, "The buffer's crop meta, ", meta->width, "x", meta->height, " at (",
                             meta->x, ", ", meta->y, "), is empty in a ", to_string(frame),
                             " frame. Correct it where the buffer is made."));
    return rect;
}

} // namespace

void InputPort::stop()
{
    Port::stop();
    drops_ = {};
    proven_stride_ = 0;
}

FrameLayout InputPort::layout_of(GstBuffer *buffer, const FrameFormat &format, int stride)
{
    const InputLayout found = blaming_the_frame([&] { return input_layout_of(buffer, format, stride); });
    if (found.doubtful)
        session().warn_once(Error::Kind::Buffer,
                            concat("A buffer of ", found.layout.bytes, " bytes on the pad ", GST_PAD_NAME(pad()),
                                   " has no GstVideoMeta, and a ", format.picture.format.name, " ",
                                   to_string(format.layout.size), " frame takes only ", format.layout.bytes,
                                   ". Its rows are read as ", format.layout.planes[0].stride,
                                   " bytes apart. Set input-stride to the true distance."),
                            "input-stride");
    return found.layout;
}

Frame InputPort::frame_of(GstBuffer *buffer, const FrameFormat &format, int stride)
{
    const FrameLayout layout = layout_of(buffer, format, stride);
    try {
        Frame frame = blaming_the_frame([&] { return Frame(buffer, format, layout); });
        proven_stride_ = stride;
        return frame;
    } catch (const BadFrame &) {
        // If the buffer would be large enough without padding, and no buffer has fitted this value of input-stride yet,
        // then the property is more likely at fault than the buffer.
        if (stride != 0 && stride != proven_stride_ && !layout_meta_of(buffer, format) &&
            layout.bytes >= format.layout.bytes)
            throw Error(Error::Kind::Settings, "input-stride=", stride, " does not fit ", format.layout.size.height,
                        " rows into a buffer of ", layout.bytes,
                        " bytes. Give the first plane's bytes from row to row.");
        throw;
    }
}

FrameView InputPort::view_of(const Frame &frame, std::span<const Detection> slots)
{
    FrameView view = plain_view(frame.format);
    view.frame = frame.layout.size;
    view.cropped = cropped_by_meta(frame.buffer, view.frame);
    if (frame.format.video && frame.format.video->interlace_mode == GST_VIDEO_INTERLACE_MODE_MIXED)
        view.interlaced = GST_BUFFER_FLAG_IS_SET(frame.buffer, GST_VIDEO_BUFFER_FLAG_INTERLACED);
    for (const Detection &detection : slots) {
        if (detection.alignment)
            view.alignments.emplace(view.regions.size(), *detection.alignment);
        view.regions.push_back(intersect(detection.box, whole(view.frame)));
    }
    return view;
}

Planes InputPort::bind(Submission &submission, const Frame &frame, KnownTiles known)
{
    return blaming_the_frame([&] { return Port::bind(submission, frame, known); });
}

void InputPort::count_good_frame()
{
    drops_.in_a_row = 0;
    drops_.saw_good_frame = true;
}

void InputPort::drop(const BadFrame &fault)
{
    session().count([](Stats &stats) { stats.dropped_frames++; });
    drops_.total++;
    const bool new_cause = std::exchange(drops_.last_cause, fault.what()) != fault.what();
    if (++drops_.in_a_row >= most_drops_in_a_row)
        throw Error(Error::Kind::Buffer, drops_.in_a_row, " frames in a row were bad on the pad ", GST_PAD_NAME(pad()),
                    ". ", fault.what());
    const bool has_doubled = drops_.total > most_eager_warnings && std::has_single_bit(drops_.total);
    if (!has_doubled && !(new_cause && drops_.warnings < most_eager_warnings)) {
        GST_DEBUG_OBJECT(pad(), "dropped a frame: %s", fault.what());
        return;
    }
    drops_.warnings++;
    post_warning(
        session().owner(), Error::Kind::Buffer,
        concat("Dropped a bad frame on the pad ", GST_PAD_NAME(pad()), ", ", drops_.total, " so far. ", fault.what()));
}

void InputPort::check_not_all_dropped() const
{
    if (drops_.total > 0 && !drops_.saw_good_frame)
        throw Error(Error::Kind::Buffer, "The stream on the pad ", GST_PAD_NAME(pad()), " had no good frame. ",
                    drops_.last_cause);
}

void InputPort::propose_allocation(GstQuery *query, const Proposal &proposal)
{
    const auto [downstream, takes_crop_metas, buffers_in_use] = proposal;
    gst_query_add_allocation_meta(query, GST_VIDEO_META_API_TYPE, nullptr);
    if (takes_crop_metas && !overlay_would_miss_crop(pad()))
        gst_query_add_allocation_meta(query, GST_VIDEO_CROP_META_API_TYPE, nullptr);
    for (guint i = 0; downstream && i < gst_query_get_n_allocation_metas(downstream); i++) {
        const GstStructure *params = nullptr;
        if (const GType api = gst_query_parse_nth_allocation_meta(downstream, i, &params); can_carry(api))
            gst_query_add_allocation_meta(query, api, params);
    }
    const auto wait = session().watch(opencl_driver);
    allocation().propose_input_pool(query, buffers_in_use);
}

bool describes_a_frame(const GstCaps *caps)
{
    if (!gst_caps_is_fixed(caps))
        return false;
    const GstStructure *structure = gst_caps_get_structure(caps, 0);
    return g_str_has_prefix(gst_structure_get_name(structure), "video/x-") &&
           gst_structure_has_field(structure, "width") && gst_structure_has_field(structure, "format");
}

bool is_empty_gap(GstBuffer *buffer)
{
    return GST_BUFFER_FLAG_IS_SET(buffer, GST_BUFFER_FLAG_GAP) && gst_buffer_get_size(buffer) == 0;
}

// A VA element prefers memory:DMABuf caps, and sends its tiled surfaces under them. With plain caps it gives linear
// frames, which its driver copies faster than the CPU can. Such an element is known by the VA memory among its caps.
Owned<GstCaps> without_costly_tiles(GstCaps *answer, GstPad *sink_pad, const GstCaps *filter, const Session &session,
                                    ImportMode mode)
{
    const Owned<GstPad> peer(gst_pad_get_peer(sink_pad));
    const Owned<GstCaps> peers_template(peer ? gst_pad_get_pad_template_caps(peer.get()) : nullptr);
    const bool is_va =
        names_feature(filter, va_memory_feature) || names_feature(peers_template.get(), va_memory_feature);
    const std::shared_ptr<Device> device = is_va ? session.device_if_open() : nullptr;
    if (!device || may_import_dmabufs(mode, *device))
        return Owned<GstCaps>(gst_caps_ref(answer));
    Owned<GstCaps> kept = structures_where(answer, [](const GstStructure *, const GstCapsFeatures *features) {
        return !names_feature(features, GST_CAPS_FEATURE_MEMORY_DMABUF);
    });
    // If those caps are all that the user allows, they stay, and the frames are copied.
    return gst_caps_is_empty(kept.get()) ? Owned<GstCaps>(gst_caps_ref(answer)) : std::move(kept);
}

} // namespace gstcl
