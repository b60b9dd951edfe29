// SPDX-License-Identifier: LGPL-2.1-or-later
#include "contender.hpp"
#include "driver_meter.hpp"
#include "feed.hpp"
#include "support/harness.hpp"

#include <deque>
#include <functional>
#include <future>
#include <stdexcept>
#include <vector>

namespace benchmark {
namespace {

/// A playing pipeline whose sink maps every frame. The source of a single input is the calling thread.
class Stream {
public:
    Stream(const Job &job, Memory memory) : job_(job), memory_(memory) {}
    Stream(const Stream &) = delete;
    Stream &operator=(const Stream &) = delete;

    ~Stream()
    {
        if (pipeline_)
            gst_element_set_state(pipeline_, GST_STATE_NULL);
        gst_clear_buffer(&output_);
        feeds_.clear();
        gst_clear_object(&pipeline_);
        g_async_queue_unref(arrivals_);
    }

    void start(const std::string &elements)
    {
        // Making the frames is no part of an element's start, so it comes first where it can.
        for (int i = 0; i < job_.columns * job_.columns; i++)
            feeds_.emplace_back(job_, memory_);
        build(elements);
        explaining_failures([this] {
            if (gst_element_set_state(pipeline_, GST_STATE_PLAYING) == GST_STATE_CHANGE_FAILURE)
                throw std::runtime_error("the pipeline does not start");
            for (Feed &feed : feeds_)
                feed.start();
        });
    }

    void fill(int shift)
    {
        for (Feed &feed : feeds_)
            feed.fill(shift);
    }

    void run(int frames)
    {
        explaining_failures([&] { feeds_.size() == 1 ? run_one_input(frames) : run_wall(frames); });
    }

    GstElement *converter() const { return support::child_named(pipeline_, "opencl"); }

    GstBuffer *output() const { return output_; }

    void add_stats(GstStructure *reply) const
    {
        g_autoptr(GstElement) converter = gst_bin_get_by_name(GST_BIN(pipeline_), "opencl");
        if (!converter)
            return;
        g_autoptr(GstStructure) stats = nullptr;
        g_object_get(converter, "stats", &stats, nullptr);
        for (int i = 0; i < gst_structure_n_fields(stats); i++) {
            const char *name = gst_structure_nth_field_name(stats, i);
            gst_structure_set_value(reply, name, gst_structure_get_value(stats, name));
        }
        const gint64 own_time = std::chrono::nanoseconds(outside_driver_).count();
        gst_structure_set(reply, "own-time", G_TYPE_INT64, own_time, nullptr);
    }

private:
    void build(const std::string &elements)
    {
        const std::string description = elements + " ! capsfilter name=filter ! fakesink name=sink sync=false "
                                                   "async=false enable-last-sample=false";
        g_autoptr(GError) error = nullptr;
        pipeline_ = gst_parse_launch_full(description.c_str(), nullptr, GST_PARSE_FLAG_FATAL_ERRORS, &error);
        if (!pipeline_)
            throw std::runtime_error(error->message);

        g_autoptr(GstElement) filter = gst_bin_get_by_name(GST_BIN(pipeline_), "filter");
        // Elements that end in caps of their own, such as video/x-raw(memory:CUDAMemory), choose the sink's memory.
        g_autoptr(GstCaps) caps = gst_caps_copy(job_.out_caps.get());
        if (elements.ends_with("Memory)"))
            gst_caps_set_features(caps, 0, gst_caps_features_new_any());
        g_object_set(filter, "caps", caps, nullptr);
        g_autoptr(GstElement) sink = gst_bin_get_by_name(GST_BIN(pipeline_), "sink");
        g_autoptr(GstPad) last = gst_element_get_static_pad(sink, "sink");
        gst_pad_add_probe(last, GST_PAD_PROBE_TYPE_BUFFER, map_output, this, nullptr);
        for (Feed &feed : feeds_) {
            g_autoptr(GstPad) first = gst_bin_find_unlinked_pad(GST_BIN(pipeline_), GST_PAD_SINK);
            feed.link(first);
        }
    }

    static GstPadProbeReturn map_output(GstPad *, GstPadProbeInfo *info, gpointer stream)
    {
        GstBuffer *buffer = GST_PAD_PROBE_INFO_BUFFER(info);
        if (map_each_memory(buffer, GST_MAP_READ)) {
            gst_buffer_replace(&static_cast<Stream *>(stream)->output_, buffer);
            g_async_queue_push(static_cast<Stream *>(stream)->arrivals_, stream);
        }
        return GST_PAD_PROBE_OK;
    }

    void run_one_input(int frames)
    {
        const auto start = Clock::now();
        const auto driver_before = this_threads_driver_use().time;
        for (int i = 0; i < frames; i++) {
            gst_clear_buffer(&output_);
            feeds_.front().push();
            int arrivals = 0;
            while (g_async_queue_try_pop(arrivals_))
                arrivals++;
            // A deinterlacer gives nothing for its first frame or two, and then two for each.
            if (arrivals == 0 && !(GST_VIDEO_INFO_IS_INTERLACED(&job_.in) && i < 2))
                throw std::runtime_error("no frame reached the sink");
        }
        outside_driver_ += Clock::now() - start - (this_threads_driver_use().time - driver_before);
    }

    /// Each input has a thread, as it would in an application, and the compositor has its own.
    void run_wall(int frames)
    {
        std::vector<std::future<void>> sources;
        sources.reserve(feeds_.size());
        for (Feed &feed : feeds_)
            sources.push_back(std::async(std::launch::async, [&feed, frames] {
                for (int i = 0; i < frames; i++)
                    feed.push();
            }));
        for (auto &source : sources)
            source.get();
        for (int i = 0; i < frames; i++)
            if (!g_async_queue_timeout_pop(arrivals_, 2 * G_TIME_SPAN_MINUTE))
                throw std::runtime_error("no frame reached the sink");
    }

    /// An error on the bus says more than the failure that it led to.
    void explaining_failures(const std::function<void()> &body) const
    try {
        body();
    } catch (const std::runtime_error &) {
        g_autoptr(GstMessage) message = gst_bus_pop_filtered(GST_ELEMENT_BUS(pipeline_), GST_MESSAGE_ERROR);
        if (!message)
            throw;
        g_autoptr(GError) error = nullptr;
        gst_message_parse_error(message, &error, nullptr);
        throw std::runtime_error(error->message);
    }

    const Job &job_;
    const Memory memory_;
    std::deque<Feed> feeds_;
    GstElement *pipeline_ = nullptr;
    GstBuffer *output_ = nullptr;
    /// One entry for each output that run() has not counted yet.
    GAsyncQueue *arrivals_ = g_async_queue_new();
    Clock::duration outside_driver_{};
};

class Pipelines : public Contender {
public:
    Pipelines(const Job &job, const std::string &elements, Memory memory, int streams)
    {
        for (int i = 0; i < streams; i++)
            streams_.emplace_back(std::make_unique<Stream>(job, memory))->start(elements);
    }

    void run(int frames) override
    {
        const int each = frames / int(streams_.size());
        std::vector<std::future<void>> others;
        for (size_t i = 1; i < streams_.size(); i++)
            others.push_back(std::async(std::launch::async, &Stream::run, streams_[i].get(), each));
        streams_.front()->run(each);
        for (auto &other : others)
            other.get();
    }

    void fill(int shift) override
    {
        for (auto &stream : streams_)
            stream->fill(shift);
    }

    GstBuffer *output() override { return streams_.back()->output(); }
    void add_stats(GstStructure *reply) override { streams_.front()->add_stats(reply); }

private:
    std::vector<std::unique_ptr<Stream>> streams_;
};

class Zoom : public Contender {
public:
    Zoom(const Job &job, const std::string &element, bool moves) : job_(job), stream_(job, Memory::Pool), moves_(moves)
    {
        stream_.start(element);
    }

    void run(int frames) override
    {
        for (int i = 0; i < frames; i++) {
            const double margin = 0.1 + (moves_ ? 0.0001 * (frame_++ % 1000) : 0.05);
            GValue rectangle = G_VALUE_INIT;
            gst_value_array_init(&rectangle, 4);
            for (const double share : {margin, 1 - 2 * margin})
                for (const int side : {job_.in.width, job_.in.height})
                    append(&rectangle, share * side);
            g_object_set_property(G_OBJECT(stream_.converter()), "crop-rect", &rectangle);
            g_value_unset(&rectangle);
            stream_.run(1);
        }
    }

    void add_stats(GstStructure *reply) override { stream_.add_stats(reply); }

private:
    static void append(GValue *array, double number)
    {
        GValue value = G_VALUE_INIT;
        g_value_set_double(g_value_init(&value, G_TYPE_DOUBLE), number);
        gst_value_array_append_and_take_value(array, &value);
    }

    const Job &job_;
    Stream stream_;
    bool moves_;
    int frame_ = 0;
};

class Stamped : public Contender {
public:
    Stamped(const Job &job, const std::string &elements) : stream_(job, Memory::Pool)
    {
        stream_.start(elements);
        g_autoptr(GstPad) pad = gst_element_get_static_pad(stream_.converter(), "sink");
        gst_pad_add_probe(pad, GST_PAD_PROBE_TYPE_BUFFER, keep_overlays, this, nullptr);
    }

    void run(int frames) override
    {
        stream_.run(frames);
        if (!overlays_)
            throw std::runtime_error("no overlay reaches the element");
    }

    void fill(int shift) override { stream_.fill(shift); }
    GstBuffer *output() override { return stream_.output(); }
    GstVideoOverlayComposition *overlays() override { return overlays_.get(); }
    void add_stats(GstStructure *reply) override { stream_.add_stats(reply); }

private:
    static GstPadProbeReturn keep_overlays(GstPad *, GstPadProbeInfo *info, gpointer self)
    {
        if (const auto *meta = gst_buffer_get_video_overlay_composition_meta(GST_PAD_PROBE_INFO_BUFFER(info)))
            static_cast<Stamped *>(self)->overlays_.reset(gst_video_overlay_composition_ref(meta->overlay),
                                                          gst_video_overlay_composition_unref);
        return GST_PAD_PROBE_OK;
    }

    std::shared_ptr<GstVideoOverlayComposition> overlays_;
    Stream stream_;
};

} // namespace

std::unique_ptr<Contender> make_stamped(const Job &job, const std::string &elements)
{
    return std::make_unique<Stamped>(job, elements);
}

std::unique_ptr<Contender> make_zoom(const Job &job, const std::string &element, bool moves)
{
    return std::make_unique<Zoom>(job, element, moves);
}

std::unique_ptr<Contender> make_pipelines(const Job &job, const std::string &elements, Memory memory, int streams)
{
    return std::make_unique<Pipelines>(job, elements, memory, streams);
}

} // namespace benchmark
