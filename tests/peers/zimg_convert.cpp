// SPDX-License-Identifier: LGPL-2.1-or-later
// zimg's bilinear conversion of a limited-range BT.709 I420 frame with MPEG-2 chroma to planar RGB.
//
//   zimg_convert WIDTH HEIGHT OUT_WIDTH OUT_HEIGHT < frame.i420 > frame.rgbp
#include <zimg.h>

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <vector>

namespace {

constexpr size_t alignment = 64;

struct Plane {
    Plane(size_t width, size_t height)
        : width(width), height(height), stride((width + alignment - 1) / alignment * alignment),
          bytes(static_cast<char *>(std::aligned_alloc(alignment, stride * height)), std::free)
    {
    }
    char *row(size_t y) const { return bytes.get() + y * stride; }

    size_t width, height, stride;
    std::unique_ptr<char, void (*)(void *)> bytes;
};

zimg_image_format rgb_format(const char *width, const char *height)
{
    zimg_image_format format;
    zimg_image_format_default(&format, ZIMG_API_VERSION);
    format.width = std::atoi(width);
    format.height = std::atoi(height);
    format.pixel_type = ZIMG_PIXEL_BYTE;
    format.color_family = ZIMG_COLOR_RGB;
    format.matrix_coefficients = ZIMG_MATRIX_RGB;
    format.pixel_range = ZIMG_RANGE_FULL;
    return format;
}

} // namespace

int main(int argc, char **argv)
{
    if (argc != 5)
        return EXIT_FAILURE;
    zimg_image_format from = rgb_format(argv[1], argv[2]);
    const zimg_image_format to = rgb_format(argv[3], argv[4]);
    from.color_family = ZIMG_COLOR_YUV;
    from.matrix_coefficients = ZIMG_MATRIX_BT709;
    from.pixel_range = ZIMG_RANGE_LIMITED;
    from.chroma_location = ZIMG_CHROMA_LEFT;
    from.subsample_w = from.subsample_h = 1;

    zimg_graph_builder_params params;
    zimg_graph_builder_params_default(&params, ZIMG_API_VERSION);
    params.resample_filter = params.resample_filter_uv = ZIMG_RESIZE_BILINEAR;
    const std::unique_ptr<zimg_filter_graph, void (*)(zimg_filter_graph *)> graph(
        zimg_filter_graph_build(&from, &to, &params), zimg_filter_graph_free);
    size_t scratch_size = 0;
    if (!graph || zimg_filter_graph_get_tmp_size(graph.get(), &scratch_size) != ZIMG_ERROR_SUCCESS)
        return EXIT_FAILURE;

    std::vector<Plane> inputs, outputs;
    zimg_image_buffer_const source = {ZIMG_API_VERSION};
    zimg_image_buffer target = {ZIMG_API_VERSION};
    for (int p = 0; p < 3; p++) {
        const Plane &input = inputs.emplace_back(from.width >> (p > 0), from.height >> (p > 0));
        const Plane &output = outputs.emplace_back(to.width, to.height);
        for (size_t y = 0; y < input.height; y++)
            if (std::fread(input.row(y), input.width, 1, stdin) != 1)
                return EXIT_FAILURE;
        source.plane[p] = {input.row(0), static_cast<ptrdiff_t>(input.stride), ZIMG_BUFFER_MAX};
        target.plane[p] = {output.row(0), static_cast<ptrdiff_t>(output.stride), ZIMG_BUFFER_MAX};
    }

    const Plane scratch(scratch_size, 1);
    if (zimg_filter_graph_process(graph.get(), &source, &target, scratch.row(0), nullptr, nullptr, nullptr, nullptr) !=
        ZIMG_ERROR_SUCCESS)
        return EXIT_FAILURE;
    for (const Plane &output : outputs)
        for (size_t y = 0; y < output.height; y++)
            std::fwrite(output.row(y), output.width, 1, stdout);
    return EXIT_SUCCESS;
}
