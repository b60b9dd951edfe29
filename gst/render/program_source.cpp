// SPDX-License-Identifier: LGPL-2.1-or-later
#include "render/program_source.hpp"

#include "kernel_sources.h"
#include "support/text.hpp"

#include <algorithm>

namespace gstcl {
namespace {

using Role = UserArgument::Role;

class Definitions {
public:
    template <typename Value>
    void define(const std::string &name, const Value &value)
    {
        text_ += concat("#define ", name, " ", value, "\n");
        undoing_ += concat("#undef ", name.substr(0, name.find('(')), "\n");
    }

    // A macro of one index, which even a compiler that folds no constant arrays reduces to a number.
    template <typename Function>
    void define_table(const std::string &name, size_t count, Function value_at)
    {
        define(name + "(i)", choice("i", count, value_at));
    }

    template <typename Function>
    static std::string choice(const char *index, size_t count, Function value_at)
    {
        std::string text = "(";
        for (size_t i = 0; i + 1 < count; i++)
            text += concat("(", index, ") == ", i, " ? ", value_at(i), " : ");
        return concat(text, value_at(count - 1), ")");
    }

    const std::string &text() const { return text_; }
    const std::string &undoing() const { return undoing_; }

private:
    std::string text_;
    std::string undoing_;
};

int component_mask(const PixelFormat &format)
{
    return (1 << format.components.size()) - 1;
}

int components_in(const PixelFormat &format, int plane)
{
    int mask = 0;
    for (size_t c = 0; c < format.components.size(); c++)
        mask |= format.components[c].plane == plane ? 1 << c : 0;
    return mask;
}

// The bytes of a plane that belong to two pixels.
int lane_bytes(const PixelFormat &format, int plane)
{
    if (format.packing() == Packing::Iyu1)
        return 3;
    const Component &coarsest = format.coarsest_in(plane);
    return coarsest.group_bits / 8 * (coarsest.x_shift == 0 ? 2 : 1);
}

// The x of BGRx and its kin.
uint32_t unused_bits(const PixelFormat &format)
{
    if (format.components.size() != 3 || format.planes != 1 || format.depth() != 8 ||
        format.components[0].group_bits != 32)
        return 0;
    uint32_t unused = ~0u;
    for (const Component &component : format.components)
        unused &= ~(0xffu << component.bits[0]);
    return unused;
}

void define_format(Definitions &out, const std::string &prefix, const PixelFormat &format)
{
    const auto &components = format.components;
    const auto each_component = [&](const char *name, auto value) {
        out.define_table(prefix + name, components.size(), [&](size_t c) { return value(components[c]); });
    };
    const auto each_plane = [&](const char *name, auto value) {
        out.define_table(prefix + name, format.planes, value);
    };

    out.define(prefix + "COMPONENTS", component_mask(format));
    out.define(prefix + "PLANES", format.planes);
    out.define(prefix + "X_SHIFT", format.x_shift());
    out.define(prefix + "Y_SHIFT", format.y_shift());
    out.define(prefix + "SWAP_MASK", format.swap_mask);
    each_component("PLANE", [](const Component &c) { return c.plane; });
    each_component("DEPTH", [](const Component &c) { return c.depth; });
    each_component("BIT", [](const Component &c) { return c.bits[0]; });
    each_component("GROUP_BITS", [](const Component &c) { return c.group_bits; });
    each_plane("PLANE_COMPONENTS", [&](int p) { return components_in(format, p); });
    each_plane("PLANE_X_SHIFT", [&](int p) { return format.coarsest_in(p).x_shift; });
    each_plane("PLANE_Y_SHIFT", [&](int p) { return format.coarsest_in(p).y_shift; });
    each_plane("CELL_BYTES", [&](int p) { return format.coarsest_in(p).group_bits / 8; });
    each_plane("LANE_BYTES", [&](int p) { return lane_bytes(format, p); });
}

void define_fetching(Definitions &out, const PixelFormat &format)
{
    const auto &components = format.components;
    out.define_table("SRC_GROUP_SAMPLES", components.size(), [&](size_t c) { return components[c].bits.size(); });
    out.define("SRC_GROUP_BIT(c, k)", Definitions::choice("c", components.size(), [&](size_t c) {
                   return Definitions::choice("k", components[c].bits.size(),
                                              [&](size_t k) { return components[c].bits[k]; });
               }));
    out.define("SRC_MSB_FIRST", format.msb_first);
    out.define("SRC_PALETTE", format.palette);
    out.define("SRC_TILES", !format.tiling ? "0" : format.tiling->z_flipped ? "TILES_ZFLIPZ" : "TILES_LINEAR");
    if (format.tiling) {
        out.define_table("SRC_TILE_BYTES", format.planes, [&](size_t p) { return format.tiling->row_bytes[p]; });
        out.define_table("SRC_TILE_ROWS", format.planes, [&](size_t p) { return format.tiling->rows[p]; });
    }
    if (format.bayer) {
        out.define("SRC_RED_X", format.bayer->red_x);
        out.define("SRC_RED_Y", format.bayer->red_y);
    }
}

void define_stages(Definitions &out, const Pass &pass, const Options &options, const Tuning &tuning)
{
    const PixelFormat &target = pass.target.format;
    out.define("IN_COMPONENTS", component_mask(pass.sampled.format) & (target.has_alpha() ? 15 : 7));
    out.define("IN_X_SHIFT", pass.sampled.format.x_shift());
    out.define("IN_Y_SHIFT", pass.sampled.format.y_shift());
    out.define("IN_WIDTH(settings)", options.function ? "(settings)->dst_width" : "(settings)->src_width");
    out.define("TRANSPOSED", pass.transposed());
    out.define_table("ACROSS_TAPS", grid_pairs, [&](size_t i) { return pass.fixed_across[i]; });
    out.define_table("DOWN_TAPS", grid_pairs, [&](size_t i) { return pass.fixed_down[i]; });
    out.define("SEPARABLE",
               tuning.separable && !pass.is_narrow() && !pass.transposed() && pass.sampled.format.x_shift() < 2);
    out.define("HOLD_LINES", tuning.holds_lines || pass.transposed());
    out.define("SHARING_ROWS", tuning.sharing_rows(pass));
    out.define("CHROMA_INPUTS", pass.chroma_inputs());
    out.define("CURVE_STEPS", pass.curve.empty() ? 0 : curve_steps);
    out.define("DITHER", pass.dither_step != 0);
    out.define("TENSOR", options.tensor.has_value());
    out.define("BATCH", options.batch);
    out.define("DST_SAMPLES", static_cast<int>(target.sample_type));
    out.define("DST_PACKING", static_cast<int>(target.packing().value()));
    out.define("DST_UNUSED_BITS", concat(unused_bits(target), "u"));
}

std::string parameter_expression(const UserArgument &argument, int &word)
{
    std::vector<std::string> words;
    words.reserve(argument.count);
    for (int i = 0; i < argument.count; i++)
        words.push_back(concat("as_", argument.scalar, "(tables[", word++, "])"));
    return argument.count == 1 ? words.front()
                               : concat("(", argument.scalar, argument.count, ")(", join(words, ", "), ")");
}

// In the terms of gstcl_call_user's own arguments.
std::string argument_expression(const UserArgument &argument, int &word)
{
    switch (argument.role) {
    case Role::Input:
        return "from";
    case Role::Position:
        return "to";
    case Role::InPlane:
        return concat("source_at(&from, ", argument.plane, ", 0)");
    case Role::OutPlane:
        return concat("target_at(&to, ", argument.plane, ", 0)");
    case Role::InStride:
        return concat("from.settings->src_stride[", argument.plane, "]");
    case Role::OutStride:
        return concat("from.settings->dst_stride[", argument.plane, "]");
    case Role::InWidth:
        return "from.settings->src_width";
    case Role::InHeight:
        return "from.settings->src_height";
    case Role::OutWidth:
        return "from.settings->dst_width";
    case Role::OutHeight:
        return "from.settings->dst_height";
    default:
        return parameter_expression(argument, word);
    }
}

// The user's code comes last, so that its macros and its mistakes touch nothing else.
std::string user_call(const UserFunction &function, const Definitions &definitions)
{
    std::vector<std::string> arguments;
    arguments.reserve(function.arguments.size());
    int word = user_parameters_at;
    for (const UserArgument &argument : function.arguments)
        arguments.push_back(argument_expression(argument, word));
    std::string file_name = function.file_name;
    std::replace_if(
        file_name.begin(), file_name.end(), [](char c) { return c == '"' || c == '\\' || c == '\n'; }, '_');
    return concat(definitions.undoing(), "#undef READ_SAMPLES\n", kernels::hide_internals, "#line 1 \"", file_name,
                  "\"\n", function.source,
                  "\n\n#undef Source\n#undef Target\n#undef source_at\n#undef target_at\n#line 1 \"call\"\n",
                  function.raw ? "void gstcl_call_user(Source from, Target to, global const int *tables) { "
                               : "float4 gstcl_call_user(Input from, int2 to, global const int *tables) { return ",
                  function.name, "(", join(arguments, ", "), "); }\n");
}

std::string reader_of(const Pass &pass, const Options &options, bool regular)
{
    const auto general = [](const char *function) {
        return concat("#define READ_SAMPLES ", function, "\n", kernels::read_general);
    };
    if (options.function)
        return concat(kernels::fetch, kernels::user_input, kernels::user_pixels, general("compute_samples"));
    if (pass.source.format.bayer)
        return concat(kernels::fetch, kernels::demosaic, general("demosaic"));
    return regular ? kernels::read_regular : concat(kernels::fetch, general("fetch_samples"));
}

} // namespace

bool suits_regular_reader(const Pass &pass, const DevicePlanes &planes, const Tuning &tuning)
{
    const PixelFormat &format = pass.source.format;
    // It reads two samples of a row at a time.
    if (!format.is_regular() || pass.source.size.width <= 1 << format.x_shift())
        return false;
    return tuning.any_alignment ||
           std::all_of(format.components.begin(), format.components.end(), [&](const Component &c) {
               const int alignment = c.group_bits == 24 ? 1 : std::min(c.group_bits / 8, 4);
               return planes[c.plane].offset % alignment == 0 && planes[c.plane].stride % alignment == 0;
           });
}

std::string program_source(const Pass &pass, const Options &options, const Tuning &tuning, bool regular_reader)
{
    Definitions definitions;
    definitions.define("LANES", tuning.lanes);
    if (options.function && options.function->raw)
        return concat(definitions.text(), kernels::settings, kernels::lanes, kernels::user_raw,
                      user_call(*options.function, definitions));

    definitions.define("ANY_ALIGNMENT", tuning.any_alignment);
    define_format(definitions, "SRC_", pass.source.format);
    define_fetching(definitions, pass.source.format);
    define_format(definitions, "DST_", pass.target.format);
    define_stages(definitions, pass, options, tuning);

    // Both samplers go into one program, so that no change of size needs a build.
    const bool may_be_direct =
        !pass.transposed() && !options.batch && pass.sampled.format.x_shift() < 2 && pass.target.format.x_shift() < 2;
    return concat(definitions.text(), kernels::settings, kernels::lanes, kernels::access,
                  reader_of(pass, options, regular_reader), kernels::colour, kernels::write,
                  may_be_direct ? kernels::direct : "", kernels::taps,
                  pass.is_narrow() ? kernels::filter_narrow : kernels::filter_wide, kernels::resample,
                  options.function ? user_call(*options.function, definitions) : "");
}

const char *kernel_name(const Pass &pass, const Options &options)
{
    if (options.function && options.function->raw)
        return "gstcl_raw";
    return pass.stencils ? "gstcl_direct" : "gstcl_resample";
}

} // namespace gstcl
