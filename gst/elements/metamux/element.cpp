// SPDX-License-Identifier: LGPL-2.1-or-later
/**
 * SECTION:element-clmetamux
 * @short_description: Puts a model's results onto the frames that they were found in
 *
 * Moves the detections of the buffers on `results` back to the pixels of the frames on `video`. It touches no pixel.
 *
 * |[
 * gst-launch-1.0 v4l2src ! tee name=t  t. ! queue ! m.video \
 *     t. ! queue ! clconvertscale ! onnxinference model-file=faces.onnx ! yolov8tensordec ! m.results \
 *     clmetamux name=m ! clconvertscale mask-regions=* mask-style=blur ! autovideosink
 * ]|
 */
// GstAggregator wants a buffer on every pad before it makes one, unless the pipeline is live. But in `latest` a frame
// must never wait for the model. So results go into a queue of our own, and the base class is told that their pad has
// ended. It then runs the frames as a stream of their own, and the results are a side input, as subtitles are.
#include "elements/metamux/mux.hpp"
#include "ports/bus.hpp"
#include "settings/properties.hpp"
#include "support/log.hpp"

#include <gst/video/video.h>

using namespace gstcl;

struct GstClMetaMux {
    GstAggregator parent;
    GstAggregatorPad *video;
    GstAggregatorPad *results;
    MetaMux *mux;
    // The sequence numbers of the last flush of the results, and of the seek that is on its way upstream, if any.
    // Access them atomically.
    guint32 results_flush;
    guint32 seek;
};

typedef GstAggregatorClass GstClMetaMuxClass;

G_DEFINE_TYPE(GstClMetaMux, gst_cl_meta_mux, GST_TYPE_AGGREGATOR)
GST_ELEMENT_REGISTER_DEFINE(clmetamux, "clmetamux", GST_RANK_NONE, gst_cl_meta_mux_get_type())

namespace {
namespace metamux {

enum PropertyId { ModeId = 1, MaxAgeId, StatsId };

GstClMetaMux &self_of(gpointer element)
{
    return *static_cast<GstClMetaMux *>(element);
}

GstAggregatorClass *base_class()
{
    return GST_AGGREGATOR_CLASS(gst_cl_meta_mux_parent_class);
}

void set_property(GObject *element, guint id, const GValue *value, GParamSpec *)
{
    if (id == ModeId)
        self_of(element).mux->set_mode(static_cast<MuxMode>(g_value_get_enum(value)));
    else
        self_of(element).mux->set_max_age(g_value_get_uint64(value));
}

void get_property(GObject *element, guint id, GValue *value, GParamSpec *)
{
    const MetaMux &mux = *self_of(element).mux;
    if (id == ModeId)
        g_value_set_enum(value, static_cast<int>(mux.mode()));
    else if (id == MaxAgeId)
        g_value_set_uint64(value, mux.max_age());
    else
        g_value_take_boxed(value, mux.stats().release());
}

void excuse_results_pad(GstClMetaMux &self)
{
    base_class()->sink_event(&self.parent, self.results, gst_event_new_eos());
}

gboolean start(GstAggregator *element)
{
    self_of(element).mux->start();
    excuse_results_pad(self_of(element));
    return TRUE;
}

GstStateChangeReturn change_state(GstElement *element, GstStateChange transition)
{
    // The parent waits for both threads, which may be waiting for each other.
    if (transition == GST_STATE_CHANGE_PAUSED_TO_READY) {
        self_of(element).mux->queue().interrupt(true);
        self_of(element).mux->queue().refuse_results(GST_FLOW_FLUSHING);
    }
    return GST_ELEMENT_CLASS(base_class())->change_state(element, transition);
}

GstFlowReturn take_results(GstPad *, GstObject *element, GstBuffer *buffer)
{
    const Owned<GstBuffer> owned(buffer);
    return guarded(element, GST_FLOW_ERROR, [&] { return self_of(element).mux->take_results(buffer); });
}

void take_results_event(GstClMetaMux &self, GstEvent *event)
{
    ResultQueue &queue = self.mux->queue();
    GstCaps *caps = nullptr;
    const GstSegment *segment = nullptr;
    GstClockTime timestamp = 0, duration = 0;
    switch (GST_EVENT_TYPE(event)) {
    case GST_EVENT_FLUSH_START:
        g_atomic_int_set(&self.results_flush, GST_EVENT_SEQNUM(event));
        queue.refuse_results(GST_FLOW_FLUSHING);
        break;
    case GST_EVENT_FLUSH_STOP:
        queue.clear();
        queue.set_ended(false);
        queue.ignore_results(false);
        queue.refuse_results(GST_FLOW_OK);
        break;
    case GST_EVENT_STREAM_START:
        queue.set_ended(false);
        queue.refuse_results(GST_FLOW_OK);
        break;
    case GST_EVENT_CAPS:
        gst_event_parse_caps(event, &caps);
        self.mux->set_results_caps(caps);
        break;
    case GST_EVENT_SEGMENT:
        gst_event_parse_segment(event, &segment);
        self.mux->set_results_segment(*segment);
        break;
    case GST_EVENT_GAP:
        gst_event_parse_gap(event, &timestamp, &duration);
        self.mux->take_gap(timestamp, duration);
        break;
    case GST_EVENT_EOS:
        queue.set_ended(true);
        break;
    default:
        break;
    }
}

// The base class flushes once each of its pads has been flushed. Here the frames alone decide that.
gboolean flush_video(GstClMetaMux &self, GstEvent *event)
{
    ResultQueue &queue = self.mux->queue();
    const bool starts = GST_EVENT_TYPE(event) == GST_EVENT_FLUSH_START;
    queue.interrupt(starts);
    // Running time begins anew, so results from before the flush would be taken for those of other frames.
    if (starts && GST_EVENT_SEQNUM(event) != static_cast<guint32>(g_atomic_int_get(&self.results_flush))) {
        queue.ignore_results(static_cast<guint32>(g_atomic_int_get(&self.seek)) != GST_SEQNUM_INVALID);
        queue.clear();
    }
    base_class()->sink_event(&self.parent, self.results, gst_event_ref(event));
    if (!starts)
        excuse_results_pad(self);
    return base_class()->sink_event(&self.parent, self.video, event);
}

// This runs on upstream's threads.
GstFlowReturn admit_event(GstAggregator *element, GstAggregatorPad *pad, GstEvent *event)
{
    GstClMetaMux &self = self_of(element);
    if (pad == self.results) {
        const Owned<GstEvent> owned(event);
        return succeeds(element, [&] { take_results_event(self, event); }) ? GST_FLOW_OK : GST_FLOW_ERROR;
    }
    if (GST_EVENT_TYPE(event) == GST_EVENT_FLUSH_START || GST_EVENT_TYPE(event) == GST_EVENT_FLUSH_STOP)
        return flush_video(self, event) ? GST_FLOW_OK : GST_FLOW_ERROR;
    return base_class()->sink_event_pre_queue(element, pad, event);
}

// The frames keep their caps, segments, tags and gaps, which the base class would otherwise keep to itself.
gboolean take_video_event(GstAggregator *element, GstAggregatorPad *pad, GstEvent *event)
{
    GstCaps *caps = nullptr;
    const GstSegment *segment = nullptr;
    switch (GST_EVENT_TYPE(event)) {
    case GST_EVENT_CAPS:
        gst_event_parse_caps(event, &caps);
        self_of(element).mux->set_video_caps(caps);
        gst_aggregator_set_src_caps(element, caps);
        gst_event_unref(event);
        return TRUE;
    case GST_EVENT_SEGMENT:
        gst_event_parse_segment(event, &segment);
        gst_aggregator_update_segment(element, segment);
        // The base class sends its own only with a buffer, and a gap may come first.
        if (gst_pad_has_current_caps(element->srcpad))
            gst_pad_push_event(element->srcpad, gst_event_ref(event));
        break;
    case GST_EVENT_TAG:
    case GST_EVENT_GAP:
        return gst_pad_push_event(element->srcpad, event);
    default:
        break;
    }
    return base_class()->sink_event(element, pad, event);
}

// Downstream's pool and metas are offered as they are, since the frames keep their memory.
gboolean answer_allocation(GstClMetaMux &self, GstQuery *query)
{
    // appsrc asks before it has sent caps, which leaves some elements downstream unable to negotiate.
    if (!gst_pad_has_current_caps(self.parent.srcpad))
        return FALSE;
    gst_pad_peer_query(self.parent.srcpad, query);
    if (gst_query_get_n_allocation_pools(query) == 0) {
        GstCaps *caps = nullptr;
        gst_query_parse_allocation(query, &caps, nullptr);
        GstVideoInfo info = {};
        const bool is_raw = caps && gst_structure_has_name(gst_caps_get_structure(caps, 0), "video/x-raw");
        gst_query_add_allocation_pool(query, nullptr, is_raw && gst_video_info_from_caps(&info, caps) ? info.size : 0,
                                      0, 0);
    }
    const guint held = self.mux->frames_held();
    for (guint i = 0; i < gst_query_get_n_allocation_pools(query); i++) {
        GstBufferPool *pool = nullptr;
        guint size = 0, least = 0, most = 0;
        gst_query_parse_nth_allocation_pool(query, i, &pool, &size, &least, &most);
        const Owned<GstBufferPool> owned(pool);
        gst_query_set_nth_allocation_pool(query, i, pool, size, most == 0 ? least + held : std::min(least + held, most),
                                          most);
    }
    return TRUE;
}

gboolean answer_video_query(GstAggregator *element, GstAggregatorPad *pad, GstQuery *query)
{
    if (GST_QUERY_TYPE(query) == GST_QUERY_ALLOCATION)
        return answer_allocation(self_of(element), query);
    return base_class()->sink_query(element, pad, query);
}

gboolean admit_query(GstAggregator *element, GstAggregatorPad *pad, GstQuery *query)
{
    if (pad == self_of(element).video)
        return base_class()->sink_query_pre_queue(element, pad, query);
    // No buffer of results is held, so there is nothing to allocate for, and nothing to drain.
    return GST_QUERY_TYPE(query) == GST_QUERY_ALLOCATION || GST_QUERY_TYPE(query) == GST_QUERY_DRAIN ||
           gst_pad_query_default(GST_PAD_CAST(pad), GST_OBJECT_CAST(element), query);
}

// If the results come from the same source as the frames, one seek serves both.
gboolean seek(GstClMetaMux &self, GstEvent *event)
{
    const Owned<GstEvent> owned(event);
    const guint32 number = GST_EVENT_SEQNUM(event);
    g_atomic_int_set(&self.seek, number);
    const gboolean done = gst_pad_push_event(GST_PAD_CAST(self.video), gst_event_ref(event));
    if (done && static_cast<guint32>(g_atomic_int_get(&self.results_flush)) != number)
        gst_pad_push_event(GST_PAD_CAST(self.results), gst_event_ref(event));
    g_atomic_int_set(&self.seek, GST_SEQNUM_INVALID);
    self.mux->queue().ignore_results(false);
    return done;
}

// QoS does not go to the model's branch, where each frame that it dropped would be lost.
gboolean take_source_event(GstAggregator *element, GstEvent *event)
{
    if (GST_EVENT_TYPE(event) == GST_EVENT_SEEK)
        return seek(self_of(element), event);
    if (GST_EVENT_TYPE(event) == GST_EVENT_LATENCY)
        return base_class()->src_event(element, event);
    return gst_pad_push_event(GST_PAD_CAST(self_of(element).video), event);
}

gboolean answer_source_query(GstAggregator *element, GstQuery *query)
{
    GstClMetaMux &self = self_of(element);
    const GstQueryType type = GST_QUERY_TYPE(query);
    // The latency of the model's branch counts only if frames wait for it.
    if (type == GST_QUERY_LATENCY && self.mux->mode() == MuxMode::Wait)
        return base_class()->src_query(element, query);
    // The base class would ask upstream of the results too. It still answers for the caps while nothing is linked.
    return gst_pad_peer_query(GST_PAD_CAST(self.video), query) ||
           (type == GST_QUERY_CAPS && base_class()->src_query(element, query));
}

GstFlowReturn pass_frame(GstClMetaMux &self)
{
    Owned<GstBuffer> frame(gst_aggregator_pad_pop_buffer(self.video));
    if (!frame)
        return gst_aggregator_pad_is_eos(self.video) ? GST_FLOW_EOS : GST_FLOW_OK;
    GST_OBJECT_LOCK(self.video);
    const GstSegment segment = self.video->segment;
    GST_OBJECT_UNLOCK(self.video);
    const GstClockTime timestamp = GST_BUFFER_PTS(frame.get());
    const GstClockTime duration = GST_BUFFER_DURATION(frame.get());
    gst_aggregator_selected_samples(&self.parent, timestamp, GST_BUFFER_DTS(frame.get()), duration, nullptr);
    try {
        frame = self.mux->with_results(std::move(frame), segment);
    } catch (const Interrupted &) {
        return GST_FLOW_FLUSHING;
    }
    if (frame)
        return gst_aggregator_finish_buffer(&self.parent, frame.release());
    // Sinks can then preroll, and muxers go on with their other streams.
    if (GST_CLOCK_TIME_IS_VALID(timestamp) && segment.format == GST_FORMAT_TIME)
        gst_pad_push_event(self.parent.srcpad, gst_event_new_gap(timestamp, duration));
    return GST_FLOW_OK;
}

GstFlowReturn aggregate(GstAggregator *element, gboolean)
{
    const GstFlowReturn flow = guarded(element, GST_FLOW_ERROR, [&] { return pass_frame(self_of(element)); });
    // Upstream would report this at its next frame, but there may be none.
    if (flow == GST_FLOW_NOT_NEGOTIATED)
        GST_ELEMENT_FLOW_ERROR(element, flow);
    // No more frames will take results from the queue.
    if (flow != GST_FLOW_OK && flow != GST_FLOW_FLUSHING)
        self_of(element).mux->queue().refuse_results(flow);
    return flow;
}

// Queries on the pad results do not go downstream, where only the frames go.
GstIterator *links_of_results(GstPad *, GstObject *)
{
    return gst_iterator_new_single(GST_TYPE_PAD, nullptr);
}

GstAggregatorPad *add_sink_pad(GstElement *element, const char *name)
{
    gpointer pad = g_object_new(GST_TYPE_AGGREGATOR_PAD, "name", name, "direction", GST_PAD_SINK, "template",
                                gst_element_get_pad_template(element, name), nullptr);
    gst_element_add_pad(element, GST_PAD_CAST(pad));
    return GST_AGGREGATOR_PAD_CAST(pad);
}

void install_properties(GObjectClass *klass)
{
    const auto modes = enum_type<MuxMode>(
        "GstClMetaMuxMode", {{MuxMode::Wait, "wait", "A frame waits for its own results, and is dropped if none come"},
                             {MuxMode::Latest, "latest", "A frame takes the newest results at once"}});
    g_object_class_install_property(
        klass, ModeId, g_param_spec_enum("mode", "Mode", "Which results a frame gets", modes.type, 0, set_any_time));
    g_object_class_install_property(
        klass, MaxAgeId,
        g_param_spec_uint64("max-age", "Maximum age",
                            "In nanoseconds. In latest, older results are not used. In wait, a live stream's frames "
                            "are dropped once no results have come for this long",
                            0, G_MAXUINT64, MetaMux::default_max_age, set_any_time));
    g_object_class_install_property(
        klass, StatsId,
        g_param_spec_boxed("stats", "Statistics", "frames, dropped-frames and frames-without-results",
                           GST_TYPE_STRUCTURE, static_cast<GParamFlags>(G_PARAM_READABLE | G_PARAM_STATIC_STRINGS)));
}

void add_pad_templates(GstElementClass *klass)
{
    const Owned<GstCaps> frames(gst_caps_from_string("video/x-raw(ANY); video/x-bayer(ANY)"));
    const auto add = [klass](const char *name, GstPadDirection direction, GstCaps *caps) {
        gst_element_class_add_pad_template(
            klass, gst_pad_template_new_with_gtype(name, direction, GST_PAD_ALWAYS, caps, GST_TYPE_AGGREGATOR_PAD));
    };
    add("src", GST_PAD_SRC, frames.get());
    add("video", GST_PAD_SINK, frames.get());
    add("results", GST_PAD_SINK, GST_CAPS_ANY);
}

} // namespace metamux
} // namespace

static void gst_cl_meta_mux_init(GstClMetaMux *self)
{
    self->mux = new MetaMux(&self->parent);
    self->video = metamux::add_sink_pad(GST_ELEMENT_CAST(self), "video");
    self->results = metamux::add_sink_pad(GST_ELEMENT_CAST(self), "results");
    GST_PAD_SET_PROXY_CAPS(self->video);
    gst_pad_set_chain_function(GST_PAD_CAST(self->results), metamux::take_results);
    gst_pad_set_iterate_internal_links_function(GST_PAD_CAST(self->results), metamux::links_of_results);
}

static void gst_cl_meta_mux_class_init(GstClMetaMuxClass *klass)
{
    GObjectClass *object_class = G_OBJECT_CLASS(klass);
    object_class->set_property = metamux::set_property;
    object_class->get_property = metamux::get_property;
    object_class->finalize = [](GObject *element) {
        delete metamux::self_of(element).mux;
        G_OBJECT_CLASS(metamux::base_class())->finalize(element);
    };
    metamux::install_properties(object_class);

    GstElementClass *element_class = GST_ELEMENT_CLASS(klass);
    element_class->change_state = metamux::change_state;
    gst_element_class_set_static_metadata(element_class, "Detection muxer", "Muxer/Metadata/Video",
                                          "Puts a model's results onto the frames that they were found in",
                                          "The gst-opencl authors");
    metamux::add_pad_templates(element_class);

    klass->start = metamux::start;
    klass->sink_event_pre_queue = metamux::admit_event;
    klass->sink_event = metamux::take_video_event;
    klass->sink_query_pre_queue = metamux::admit_query;
    klass->sink_query = metamux::answer_video_query;
    klass->src_event = metamux::take_source_event;
    klass->src_query = metamux::answer_source_query;
    klass->aggregate = metamux::aggregate;
    // The frames' own caps go downstream, and upstream allocates.
    klass->negotiate = [](GstAggregator *) -> gboolean { return TRUE; };
}
