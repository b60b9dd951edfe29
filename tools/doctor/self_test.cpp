// SPDX-License-Identifier: LGPL-2.1-or-later
#include "self_test.hpp"

#include "support/error.hpp"
#include "support/owned.hpp"

#include <gst/allocators/allocators.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

namespace gstcl::doctor {
namespace {

constexpr int checked_frames = 2;
constexpr int timed_frames = 5;

// Multiples of 4, so that no row is padded.
struct Sizes {
    explicit Sizes(Size asked)
        : in{asked.width / 4 * 4, asked.height / 4 * 4}, out{in.width / 6 * 4, in.height / 6 * 4},
          in_bytes(size_t{2} * in.width * in.height), out_luma_bytes(size_t{1} * out.width * out.height)
    {
    }

    Size in;
    Size out;
    size_t in_bytes;
    size_t out_luma_bytes;
};

std::string caps_text(const char *format, int width, int height)
{
    return concat("video/x-raw,format=", format, ",width=", width, ",height=", height,
                  ",colorimetry=bt709,framerate=30/1");
}

// Noise in luma, and one colour all over.
std::vector<uint8_t> make_picture(const Sizes &sizes, std::mt19937 &random)
{
    const std::array<uint8_t, 2> chroma = {static_cast<uint8_t>(random()), static_cast<uint8_t>(random())};
    std::vector<uint8_t> picture(sizes.in_bytes);
    for (size_t i = 0; i < picture.size(); i++)
        picture[i] = i % 2 == 0 ? random() : chroma[i / 2 % 2];
    return picture;
}

double expected_byte(const Sizes &sizes, const std::vector<uint8_t> &picture, size_t at)
{
    if (at >= sizes.out_luma_bytes)
        return picture[at % 2 * 2 + 1];
    const size_t out_row = at / sizes.out.width;
    const double x = (at % sizes.out.width + 0.5) * sizes.in.width / sizes.out.width - 0.5;
    const double y = (out_row + 0.5) * sizes.in.height / sizes.out.height - 0.5;
    const auto row = [&](size_t line) {
        const uint8_t *left = &picture[2 * (line * sizes.in.width + static_cast<size_t>(x))];
        return std::lerp(left[0], left[2], x - std::floor(x));
    };
    return std::lerp(row(static_cast<size_t>(y)), row(static_cast<size_t>(y) + 1), y - std::floor(y));
}

// Empty if the pixels are right.
std::string fault_in(const Sizes &sizes, GstBuffer *output, const std::vector<uint8_t> &picture)
{
    std::vector<uint8_t> bytes(sizes.out_luma_bytes * 3 / 2);
    if (gst_buffer_extract(output, 0, bytes.data(), bytes.size()) != bytes.size())
        throw Error(Error::Kind::Buffer, "The output cannot be read.");
    for (size_t at = 0; at < bytes.size(); at++)
        if (const double expected = expected_byte(sizes, picture, at); std::abs(bytes[at] - expected) > 1)
            return concat("Byte ", at, " of the output is ", bytes[at], " and should be ", std::lround(expected),
                          ". Try import-mode=copy and GST_OPENCL_LANES=2, and send us this report.");
    return "";
}

// The element between pads of our own, so that the doctor needs no other plugin.
class Bench {
public:
    Bench(const std::string &device, const Sizes &sizes, const Heap *heap, const char *import_mode)
        : element_(gst_element_factory_make("clconvertscale", nullptr)), bus_(gst_bus_new()),
          feed_(gst_pad_new("feed", GST_PAD_SRC))
    {
        if (!element_)
            throw Error(Error::Kind::Settings,
                        "GStreamer does not find the opencl plugin. Install it, or set GST_PLUGIN_PATH to its folder.");
        gst_object_ref_sink(element_.get());
        const Owned<GstCaps> output_caps(
            gst_caps_from_string(caps_text("NV12", sizes.out.width, sizes.out.height).c_str()));
        GstPadTemplate *drain_template = GST_PAD_TEMPLATE(
            gst_object_ref_sink(gst_pad_template_new("drain", GST_PAD_SINK, GST_PAD_ALWAYS, output_caps.get())));
        drain_.reset(gst_pad_new_from_template(drain_template, "drain"));
        gst_object_unref(drain_template);
        gst_pad_set_chain_function_full(drain_.get(), keep_output, this, nullptr);

        g_object_set(element_.get(), "cl-device", device.c_str(), "add-borders", FALSE, nullptr);
        gst_util_set_object_arg(G_OBJECT(element_.get()), "import-mode", import_mode);
        if (heap)
            choose_output_heap(*heap);
        gst_element_set_bus(element_.get(), bus_.get());
        gst_pad_link(feed_.get(), Owned<GstPad>(gst_element_get_static_pad(element_.get(), "sink")).get());
        gst_pad_link(Owned<GstPad>(gst_element_get_static_pad(element_.get(), "src")).get(), drain_.get());
        gst_pad_set_active(feed_.get(), TRUE);
        gst_pad_set_active(drain_.get(), TRUE);
        gst_element_set_state(element_.get(), GST_STATE_PLAYING);

        GstSegment segment;
        gst_segment_init(&segment, GST_FORMAT_TIME);
        gst_pad_push_event(feed_.get(), gst_event_new_stream_start("self-test"));
        gst_pad_push_event(
            feed_.get(),
            gst_event_new_caps(
                Owned<GstCaps>(gst_caps_from_string(caps_text("YUY2", sizes.in.width, sizes.in.height).c_str()))
                    .get()));
        gst_pad_push_event(feed_.get(), gst_event_new_segment(&segment));
    }
    Bench(const Bench &) = delete;
    Bench &operator=(const Bench &) = delete;
    ~Bench() { gst_element_set_state(element_.get(), GST_STATE_NULL); }

    Owned<GstBuffer> convert(GstBuffer *input)
    {
        if (gst_pad_push(feed_.get(), gst_buffer_ref(input)) != GST_FLOW_OK || !output_)
            throw Error(Error::Kind::Device, messages());
        return std::move(output_);
    }

    // The errors and warnings on the bus.
    std::string messages() const
    {
        std::vector<std::string> texts;
        while (GstMessage *message = gst_bus_pop_filtered(
                   bus_.get(), static_cast<GstMessageType>(GST_MESSAGE_ERROR | GST_MESSAGE_WARNING))) {
            GError *error = nullptr;
            (GST_MESSAGE_TYPE(message) == GST_MESSAGE_ERROR ? gst_message_parse_error
                                                            : gst_message_parse_warning)(message, &error, nullptr);
            texts.emplace_back(Owned<GError>(error)->message);
            gst_message_unref(message);
        }
        return join(texts, " ");
    }

    void read_stats(SelfTest &result) const
    {
        GstStructure *taken = nullptr;
        g_object_get(element_.get(), "stats", &taken, nullptr);
        const Owned<GstStructure> stats(taken);
        result.input_path = gst_structure_get_string(taken, "input-path");
        result.output_path = gst_structure_get_string(taken, "output-path");
        result.copied_frames =
            static_cast<long long>(g_value_get_uint64(gst_structure_get_value(taken, "copied-frames")));
    }

private:
    static GstFlowReturn keep_output(GstPad *pad, GstObject *, GstBuffer *buffer)
    {
        static_cast<Bench *>(pad->chaindata)->output_.reset(buffer);
        return GST_FLOW_OK;
    }

    void choose_output_heap(const Heap &heap) const
    {
        const Heap::Kind kind = heap.kind();
        gst_util_set_object_arg(G_OBJECT(element_.get()), "output-memory",
                                kind == Heap::Kind::DmaHeap   ? "dma-heap"
                                : kind == Heap::Kind::Udmabuf ? "udmabuf"
                                                              : "drm-dumb");
        if (kind == Heap::Kind::DmaHeap)
            g_object_set(element_.get(), "heap", take_string(g_path_get_basename(heap.path().c_str())).c_str(),
                         nullptr);
    }

    Owned<GstElement> element_;
    Owned<GstBus> bus_;
    Owned<GstPad> feed_;
    Owned<GstPad> drain_;
    Owned<GstBuffer> output_;
};

Owned<GstBuffer> allocate_input(const Sizes &sizes, const Heap *heap)
{
    if (!heap)
        return Owned<GstBuffer>(gst_buffer_new_allocate(nullptr, sizes.in_bytes, nullptr));
    Fd fd = heap->allocate(sizes.in_bytes);
    Owned<GstBuffer> buffer(gst_buffer_new());
    gst_buffer_append_memory(buffer.get(),
                             gst_dmabuf_allocator_alloc(Owned<GstAllocator>(gst_dmabuf_allocator_new()).get(),
                                                        fd.release(), sizes.in_bytes));
    return buffer;
}

} // namespace

SelfTest run_self_test(const std::string &device, Size size, const Heap *heap, const char *import_mode)
{
    const Sizes sizes(size);
    SelfTest result;
    try {
        const Owned<GstBuffer> input = allocate_input(sizes, heap);
        Bench bench(device, sizes, heap, import_mode);
        // The same buffer is filled anew, which shows a stale view of it.
        std::mt19937 random(1);
        for (int frame = 0; frame < checked_frames; frame++) {
            const auto picture = make_picture(sizes, random);
            gst_buffer_fill(input.get(), 0, picture.data(), picture.size());
            const Owned<GstBuffer> output = bench.convert(input.get());
            if (std::string fault = fault_in(sizes, output.get(), picture); !fault.empty())
                return {.wrong_pixels = true, .detail = std::move(fault)};
        }
        std::array<gint64, timed_frames> times = {};
        for (gint64 &time : times) {
            const gint64 start = g_get_monotonic_time();
            guint8 first_byte = 0;
            gst_buffer_extract(bench.convert(input.get()).get(), 0, &first_byte, 1);
            time = g_get_monotonic_time() - start;
        }
        std::sort(times.begin(), times.end());
        result = {.passed = true, .frame_ms = times[timed_frames / 2] / 1000.0, .detail = bench.messages()};
        bench.read_stats(result);
    } catch (const Error &error) {
        result.detail = error.what();
    }
    return result;
}

} // namespace gstcl::doctor
