// SPDX-License-Identifier: LGPL-2.1-or-later
// Values that can be honoured, but can hardly be what the user meant.
#include "check/lut_file.hpp"

using namespace support;

namespace {

const std::string camera = video_caps("NV12", 64, 48);

// Exactly one warning has to have these words, or there must be none if they are empty.
void expect_warning(const std::string &line, const std::string &words, const std::string &input = camera)
{
    const Harness harness(line);
    harness.set_caps(input, "ANY");
    fail_unless(harness.output_caps() != nullptr, "%s: %s", line.c_str(), harness.messages().c_str());
    fail_unless(harness.warnings().size() == (words.empty() ? 0 : 1), "%s: %s", line.c_str(),
                harness.messages().c_str());
    EXPECT_MENTION(harness.warnings(), words);
}

GST_START_TEST(the_numbers_of_a_tensor)
{
    for (const auto &[values, words] :
         {std::pair("mean=<123.7,116.3,103.5> std=<58.4,57.1,57.4>", "mean is beyond 1"),
          {"mean=<-127.5,-127.5,-127.5>", "mean is beyond 1"},
          {"std=<255,255,255>", "std is far above 1"},
          {"data-type=uint8 quant-scale=1", "fewer than 8 levels"},
          {"data-type=int8", "saturate"},
          {"data-type=uint8 mean=<0.5,0.5,0.5> std=<0.5,0.5,0.5> quant-scale=0.0078", "saturate"},
          {"data-type=uint8", ""},
          {"data-type=int8 quant-zero-point=-128", ""},
          {"data-type=int8 mean=<0.485,0.456,0.406> std=<0.229,0.224,0.225> quant-scale=0.0187 quant-zero-point=-14",
           ""},
          {"std=<0.003922,0.003922,0.003922>", ""}})
        expect_warning(std::string("cltensor ") + values, words);
}
GST_END_TEST

GST_START_TEST(the_keywords_and_entries_of_a_lut)
{
    const std::string cube = "LUT_3D_SIZE 2\n" + lut_entries(8), curves = "LUT_1D_SIZE 2\n0 0 0\n";
    for (const auto &[text, words] : {std::pair("LUT_1D_INPUT_RANGE 0 2\n" + cube, "LUT_1D_INPUT_RANGE"),
                                      {"LUT_3D_INPUT_RANGE 0 2\n" + curves + "1 1 1\n", "LUT_3D_INPUT_RANGE"},
                                      {"LUT_3D_INPUT_RANGE 0 2\nDOMAIN_MAX 1 1 1\n" + cube, "LUT_3D_INPUT_RANGE"},
                                      {"LUT_OUT_VIDEO_RANGE\n" + cube, "LUT_OUT_VIDEO_RANGE"},
                                      {curves + "1023 1023 1023\n", "far above 1"},
                                      {"LUT_3D_INPUT_RANGE 0 2\nDOMAIN_MAX 2 2 2\n" + cube, ""}})
        expect_warning("clconvert" + LutFile(text).setting(), words);
}
GST_END_TEST

GST_START_TEST(gains_and_calibrations)
{
    expect_warning("clconvert white-balance=<480,256,400>", "white-balance", bayer_caps("rggb", 64, 48));
    expect_warning("clconvert camera-matrix=<50,4,32,0,50,24,0,0,1>", "has a skew");
    expect_warning("clconvert camera-matrix=<50,0,32,0,50,24,0,0,1>", "");
}
GST_END_TEST

Suite *unlikely_values_suite()
{
    const auto [suite, tests] = new_suite("unlikely_values");
    tcase_add_test(tests, the_numbers_of_a_tensor);
    tcase_add_test(tests, the_keywords_and_entries_of_a_lut);
    tcase_add_test(tests, gains_and_calibrations);
    return suite;
}

} // namespace

GST_CHECK_MAIN(unlikely_values)
