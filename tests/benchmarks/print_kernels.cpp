// SPDX-License-Identifier: LGPL-2.1-or-later
// Writes the source of each kernel that a small GPU launches for a job, and prints the launches as lines of JSON:
//   print-kernels FOLDER KIND exact|fast bilinear|bilinear2|catrom|lanczos|opencv-area identity|180|90r
//                 stretch|bars|zoom none|turn|pinhole|fisheye|map
//                 none|pq|hlg|to-pq|to-hlg|cube|curves|linear|weighted|directional|developed
//                 FORMAT WIDTH HEIGHT FORMAT|tensor WIDTH HEIGHT
//   print-kernels FOLDER fill|pixelate|blend|blend-with-alpha|deinterlace FORMAT WIDTH HEIGHT
// It calls no OpenCL.
#include "exec/kernel_choice.hpp"
#include "exec/program_text.hpp"
#include "nodes/fields/deinterlacer.hpp"
#include "nodes/paint/fill.hpp"
#include "nodes/paint/layer_drawer.hpp"
#include "nodes/paint/mask_painter.hpp"
#include "nodes/paint/mask_table.hpp"
#include "opencl/binary_cache.hpp"
#include "support/text.hpp"

#include <cstring>
#include <fstream>
#include <iostream>
#include <map>

using namespace gstcl;

namespace {

Picture picture_from(std::span<const std::string> words)
{
    const Size size = {std::stoi(words[1]), std::stoi(words[2])};
    if (words[0] == "tensor" || words[0] == "half-tensor")
        return {
            tensor_format(words[0] == "tensor" ? SampleType::Float32 : SampleType::Float16, ChannelOrder::Rgb, true),
            size};
    if (const auto bayer = bayer_format(words[0]))
        return {*bayer, size};
    const PixelFormat *format = video_format(gst_video_format_from_string(words[0].c_str()));
    if (!format)
        throw std::runtime_error("unknown format " + words[0]);
    Picture picture = {.format = *format, .size = size, .cosited_x = true};
    if (format->model == ColourModel::Yuv)
        gst_video_colorimetry_from_string(&picture.colorimetry, "bt709");
    return picture;
}

void add_colour(Scene &scene, const std::string &word)
{
    ColourOptions &colour = scene.options.colour;
    colour = {.linear_light = word == "linear", .allows_tone_mapping = true, .weights_by_alpha = word == "weighted"};
    if (word == "pq" || word == "hlg")
        gst_video_colorimetry_from_string(&scene.source.colorimetry, ("bt2100-" + word).c_str());
    if (word.starts_with("to-"))
        gst_video_colorimetry_from_string(&scene.target.colorimetry, ("bt2100-" + word.substr(3)).c_str());
    Lut lut;
    (word == "cube" ? lut.cube : lut.curves) = Lut::Table{2};
    if (word == "cube" || word == "curves")
        colour.lut = std::make_shared<const Lut>(lut);
    if (word == "directional")
        scene.options.raw.demosaic = Demosaic::Directional;
    if (word == "developed")
        scene.options.raw = {.white_balance = WhiteBalance::GrayWorld, .transfer = RawTransfer::Bt709};
}

Scene scene_from(std::span<const std::string> words)
{
    static const std::map<std::string, Method> methods = {{"bilinear", Method::Bilinear},
                                                          {"bilinear2", Method::Bilinear2},
                                                          {"catrom", Method::Catrom},
                                                          {"lanczos", Method::Lanczos},
                                                          {"opencv-area", Method::OpencvArea}};
    static const std::map<std::string, Orientation> orientations = {
        {"identity", {}}, {"180", {false, true, true}}, {"90r", {true, true, false}}};
    Scene scene = {picture_from(words.subspan(6)), picture_from(words.subspan(9))};
    add_colour(scene, words[5]);
    scene.options.precision = words[0] == "fast" ? Precision::Fast : Precision::Exact;
    scene.options.filtering.method = methods.at(words[1]);
    if (words[9] == "tensor")
        scene.options.tensor.emplace();
    const Fit fit = scene.options.tensor || words[3] == "bars" ? Fit::Letterbox : Fit::Stretch;
    const auto [width, height] = scene.source.size;
    const Rect region =
        words[3] == "zoom" ? Rect{width / 8, height / 8, 3 * width / 4, 3 * height / 4} : whole(scene.source.size);
    scene.placements = {place(region, {}, orientations.at(words[2]), fit, scene.target.size, {})};
    if (words[3] == "zoom")
        scene.placements.front().inset = {0.3, 0.3, 0.3, 0.3};
    if (words[4] != "none") {
        Warp warp = warp_of(scene.placements.front());
        if (words[4] == "map")
            warp.correction.map = std::make_shared<const PixelMap>(Size{1, 1}, std::vector<float>(2));
        else if (words[4] != "turn")
            warp.correction.lens = Lens{words[4] == "fisheye" ? LensModel::Fisheye : LensModel::Pinhole};
        scene.placements.front().warp = std::make_shared<const Warp>(std::move(warp));
    }
    return scene;
}

// The most turns that the loop over a wide filter's taps takes. A warp has one over its rows, and with a cubic that
// reduces nothing, two pairs of taps in each of four rows. The other fast kernels have no loop but at an edge.
int loop_turns(const KernelSpec &spec, const PixelFormat &target)
{
    for (const KernelSpec::Value &value : spec.values()) {
        Int4 numbers = {};
        if (const auto *number = std::get_if<KernelSpec::Number>(&value.argument))
            std::memcpy(numbers.data(), number->bytes.data(), sizeof numbers);
        if (value.name == "entry_words")
            return numbers[0] / 2 - 1;
        if (value.name == "takes_nearest" || value.name == "is_sinc")
            return (value.name == "is_sinc" ? 16 : 2) << target.y_shift();
        if (value.name == "concludes")
            return numbers[0] != 0 ? 4 * GrayWorld::grid_side : GrayWorld::grid_side / 4;
        if (value.name == "pair_count")
            return std::ranges::max(numbers);
    }
    return 1;
}

void print_launch(const std::string &folder, const Node &node, int turns, uint64_t frame_bytes = 0)
{
    const std::string text = program_text(node.spec);
    const std::string stem = BinaryCache::key_of({text}).substr(0, 12);
    const std::string_view sampler = node.spec.files().back().file->stem;
    const size_t items = node.items[0] * node.items[1] * node.items[2];
    // Of a row of blocks, only the last runs the loops for a chunk that is cut off.
    const size_t edge_items = node.is_edge ? items : sampler == "blocks" ? std::max(node.items[0], node.items[1]) : 0;
    std::ofstream(concat(folder, "/", stem, ".cl")) << text;
    std::cout << R"({"file": ")" << stem << R"(.cl", "sampler": ")" << sampler << R"(", "is_edge": )" << std::boolalpha
              << node.is_edge << R"(, "items": )" << items << R"(, "edge_items": )" << edge_items << R"(, "turns": )"
              << turns << R"(, "frame_bytes": )" << frame_bytes << "}\n";
}

// Like GStreamer's own layout, this one has rows of whole words. No kernel depends on the number of tiles.
Planes planes_of(const Picture &picture)
{
    return {{}, packed_layout(picture.format, picture.size, picture.format.tiling ? 128 : 4)};
}

void print_launches(const std::string &folder, const KernelChoice &choice, const Scene &scene, uint64_t bytes)
{
    const DeviceTraits traits = {choice.kind, false, scene.options.precision == Precision::Fast, choice.small_blocks};
    const Planes source = planes_of(scene.source);
    const Planes target = planes_of(scene.target);
    const auto blocks = BlockPlanner().next_frame(std::make_shared<const Scene>(scene), traits, source, target);
    if (const auto halves = blocks ? std::nullopt : split_into_halves(scene)) {
        for (const auto &half : *halves)
            print_launches(folder, choice, *half, bytes);
        return;
    }
    LastingResources lasting;
    const Conversion conversion(scene, traits, lasting, blocks);
    const Nodes nodes = conversion.nodes(source, target);
    // A bilinear warp makes its chroma once, and then loops over the rows of luma. The kernel for a gray target is one
    // turn of that loop, with a little to spare.
    const bool loops_over_luma = conversion.steps().size() == 1 && conversion.steps().front()->is_warped() &&
                                 scene.options.filtering.method == Method::Bilinear &&
                                 scene.target.format.y_shift() == 1;
    for (const Node &node : nodes)
        print_launch(folder, node, loops_over_luma ? 1 : loop_turns(node.spec, scene.target.format), bytes);
    if (!loops_over_luma)
        return;
    Scene gray = scene;
    gray.target.format = *video_format(GST_VIDEO_FORMAT_GRAY8);
    const Conversion turn(gray, traits, lasting);
    for (Node &node : turn.nodes(source, target)) {
        node.items[1] = nodes.front().items[1];
        print_launch(folder, node, 3);
    }
}

// The kernel covers the whole picture. Unpacking is counted in full, although one buffer serves two frames.
void print_other_work(const std::string &folder, const std::string &kernel, const Picture &picture)
{
    const Planner::Context context = {{KernelKind::Mobile}};
    Planner planner(context);
    const Canvas canvas = {&picture, planes_of(picture)};
    const Rect all = whole(picture.size);
    const Picture progressive = {deinterlaced_format(picture.format), picture.size};
    Deinterlacer deinterlacer;
    LayerDrawer drawer;
    MaskPainter masks;
    int turns = 1;
    if (kernel == "deinterlace") {
        FieldTask task = {&picture, &progressive, DeinterlaceMethod::Yadif};
        task.fields.fill({canvas.planes});
        deinterlacer.add(planner, task);
    } else if (kernel == "fill") {
        add_fill(planner, canvas, {all});
    } else if (kernel == "pixelate") {
        masks.add(planner, std::make_shared<const Scene>(Scene{picture, picture, {{all, all}}}), canvas.planes,
                  {.shapes = {Shape(area_of(all))}, .style = MaskStyle::Pixelate});
        turns = mask_piece_size.height;
    } else {
        Layer layer = {{picture, picture, {{all, all}}}, 0.5};
        layer.scene.source.format = *video_format(kernel == "blend" ? GST_VIDEO_FORMAT_BGRx : GST_VIDEO_FORMAT_BGRA);
        drawer.add(planner, canvas, std::make_shared<const Layer>(layer), planes_of(layer.scene.source), false);
        // The nodes before the blend draw the layer's patch.
        return print_launch(folder, planner.plan().nodes.back(), turns);
    }
    for (const Node &node : planner.plan().nodes)
        print_launch(folder, node, turns);
}

} // namespace

int main(int argc, char **argv)
try {
    gst_init(nullptr, nullptr);
    const std::vector<std::string> words(argv + 1, argv + argc);
    const auto choice = words.size() == 14 ? parse_kernel_choice(words[1]) : std::nullopt;
    if (choice) {
        const Scene scene = scene_from(std::span(words).subspan(2));
        print_launches(words[0], *choice, scene,
                       packed_layout(scene.source.format, scene.source.size).bytes +
                           packed_layout(scene.target.format, scene.target.size).bytes);
    } else if (words.size() == 5) {
        print_other_work(words[0], words[1], picture_from(std::span(words).subspan(2)));
    } else {
        throw std::runtime_error("usage: see the top of tests/benchmarks/print_kernels.cpp");
    }
} catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return 1;
}
