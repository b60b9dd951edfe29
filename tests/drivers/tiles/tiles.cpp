// SPDX-License-Identifier: LGPL-2.1-or-later
// Tiled frames between an emulated VA decoder and encoder, on emulated drivers. Intel's gmmlib makes and reads the
// tiles.
#define CL_TARGET_OPENCL_VERSION 120
#include "drivers/rig.hpp"
#include "drivers/tiles/mock_va.hpp"

#include <gst/opencl/gstopencl.h>
#include <libyuv/convert.h>

#include <algorithm>
#include <random>

using namespace drivers;
using namespace support;
using namespace tiles;

namespace {

// More than one tile each way, and no whole number of them.
std::string decoded(const std::string &format = "NV12")
{
    return video_caps(format, format.ends_with("12") ? 266 : 150, 74, ",pixel-aspect-ratio=1/1");
}

std::string scaled(const std::string &format = "NV12")
{
    return video_caps(format, 138, 42);
}

Picture noise(const std::string &caps, unsigned seed = 1)
{
    return noise_picture(video_info(caps), seed);
}

void check_picture(const Picture &actual, const Picture &expected, double levels)
{
    const Difference difference = compare(actual, expected);
    fail_unless(difference.within(levels), "%g levels off at %s", difference.worst, difference.where.c_str());
}

void check_mention(const Harness &harness, const std::string &text)
{
    fail_unless(harness.messages().find(text) != std::string::npos, "no \"%s\" in \"%s\"", text.c_str(),
                harness.messages().c_str());
}

void check_no_copy(const Harness &harness)
{
    fail_unless_equals_uint64(harness.count("copied-frames"), 0);
    fail_unless_equals_int(counters()["copies"], 0);
    check_quiet(harness);
}

struct Transcoding {
    Tiles layout;
    std::string input, output;
};

// The large frames get the kernels that are written for their geometry. The last ratio has none, and so is untiled
// before it is scaled and tiled after.
const Transcoding codecs[] = {
    {Tiles::y, decoded(), scaled()},
    {Tiles::tile4, decoded("P010_10LE"), scaled("P010_10LE")},
    {Tiles::y, video_caps("NV12", 984, 540, ",pixel-aspect-ratio=1/1"), video_caps("NV12", 656, 360)},
    {Tiles::tile4, video_caps("NV12", 984, 540, ",pixel-aspect-ratio=1/1"), video_caps("NV12", 656, 360)},
    {Tiles::y, video_caps("NV12", 1414, 362, ",pixel-aspect-ratio=1/1"), video_caps("NV12", 658, 360)},
};

GST_START_TEST(a_decoders_tiles_are_scaled_into_an_encoders_without_a_copy)
{
    use_driver("intel");
    const auto &[layout, input, output] = codecs[__i__];
    const Harness harness("clconvertscale");
    MockVaEncoder encoder(harness, layout, output);
    const MockVaDecoder decoder(harness, layout, input);
    fail_unless(decoder.sends_surfaces());
    for (unsigned seed = 1; seed <= 2; seed++) {
        const Picture picture = noise(input, seed);
        const Picture encoded = encoder.encode(harness.process(decoder.decode(picture)).get());
        check_picture(encoded, reference_convert(picture, harness.output_info()), 1);
    }
    fail_unless_equals_int(encoder.copied_frames(), 0);
    check_paths(harness, "khr", "khr");
    check_no_copy(harness);
}
GST_END_TEST

constexpr std::pair<Tiles, const char *> packed_formats[] = {{Tiles::x, "BGRx"}, {Tiles::y, "YUY2"}};

GST_START_TEST(packed_formats_are_read_in_tiles_too)
{
    use_driver("intel");
    const auto &[layout, format] = packed_formats[__i__];
    const Harness harness("clconvertscale");
    harness.set_output_caps(scaled());
    const MockVaDecoder decoder(harness, layout, decoded(format));
    fail_unless(decoder.sends_surfaces());
    const Picture picture = noise(decoded(format));
    check_output(harness, harness.process(decoder.decode(picture)).get(), picture);
    check_no_copy(harness);
}
GST_END_TEST

GST_START_TEST(a_device_that_cannot_import_is_offered_no_tiles_and_copies_those_that_it_must_take)
{
    use_driver("discrete");
    const Picture picture = noise(decoded());
    {
        const Harness harness("clconvertscale");
        MockVaEncoder encoder(harness, Tiles::y, scaled());
        const MockVaDecoder decoder(harness, Tiles::y, decoded());
        fail_if(decoder.sends_surfaces());
        const Picture encoded = encoder.encode(harness.process(decoder.decode(picture)).get());
        check_picture(encoded, reference_convert(picture, harness.output_info()), 1);
        fail_unless_equals_int(encoder.copied_frames(), 1);
    }
    const Harness harness("clconvertscale");
    MockVaEncoder encoder(harness, Tiles::y, scaled());
    harness.set_caps(surface_caps(uint64_t(Tiles::y), decoded()), surface_caps(uint64_t(Tiles::y), scaled()));
    const Picture encoded = encoder.encode(harness.process(make_surface(Tiles::y, picture)).get());
    check_picture(encoded, reference_convert(picture, harness.output_info()), 1);
    check_paths(harness, "copy", "copy");
    check_mention(harness, "has to be copied");
}
GST_END_TEST

const std::string swapping_kernel =
    "clkernel source=\"kernel void process(global const uchar *in0, int in0_stride, global const uchar *in1, "
    "int in1_stride, global uchar *out0, int out0_stride, global uchar *out1, int out1_stride) {"
    " int x = get_global_id(0), y = get_global_id(1);"
    " out0[y * out0_stride + x] = 255 - in0[y * in0_stride + x];"
    " if (y % 2 == 0) out1[y / 2 * out1_stride + x] = in1[y / 2 * in1_stride + (x ^ 1)]; }\"";

const std::string features[] = {
    "clconvertscale masks=<<130,20,60,40>>",
    "cldeinterlace mode=interlaced fields=top deinterlace-method=linear",
    swapping_kernel,
    "identity ! clcompositor background=black",
};

Buffer timed(Buffer frame)
{
    frame->pts = 0;
    frame->duration = GST_SECOND / 30;
    return frame;
}

GST_START_TEST(every_feature_makes_the_same_picture_from_tiles_as_from_rows)
{
    use_driver("intel");
    const Picture picture = noise(decoded());
    const Harness in_rows(features[__i__]);
    in_rows.set_caps(decoded(), decoded());
    in_rows.push(timed(make_frame(picture)));
    const Picture expected = read_picture(Buffer(gst_harness_pull(in_rows.get())).get(), picture.info);

    const Harness harness(features[__i__]);
    MockVaEncoder encoder(harness, Tiles::y, decoded());
    const MockVaDecoder decoder(harness, Tiles::y, decoded());
    fail_unless(decoder.sends_surfaces());
    harness.push(timed(decoder.decode(picture)));
    const Buffer output(gst_harness_pull(harness.get()));
    fail_unless(output != nullptr, "%s", harness.messages().c_str());
    check_picture(encoder.encode(output.get()), expected, 0);
    fail_unless_equals_int(encoder.copied_frames(), 0);
    check_quiet(harness);
}
GST_END_TEST

GST_START_TEST(a_warp_reads_tiles)
{
    use_driver("intel");
    const Harness harness("clconvertscale rotation=7");
    harness.set_output_caps(decoded());
    const Picture picture = noise(decoded());
    const Buffer output = harness.process(MockVaDecoder(harness, Tiles::y, decoded()).decode(picture));
    check_picture(read_picture(output.get(), picture.info), reference_convert(picture, picture.info, "rotation=7"), 1);
    check_no_copy(harness);
}
GST_END_TEST

GST_START_TEST(a_tensor_is_the_same_from_tiles_as_from_rows)
{
    use_driver("intel");
    const std::string line = "cltensor width=40 height=24 data-type=uint8 layout=nhwc";
    const GstVideoInfo as_rgb = video_info(video_caps("RGB", 40, 24));
    const Picture picture = noise(decoded());
    const Harness in_rows(line);
    in_rows.set_caps(decoded(), "other/tensors");
    const Harness harness(line);
    harness.set_output_caps("other/tensors");
    const MockVaDecoder decoder(harness, Tiles::tile4, decoded());
    fail_unless(decoder.sends_surfaces());
    check_picture(read_picture(harness.process(decoder.decode(picture)).get(), as_rgb),
                  read_picture(in_rows.process(make_frame(picture)).get(), as_rgb), 1);
    check_no_copy(harness);
}
GST_END_TEST

GST_START_TEST(tiles_pass_through_only_to_an_element_that_knows_them)
{
    use_driver("intel");
    const Picture picture = noise(decoded());
    {
        const Harness harness("clconvertscale");
        const MockVaEncoder encoder(harness, Tiles::y, decoded());
        const Buffer surface = MockVaDecoder(harness, Tiles::y, decoded()).decode(picture);
        fail_unless(harness.process(Buffer(gst_buffer_ref(surface.get()))) == surface);
    }
    for (const std::string &output : {decoded(), surface_caps(0, decoded())}) {
        const Harness harness("clconvertscale", dma_buf_sink());
        harness.set_output_caps(output);
        const Buffer linear = harness.process(MockVaDecoder(harness, Tiles::y, decoded()).decode(picture));
        check_picture(read_picture(linear.get(), picture.info), picture, 0);
    }
}
GST_END_TEST

GST_START_TEST(what_a_layout_forbids_is_refused_by_name)
{
    use_driver("intel");
    const std::pair<void (*)(GstBuffer *), const char *> faults[] = {
        {[](GstBuffer *surface) { gst_buffer_get_video_meta(surface)->stride[0] = 272; }, "no multiple of 128"},
        {[](GstBuffer *surface) { gst_buffer_get_video_meta(surface)->stride[1] = 256; }, "less than a row"},
        {[](GstBuffer *surface) { gst_buffer_get_video_meta(surface)->offset[1] -= 384; }, "offset"},
        // Enough for the picture's rows, but not for their last tiles.
        {[](GstBuffer *surface) { gst_buffer_resize(surface, 0, 384L * (96 + 37)); }, "too small"},
        {[](GstBuffer *surface) { mark_surface(surface, 0x0100000000000006); }, "0x0100000000000006 (Y_TILED_GEN12"},
    };
    const Harness harness("clconvertscale");
    harness.set_output_caps(scaled());
    const MockVaDecoder decoder(harness, Tiles::y, decoded());
    for (const auto &[spoil, words] : faults) {
        Buffer surface = decoder.decode(noise(decoded()));
        spoil(surface.get());
        fail_unless_equals_int(harness.push(std::move(surface)), GST_FLOW_OK);
        fail_if(harness.pull());
        check_mention(harness, words);
    }
#if GST_CHECK_VERSION(1, 24, 0)
    const Caps compressed(gst_caps_from_string(surface_caps(0x0100000000000006, decoded()).c_str()));
    fail_if(gst_pad_peer_query_accept_caps(harness.get()->srcpad, compressed.get()));
    check_mention(harness, "plain video/x-raw caps");
#endif
}
GST_END_TEST

Picture swapped(const Picture &picture)
{
    Picture result = noise(decoded());
    for (size_t i = 0; i < result[0].values.size(); i++)
        result[0].values[i] = 255 - picture[0].values[i];
    result[1] = picture[2];
    result[2] = picture[1];
    return result;
}

// libyuv untiles MediaTek's format, which a decoder chooses by itself under plain caps.
GST_START_TEST(a_raw_kernel_gets_rows_of_gstreamers_tiled_formats)
{
    use_driver("intel");
    const GstVideoInfo tiled = video_info(decoded("NV12") + ",format=NV12_16L32S"), linear = video_info(decoded());
    std::vector<guint8> bytes(tiled.size), rows(linear.size);
    std::ranges::generate(bytes, [random = std::minstd_rand(1)]() mutable { return random() >> 8; });
    const int pitch = GST_VIDEO_TILE_X_TILES(tiled.stride[0]) * 16;
    libyuv::MM21ToNV12(bytes.data(), pitch, &bytes[tiled.offset[1]], pitch, rows.data(), linear.stride[0],
                       &rows[linear.offset[1]], linear.stride[1], linear.width, linear.height);
    const Picture picture = read_picture(Buffer(gst_buffer_new_memdup(rows.data(), rows.size())).get(), linear);

    const Harness harness(swapping_kernel);
    harness.set_caps(decoded("NV12") + ",format=NV12_16L32S", decoded());
    const Buffer output = harness.process(Buffer(gst_buffer_new_memdup(bytes.data(), bytes.size())));
    check_picture(read_picture(output.get(), linear), swapped(picture), 0);
}
GST_END_TEST

#if GST_CHECK_VERSION(1, 24, 0)
// GStreamer's own unpacking is the reference for both formats, and libyuv a second one for the one that it has.
GST_START_TEST(mediateks_ten_bits_are_read)
{
    use_driver("intel");
    const std::string format = __i__ == 0 ? "MT2110T" : "MT2110R";
    const std::string input = video_caps(format, 48, 64), output = video_caps("P010_10LE", 48, 64);
    const GstVideoInfo tiled = video_info(input), linear = video_info(output);
    std::vector<guint8> bytes(tiled.size), rows(linear.size);
    std::ranges::generate(bytes, [random = std::minstd_rand(1)]() mutable { return random() >> 8; });
    const Buffer frame(gst_buffer_new_memdup(bytes.data(), bytes.size()));
    const Harness harness("clconvert");
    harness.set_caps(input, output);
    const Picture actual = read_picture(harness.process(Buffer(gst_buffer_ref(frame.get()))).get(), linear);
    Picture unpacked = read_picture(frame.get(), tiled);
    // The other tests make these frames with a packer of their own.
    check_picture(read_picture(make_frame(unpacked).get(), tiled), unpacked, 0);
    unpacked.info = linear;
    check_picture(actual, unpacked, 0);
    if (format == "MT2110R")
        return;
    auto *words = reinterpret_cast<uint16_t *>(rows.data());
    libyuv::MT2TToP010(bytes.data(), 60, &bytes[tiled.offset[1]], 60, words, 48, words + linear.offset[1] / 2, 48, 48,
                       64);
    // The libyuv of Debian 12 disagrees with GStreamer on the order of the two low bits.
    check_picture(actual, read_picture(Buffer(gst_buffer_new_memdup(rows.data(), rows.size())).get(), linear), 3);
}
GST_END_TEST
#endif

GST_START_TEST(the_library_reads_and_writes_tiled_frames_as_rows)
{
    use_driver("intel");
    GstOpenCLDevice *device = gst_opencl_device_new(nullptr, nullptr);
    GstOpenCLQueue *queue = gst_opencl_queue_new(device, nullptr);
    const Picture picture = noise(decoded());
    {
        const Buffer input = make_surface(Tiles::y, picture), output = make_surface(Tiles::y, noise(decoded(), 2));
        const Caps caps(gst_caps_from_string(surface_caps(uint64_t(Tiles::y), decoded()).c_str()));
        const GstOpenCLFrame *in = gst_opencl_frame_map(queue, input.get(), caps.get(), GST_MAP_READ, nullptr);
        const GstOpenCLFrame *out = gst_opencl_frame_map(queue, output.get(), caps.get(), GST_MAP_WRITE, nullptr);
        fail_unless(in && out);
        cl_command_queue commands = gst_opencl_queue_get_cl_command_queue(queue);
        for (int x = 0; x < picture.info.width; x += 53) {
            const GstOpenCLPlane &luma = in->planes[0];
            guint8 code = 0;
            clEnqueueReadBuffer(commands, luma.memory, CL_TRUE, luma.offset + 70 * luma.stride + x, 1, &code, 0,
                                nullptr, nullptr);
            fail_unless_equals_int(code, picture[0].at(x, 70));
        }
        for (guint p = 0; p < in->n_planes; p++)
            clEnqueueCopyBuffer(commands, in->planes[p].memory, out->planes[p].memory, in->planes[p].offset,
                                out->planes[p].offset, in->planes[p].size, 0, nullptr, nullptr);
        fail_unless(gst_opencl_frame_unmap(queue, in, nullptr) && gst_opencl_frame_unmap(queue, out, nullptr));
        check_picture(read_surface(Tiles::y, output.get(), picture.info), picture, 0);
    }
    gst_object_unref(queue);
    gst_object_unref(device);
}
GST_END_TEST

Suite *tiles_suite()
{
    TCase *tests = nullptr;
    Suite *suite = clean_suite("tiles", tests);
    tcase_add_loop_test(tests, a_decoders_tiles_are_scaled_into_an_encoders_without_a_copy, 0, std::size(codecs));
    tcase_add_loop_test(tests, packed_formats_are_read_in_tiles_too, 0, std::size(packed_formats));
    tcase_add_test(tests, a_device_that_cannot_import_is_offered_no_tiles_and_copies_those_that_it_must_take);
    tcase_add_loop_test(tests, every_feature_makes_the_same_picture_from_tiles_as_from_rows, 0, std::size(features));
    tcase_add_test(tests, a_warp_reads_tiles);
    tcase_add_test(tests, a_tensor_is_the_same_from_tiles_as_from_rows);
    tcase_add_test(tests, tiles_pass_through_only_to_an_element_that_knows_them);
    tcase_add_test(tests, what_a_layout_forbids_is_refused_by_name);
    if (gst_video_format_from_string("NV12_16L32S") != GST_VIDEO_FORMAT_UNKNOWN)
        tcase_add_test(tests, a_raw_kernel_gets_rows_of_gstreamers_tiled_formats);
#if GST_CHECK_VERSION(1, 24, 0)
    tcase_add_loop_test(tests, mediateks_ten_bits_are_read, 0, 2);
#endif
    tcase_add_test(tests, the_library_reads_and_writes_tiled_frames_as_rows);
    return suite;
}

} // namespace

GST_CHECK_MAIN(tiles)
