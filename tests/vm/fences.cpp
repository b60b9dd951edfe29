// SPDX-License-Identifier: LGPL-2.1-or-later
// Real fences, from vgem, on the element's input and output.
#include "check/faults/waiting.hpp"
#include "vm/camera.hpp"
#include "vm/suites.hpp"

#include <algorithm>
#include <list>

using namespace faults;
using namespace support;

namespace guest {
namespace {

GstMemory *memory_of(const Buffer &buffer)
{
    return gst_buffer_peek_memory(buffer.get(), 0);
}

// An element between dma-bufs that has been round its pool, so that nothing but a fence can delay a frame.
class Fenced {
public:
    Fenced() : harness("clconvertscale output-memory=dma-heap", {.pool = Layout(), .max_buffers = pool_size})
    {
        harness.set_caps(input_caps(yuy2_for_screen), for_screen);
        std::vector<Buffer> held;
        for (unsigned seed = 0; seed < pool_size; seed++) {
            held.push_back(harness.process(frame(seed)));
            outputs.push_back(memory_of(held.back()));
        }
    }

    static Picture picture(unsigned seed) { return noise_picture(video_info(input_caps(yuy2_for_screen)), seed); }
    static Buffer frame(unsigned seed) { return make_frame(picture(seed), {.allocate = heap_memory}); }

    void expect_output(unsigned seed) const
    {
        const GstVideoInfo info = harness.output_info();
        expect_pixels(read_picture(harness.pull().get(), info), reference_convert(picture(seed), info));
    }

    // As a display does while it still shows them.
    void fence_outputs()
    {
        for (GstMemory *output : outputs)
            fences.emplace_back(output, Fence::Holder::reader);
    }

    static constexpr unsigned pool_size = 2;
    Harness harness;
    std::vector<GstMemory *> outputs; // the pool's
    std::list<Fence> fences;
};

GST_START_TEST(an_input_is_read_after_its_writer_has_finished)
{
    use_driver(all_drivers[__i__]);
    Fenced fenced;
    Buffer input = Fenced::frame(10);
    const std::span<guint8> bytes = map_unsynchronised(memory_of(input));
    fenced.fences.emplace_back(memory_of(input), Fence::Holder::writer);
    PendingPush push(fenced.harness, std::move(input));
    push.expect_waiting();

    gst_buffer_extract(Fenced::frame(11).get(), 0, bytes.data(), bytes.size());
    fenced.fences.clear();
    ck_assert_int_eq(push.finish(), GST_FLOW_OK);
    fenced.expect_output(11);

    // Another reader is no reason to wait. The fence would expire by itself, but only after 10 seconds.
    input = Fenced::frame(12);
    fenced.fences.emplace_back(memory_of(input), Fence::Holder::reader);
    ck_assert(PendingPush(fenced.harness, std::move(input)).returns_within(8));
    fenced.expect_output(12);
}
GST_END_TEST

GST_START_TEST(an_output_is_written_after_its_reader_has_finished)
{
    use_driver(all_drivers[__i__]);
    Fenced fenced;
    std::vector<std::span<guint8>> shown;
    for (GstMemory *output : fenced.outputs) {
        shown.push_back(map_unsynchronised(output));
        std::ranges::fill(shown.back(), Layout().poison);
    }
    fenced.fence_outputs();
    PendingPush push(fenced.harness, Fenced::frame(10));
    push.expect_waiting();
    for (const std::span<guint8> bytes : shown)
        ck_assert_uint_eq(std::ranges::count(bytes, Layout().poison), bytes.size());

    fenced.fences.clear();
    ck_assert_int_eq(push.finish(), GST_FLOW_OK);
    fenced.expect_output(10);
}
GST_END_TEST

GST_START_TEST(flush_and_shutdown_leave_a_fence_that_never_signals)
{
    use_driver(all_drivers[__i__]);
    for (const bool on_input : {true, false}) {
        Fenced fenced;
        const auto fenced_frame = [&] {
            Buffer input = Fenced::frame(10);
            if (on_input)
                fenced.fences.emplace_back(memory_of(input), Fence::Holder::writer);
            else
                fenced.fence_outputs();
            return input;
        };
        PendingPush flushed(fenced.harness, fenced_frame());
        flushed.expect_waiting();
        flushed.expect_flush_ends_it();
        fenced.fences.clear();
        ck_assert_int_eq(fenced.harness.push(Fenced::frame(11)), GST_FLOW_OK);
        fenced.expect_output(11);

        PendingPush stopped(fenced.harness, fenced_frame());
        stopped.expect_waiting();
        stopped.expect_shutdown_ends_it();
    }
    expect_clean_driver();
}
GST_END_TEST

GST_START_TEST(a_long_wait_gets_one_warning_and_goes_on)
{
    use_driver(all_drivers[0]);
    Fenced fenced;
    Buffer input = Fenced::frame(10);
    fenced.fences.emplace_back(memory_of(input), Fence::Holder::writer);
    PendingPush push(fenced.harness, std::move(input));
    while (fenced.harness.warnings().empty())
        ck_assert_msg(!push.returns_within(0.1), "the fence expired without a warning");

    fenced.fences.clear();
    ck_assert_int_eq(push.finish(), GST_FLOW_OK);
    fenced.expect_output(10);
    ck_assert_uint_eq(fenced.harness.warnings().size(), 1);
    ck_assert_msg(fenced.harness.warnings()[0].find("fence of an input dma-buf after 5 seconds") != std::string::npos,
                  "%s", fenced.harness.messages().c_str());
}
GST_END_TEST

} // namespace

void add_fence_tests(TCase *tests)
{
    // The last driver cannot import, so its copies must wait too.
    constexpr int last = std::size(all_drivers) - 1;
    for (const auto &[first, end] : {std::pair(0, two_imports_and_host), std::pair(last, last + 1)}) {
        tcase_add_loop_test(tests, an_input_is_read_after_its_writer_has_finished, first, end);
        tcase_add_loop_test(tests, an_output_is_written_after_its_reader_has_finished, first, end);
        tcase_add_loop_test(tests, flush_and_shutdown_leave_a_fence_that_never_signals, first, end);
    }
    tcase_add_test(tests, a_long_wait_gets_one_warning_and_goes_on);
}

} // namespace guest
