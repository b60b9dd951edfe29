// SPDX-License-Identifier: LGPL-2.1-or-later
/**
 * SECTION:tracer-opencl
 * @short_description: Logs the OpenCL elements' stats, and where a pipeline copies its frames
 *
 * It reports at the end of each stream, and with `interval` also every so many seconds.
 *
 * |[
 * GST_TRACERS='opencl(interval=5)' GST_DEBUG=GST_TRACER:7 gst-launch-1.0 v4l2src ! clconvertscale ! kmssink
 * ]|
 */
#include "tracer/tracer.hpp"

#include "support/log.hpp"
#include "support/text.hpp"
#include "support/values.hpp"
#include "tracer/links.hpp"
#include "tracer/records.hpp"

using namespace gstcl;

struct GstClTracer {
    GstTracer parent;
    // 0 if it reports only at the end of a stream.
    GstClockTime interval;
};

typedef GstTracerClass GstClTracerClass;

G_DEFINE_TYPE(GstClTracer, gst_cl_tracer, GST_TYPE_TRACER)

namespace {

// Hooks are called from C, and a failure of the tracer is no reason to end the stream.
template <typename Body>
void logging_failures(Body body) noexcept
{
    try {
        body();
    } catch (const std::exception &failure) {
        GST_ERROR("the tracer has failed: %s", failure.what());
    }
}

// A GstTracerRecord has a fixed list of fields, but the elements' stats differ. So this logs what such a record would.
void log_records_of(GstElement *pipeline)
{
    [[maybe_unused]] GstDebugCategory *category = nullptr;
    GST_DEBUG_CATEGORY_GET(category, "GST_TRACER");
    logging_failures([&] {
        for ([[maybe_unused]] const Owned<GstStructure> &record : records_of(GST_BIN_CAST(pipeline)))
            GST_CAT_TRACE(category, "%s", take_string(gst_structure_to_string(record.get())).c_str());
    });
}

// It runs on the clock's thread, so the reports go on when the frames have stopped.
gboolean log_at_interval(GstClock *, GstClockTime, GstClockID, gpointer weak_pipeline)
{
    if (const Owned<GstElement> pipeline(GST_ELEMENT_CAST(g_weak_ref_get(static_cast<GWeakRef *>(weak_pipeline))));
        pipeline)
        log_records_of(pipeline.get());
    return TRUE;
}

GstClockID start_logging_every(GstClockTime interval, GstElement *pipeline)
{
    GstClock *clock = gst_system_clock_obtain();
    GstClockID timer = gst_clock_new_periodic_id(clock, gst_clock_get_time(clock) + interval, interval);
    gst_object_unref(clock);
    auto *weak_pipeline = g_new0(GWeakRef, 1);
    g_weak_ref_init(weak_pipeline, pipeline);
    gst_clock_id_wait_async(timer, log_at_interval, weak_pipeline, [](gpointer weak) {
        g_weak_ref_clear(static_cast<GWeakRef *>(weak));
        g_free(weak);
    });
    return timer;
}

void stop_logging(gpointer timer)
{
    gst_clock_id_unschedule(timer);
    gst_clock_id_unref(timer);
}

// These name what the tracer keeps on a pipeline.
constexpr const char *timer_key = "gst-opencl-tracer-timer";
constexpr const char *end_logged_key = "gst-opencl-tracer-end-logged";

bool is_whole_pipeline(GstElement *element)
{
    return GST_IS_PIPELINE(element) && !Owned<GstObject>(gst_element_get_parent(element));
}

void before_state_change(GstClTracer *tracer, GstClockTime, GstElement *element, GstStateChange transition)
{
    // The elements' stats start again at the same moment.
    if (transition == GST_STATE_CHANGE_NULL_TO_READY)
        forget_links_from(element);
    if (!is_whole_pipeline(element))
        return;
    GObject *pipeline = G_OBJECT(element);
    if (transition == GST_STATE_CHANGE_READY_TO_PAUSED && tracer->interval > 0)
        g_object_set_data_full(pipeline, timer_key, start_logging_every(tracer->interval, element), stop_logging);
    if (transition == GST_STATE_CHANGE_PAUSED_TO_READY || transition == GST_STATE_CHANGE_READY_TO_NULL)
        g_object_set_data(pipeline, timer_key, nullptr);
    // A camera's stream has no end but this one.
    if (transition == GST_STATE_CHANGE_PAUSED_TO_READY && !g_object_steal_data(pipeline, end_logged_key))
        log_records_of(element);
}

void before_message(GstClTracer *, GstClockTime, GstElement *element, GstMessage *message)
{
    const GstMessageType type = GST_MESSAGE_TYPE(message);
    if ((type != GST_MESSAGE_EOS && type != GST_MESSAGE_ASYNC_DONE) || !is_whole_pipeline(element))
        return;
    // ASYNC_DONE follows a seek, after which the stream will end again.
    g_object_set_data(G_OBJECT(element), end_logged_key, type == GST_MESSAGE_EOS ? element : nullptr);
    if (type == GST_MESSAGE_EOS)
        log_records_of(element);
}

void before_push(GstClTracer *, GstClockTime, GstPad *pad, GstBuffer *buffer)
{
    logging_failures([&] { note_pushed_frame(pad, buffer); });
}

void before_list_push(GstClTracer *tracer, GstClockTime time, GstPad *pad, GstBufferList *list)
{
    for (guint i = 0; i < gst_buffer_list_length(list); i++)
        before_push(tracer, time, pad, gst_buffer_list_get(list, i));
}

GstClockTime interval_in(const std::string &parameters)
{
    if (parameters.empty())
        return 0;
    constexpr double shortest = 0.01;
    constexpr double longest = 1e6;
    const Owned<GstStructure> fields(gst_structure_new_from_string(concat("opencl,", parameters).c_str()));
    const GValue *value = fields ? gst_structure_get_value(fields.get(), "interval") : nullptr;
    const double seconds = value ? number_in(value) : NAN;
    if (seconds >= shortest && seconds <= longest)
        return static_cast<GstClockTime>(seconds * GST_SECOND);
    g_warning("The tracer opencl ignores \"%s\". Its one parameter is a number of seconds from %g to %.0f, as in "
              "GST_TRACERS='opencl(interval=5)'.",
              parameters.c_str(), shortest, longest);
    return 0;
}

} // namespace

static void gst_cl_tracer_class_init(GstClTracerClass *klass)
{
    G_OBJECT_CLASS(klass)->constructed = [](GObject *object) {
        G_OBJECT_CLASS(gst_cl_tracer_parent_class)->constructed(object);
        gchar *parameters = nullptr;
        g_object_get(object, "params", &parameters, nullptr);
        logging_failures(
            [&] { reinterpret_cast<GstClTracer *>(object)->interval = interval_in(take_string(parameters)); });
    };
}

static void gst_cl_tracer_init(GstClTracer *self)
{
    gst_tracing_register_hook(&self->parent, "element-change-state-pre", G_CALLBACK(before_state_change));
    gst_tracing_register_hook(&self->parent, "element-post-message-pre", G_CALLBACK(before_message));
    gst_tracing_register_hook(&self->parent, "pad-push-pre", G_CALLBACK(before_push));
    gst_tracing_register_hook(&self->parent, "pad-push-list-pre", G_CALLBACK(before_list_push));
}

bool gstcl::register_tracer(GstPlugin *plugin)
{
    return gst_tracer_register(plugin, "opencl", gst_cl_tracer_get_type());
}
