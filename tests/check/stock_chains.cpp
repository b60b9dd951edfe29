// SPDX-License-Identifier: LGPL-2.1-or-later
// Builds random chains of stock elements around one of ours, and holds the caps, times and pictures that come out to
// those of the same chain around the stock element. TEST_ROUNDS asks for more chains, and TEST_SEED for others.
#include "check/expect.hpp"

#include <gst/app/gstappsink.h>

#include <algorithm>
#include <cmath>

using namespace support;

namespace {

constexpr int frame_count = 6;
// Stands for the element under test in a launch line.
const std::string subject = "SUBJECT";
// The stock scaler moves a bar that would split a chroma sample, and ours does not.
const std::string no_borders = " add-borders=false";

struct Chain {
    std::string line;
    // The source changes to these caps halfway, unless they are empty.
    std::string later_caps;
    std::string ours, stock;
};

struct Frame {
    GstClockTime time;
    Picture picture;
};

bool is_installed(const std::string &line)
{
    const std::string factory = line.substr(0, line.find(' '));
    return Owned<GstElementFactory>(gst_element_factory_find(factory.c_str())) != nullptr;
}

class ChainMaker {
public:
    explicit ChainMaker(unsigned seed) : random_(seed) {}

    Chain make()
    {
        const int kind = random_.between(0, 5);
        const bool composes = kind == 0 && is_installed("compositor"), scales = !composes && kind != 1;
        const bool is_interlaced = random_.one_in(4);
        const std::string fields = is_interlaced ? ",interlace-mode=interleaved" : ",interlace-mode=progressive";
        const std::string tag = random_.pick({",colorimetry=bt709", ",colorimetry=bt601"});
        const auto source = [&] {
            return "video/x-raw,format=NV12,framerate=30/1" + size(96, 144) + fields + tag + square_pixels;
        };
        Chain chain = {"videotestsrc pattern=black num-buffers=" + std::to_string(frame_count) +
                       " ! capsfilter name=source caps=" + source()};
        // compositor does not follow every change of its input.
        chain.later_caps = random_.one_in(3) && !composes ? source() : "";
        chain.ours = composes ? "clcompositor" : scales ? "clconvertscale" : "clconvert";
        chain.stock = composes ? "compositor" : scales ? stock_converter() : "videoconvert";
        for (int count = random_.between(0, 3); count > 0; count--)
            chain.line += neighbour(chain.line, true);
        // GStreamer 1.22's converter mixes up rows when it enlarges an interlaced frame and changes its format at once.
        const std::string format = is_interlaced && scales ? "NV12" : random_.pick({"NV12", "NV12", "BGRx"});
        chain.line += " ! " + subject + (scales ? no_borders : "") + " ! video/x-raw,format=" + format;
        const bool has_size = scales && random_.one_in(2);
        if (has_size)
            chain.line += size(64, 160) + random_.pick({"", square_pixels});
        // The stock converter would take a later scaler's size, and so change what the elements between them get.
        for (int index = 0, count = random_.between(0, 2); index < count; index++)
            chain.line += neighbour(chain.line, has_size || index == 0);
        chain.line += " ! appsink name=sink sync=false" + branches_;
        return chain;
    }

private:
    static std::string stock_converter()
    {
        return is_installed("videoconvertscale") ? "videoconvertscale" : "videoconvert ! videoscale";
    }

    std::string number(int low, int high, int step = 1)
    {
        return std::to_string(step * random_.between(low / step, high / step));
    }

    std::string size(int low, int high)
    {
        const std::string width = number(low, high, 8);
        return ",width=" + width + ",height=" + number(low, high, 8);
    }

    std::string neighbour(const std::string &line, bool may_scale)
    {
        std::string element;
        switch (random_.between(0, 9)) {
        case 0:
        case 1:
            // This would have an earlier videocrop attach a meta, which a text overlay between the two ignores.
            if (line.find("textoverlay", line.find("videocrop")) != std::string::npos)
                return "";
            element = "videocrop";
            for (const char *side : {" left=", " right=", " top=", " bottom="})
                element += side + number(0, 12, 4);
            break;
        case 2:
            element = "videoflip video-direction=" + random_.pick(directions);
            break;
        case 3:
        case 4:
            element = "textoverlay text=HI font-desc=\"Sans Bold 18\" auto-resize=false xpad=4 ypad=4";
            element += " halignment=" + random_.pick({"left", "center", "right"});
            element += " valignment=" + random_.pick({"top", "bottom"});
            element += " silent=" + random_.pick({"false", "false", "true"});
            break;
        case 5:
            element = "tee name=tee" + std::to_string(++tees_);
            branches_ += " tee" + std::to_string(tees_) + ". ! queue" +
                         random_.pick({"", " ! videoconvert ! video/x-raw,format=I420"}) + " ! fakesink async=false";
            break;
        case 6:
            if (!may_scale)
                return "";
            element = "videoscale" + no_borders + " ! video/x-raw" + size(96, 144);
            break;
        case 7:
            element = "videorate ! video/x-raw,framerate=" + random_.pick({"15/1", "60/1"});
            break;
        case 8:
            element = "deinterlace method=linear";
            break;
        default:
            element = random_.pick({"queue", "capsfilter caps=video/x-raw"});
        }
        return is_installed(element) ? " ! " + element : "";
    }

    Random random_;
    std::string branches_;
    int tees_ = 0;
};

// Waves that are smooth enough for every filter to agree, and steep enough to show a shift of two pixels.
Picture waves(const GstVideoInfo &info, int frame)
{
    Picture picture(info);
    for (size_t c = 0; c < picture.components.size(); c++) {
        Component &component = picture.components[c];
        for (int y = 0; y < component.plane.height; y++)
            for (int x = 0; x < component.plane.width; x++)
                component.plane.at(x, y) =
                    std::round(c == 0 ? 110 + 30 * std::sin(x / 6.0 + frame) + 30 * std::sin(y / 7.0 + x / 40.0)
                                      : 128 + 18 * std::sin(x / 9.0 + 2.0 * c) * std::cos(y / 11.0));
    }
    return picture;
}

struct Source {
    const Chain &chain;
    int frames = 0;
};

// The source still allocates as a camera would, from downstream's pool.
GstPadProbeReturn draw_source(GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
    Source &source = *static_cast<Source *>(data);
    write_picture(GST_PAD_PROBE_INFO_BUFFER(info),
                  waves(video_info(Caps(gst_pad_get_current_caps(pad)).get()), source.frames));
    if (++source.frames == frame_count / 2 && !source.chain.later_caps.empty())
        gst_util_set_object_arg(G_OBJECT(GST_PAD_PARENT(pad)), "caps", source.chain.later_caps.c_str());
    return GST_PAD_PROBE_OK;
}

struct Run {
    std::vector<Frame> frames;
    std::string error;
};

Run run(const Chain &chain, const std::string &element)
{
    std::string line = chain.line;
    line.replace(line.find(subject), subject.size(), element);
    const Owned<GstElement> pipeline(
        gst_parse_launch_full(line.c_str(), nullptr, GST_PARSE_FLAG_FATAL_ERRORS, nullptr));
    if (!pipeline)
        return {.error = "does not link"};
    Source source = {chain};
    const Owned<GstPad> pad(gst_element_get_static_pad(child_named(pipeline.get(), "source"), "src"));
    gst_pad_add_probe(pad.get(), GST_PAD_PROBE_TYPE_BUFFER, draw_source, &source, nullptr);

    Run result;
    GstAppSinkCallbacks callbacks = {};
    callbacks.new_sample = [](GstAppSink *sink, gpointer frames) {
        const Owned<GstSample> sample(gst_app_sink_pull_sample(sink));
        GstBuffer *buffer = gst_sample_get_buffer(sample.get());
        static_cast<std::vector<Frame> *>(frames)->push_back(
            {buffer->pts, read_picture(buffer, video_info(gst_sample_get_caps(sample.get())))});
        return GST_FLOW_OK;
    };
    gst_app_sink_set_callbacks(GST_APP_SINK(child_named(pipeline.get(), "sink")), &callbacks, &result.frames, nullptr);
    gst_element_set_state(pipeline.get(), GST_STATE_PLAYING);
    const Owned<GstMessage> message(
        gst_bus_timed_pop_filtered(GST_ELEMENT_BUS(pipeline.get()), 120 * GST_SECOND,
                                   static_cast<GstMessageType>(GST_MESSAGE_EOS | GST_MESSAGE_ERROR)));
    if (!message || GST_MESSAGE_TYPE(message.get()) == GST_MESSAGE_ERROR)
        result.error =
            message ? Owned<gchar>(gst_structure_to_string(gst_message_get_structure(message.get()))).get() : "hangs";
    gst_element_set_state(pipeline.get(), GST_STATE_NULL);
    return result;
}

// Text that is blended after a resize has other edges than text that was resized, so blocks are compared by their
// means.
Picture block_means(Picture picture)
{
    constexpr int side = 8;
    for (Component &component : picture.components) {
        const int across = side / component.x_step, down = side / component.y_step;
        Plane means(component.plane.width / across, component.plane.height / down);
        for (int y = 0; y < means.height * down; y++)
            for (int x = 0; x < means.width * across; x++)
                means.at(x / across, y / down) += component.plane.at(x, y) / (across * down);
        component.plane = means;
    }
    return picture;
}

std::string caps_text(const GstVideoInfo &info)
{
    return Owned<gchar>(gst_caps_to_string(Caps(gst_video_info_to_caps(&info)).get())).get();
}

// Empty if there is none.
std::string difference_between(const Run &ours, const Run &stock, double levels)
{
    if (!ours.error.empty())
        return ours.error;
    if (ours.frames.size() != stock.frames.size())
        return std::to_string(ours.frames.size()) + " frames, not " + std::to_string(stock.frames.size());
    for (size_t i = 0; i < ours.frames.size(); i++) {
        const auto &[time, picture] = ours.frames[i];
        const Frame &expected = stock.frames[i];
        const std::string frame = "frame " + std::to_string(i) + ": ";
        if (time != expected.time)
            return frame + "at " + std::to_string(time) + ", not " + std::to_string(expected.time);
        if (caps_text(picture.info) != caps_text(expected.picture.info))
            return frame + caps_text(picture.info) + ", not " + caps_text(expected.picture.info);
        if (const Difference found = compare(block_means(picture), block_means(expected.picture));
            !found.within(levels))
            return frame + found.where;
    }
    return "";
}

int from_environment(const char *variable, int otherwise)
{
    return g_getenv(variable) ? std::stoi(g_getenv(variable)) : otherwise;
}

GST_START_TEST(any_chain_gives_what_it_does_with_the_stock_element)
{
    const Harness keeps_the_device_open("clconvertscale");
    const int first = from_environment("TEST_SEED", 0), rounds = from_environment("TEST_ROUNDS", 60);
    int compared = 0, differing = 0;
    for (int seed = first; seed < first + rounds; seed++) {
        const Chain chain = ChainMaker(seed).make();
        // Some stock elements refuse one another, whatever stands between them.
        const Run stock = run(chain, chain.stock);
        if (!stock.error.empty())
            continue;
        compared++;
        const bool has_text = chain.line.find("silent=false") != std::string::npos;
        const std::string difference = difference_between(run(chain, chain.ours), stock, has_text ? 24 : 8);
        if (difference.empty())
            continue;
        differing++;
        g_print("TEST_SEED=%d, %s: %s\n  %s\n  later %s\n", seed, chain.ours.c_str(), difference.c_str(),
                chain.line.c_str(), chain.later_caps.c_str());
    }
    g_print("%d of %d chains differ\n", differing, compared);
    fail_unless(differing == 0 && compared > rounds / 2);
}
GST_END_TEST

Suite *stock_chains_suite()
{
    const auto [suite, tests] = new_suite("stock_chains");
    tcase_add_test(tests, any_chain_gives_what_it_does_with_the_stock_element);
    return suite;
}

} // namespace

GST_CHECK_MAIN(stock_chains)
