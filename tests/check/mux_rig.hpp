// SPDX-License-Identifier: LGPL-2.1-or-later
// clmetamux between three harnesses.
#pragma once

#include "check/detections.hpp"

namespace support {

class MuxRig {
public:
    static constexpr GstClockTime period = 40 * GST_MSECOND;

    MuxRig(const std::string &properties, const std::string &video_caps, const std::string &results_caps,
           bool live = false)
        : bus_(gst_bus_new()),
          element_(GST_ELEMENT(gst_object_ref_sink(gst_element_factory_make("clmetamux", nullptr))))
    {
        gst_element_set_bus(element(), bus_.get());
        set_properties(element(), properties);
        results = gst_harness_new_with_element(element(), "results", nullptr);
        gst_harness_set_live(results, live);
        video = gst_harness_new_with_element(element(), "video", "src");
        gst_harness_set_live(video, live);
        gst_harness_set_src_caps_str(video, video_caps.c_str());
        gst_harness_set_src_caps_str(results, results_caps.c_str());
    }
    MuxRig(const MuxRig &) = delete;
    MuxRig &operator=(const MuxRig &) = delete;
    ~MuxRig()
    {
        gst_element_set_state(element(), GST_STATE_NULL);
        gst_harness_teardown(results);
        gst_harness_teardown(video);
        gst_bus_set_flushing(bus_.get(), TRUE);
    }

    GstElement *element() const { return element_.get(); }

    static GstBuffer *stamped(Buffer buffer, int index)
    {
        GST_BUFFER_PTS(buffer.get()) = index * period;
        GST_BUFFER_DURATION(buffer.get()) = period;
        return buffer.release();
    }
    void push_frame(int index, Buffer frame = Buffer(gst_buffer_new_allocate(nullptr, 16, nullptr))) const
    {
        fail_unless_equals_int(gst_harness_push(video, stamped(std::move(frame), index)), GST_FLOW_OK);
    }
    void push_results(int index, Buffer found) const
    {
        fail_unless_equals_int(gst_harness_push(results, stamped(std::move(found), index)), GST_FLOW_OK);
    }
    // One region, whose label is the index.
    void push_results(int index) const
    {
        Buffer found(gst_buffer_new());
        add_detection(found.get(), 0, std::to_string(index).c_str(), {1, 2, 3, 4});
        push_results(index, std::move(found));
    }
    Buffer mux(Buffer frame, Buffer found)
    {
        push_results(next_, std::move(found));
        push_frame(next_++, std::move(frame));
        Buffer output(gst_harness_pull(video));
        fail_unless(output != nullptr);
        return output;
    }

    // Waits until the frames that were pushed have been dealt with. For each that came out it gives "frame:results".
    std::string outcome() const
    {
        const Owned<GstQuery> drain(gst_query_new_drain());
        gst_pad_peer_query(video->srcpad, drain.get());
        std::string text;
        while (const Buffer frame{gst_harness_try_pull(video)}) {
            text += (text.empty() ? "" : " ") + std::to_string(GST_BUFFER_PTS(frame.get()) / period) + ":";
            for (const Found &found : found_on(frame.get(), 0))
                text += found.label;
        }
        return text;
    }
    std::vector<std::string> warnings() const
    {
        std::vector<std::string> texts;
        while (const Owned<GstMessage> message{gst_bus_pop_filtered(bus_.get(), GST_MESSAGE_WARNING)}) {
            g_autoptr(GError) error = nullptr;
            gst_message_parse_warning(message.get(), &error, nullptr);
            texts.emplace_back(error->message);
        }
        return texts;
    }
    guint64 count(const char *field) const
    {
        g_autoptr(GstStructure) stats = nullptr;
        g_object_get(element(), "stats", &stats, nullptr);
        guint64 value = 0;
        fail_unless(gst_structure_get_uint64(stats, field, &value));
        return value;
    }

    GstHarness *video = nullptr;
    GstHarness *results = nullptr;

private:
    Owned<GstBus> bus_;
    Owned<GstElement> element_;
    int next_ = 0;
};

} // namespace support
