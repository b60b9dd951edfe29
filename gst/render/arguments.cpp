// SPDX-License-Identifier: LGPL-2.1-or-later
#include "render/arguments.hpp"

#include "plan/frame_layout.hpp"
#include "plan/held_lines.hpp"
#include "render/program_source.hpp"
#include "support/error.hpp"
#include "support/rounding.hpp"

#include <algorithm>
#include <bit>

namespace gstcl {
namespace {

// Every table begins where the widest vector of lanes may be loaded.
constexpr size_t table_alignment = 8;
constexpr size_t max_table_words = 1 << 28;

template <typename Range, typename Element, size_t count>
void assign(Element (&to)[count], const Range &from)
{
    std::transform(from.begin(), from.end(), to, [](auto value) { return static_cast<Element>(value); });
}

cl_int float_word(double value)
{
    return std::bit_cast<cl_int>(static_cast<float>(value));
}

std::array<int, 4> corners(const Rect &rect)
{
    return {rect.x, rect.y, rect.x + rect.width - 1, rect.y + rect.height - 1};
}

std::array<std::array<double, 4>, 4> rows_of(const ColourMatrix &matrix)
{
    return {matrix.rows[0], matrix.rows[1], matrix.rows[2], {matrix.alpha_factor, 0, 0, matrix.alpha_offset}};
}

void set_normalisation(KernelSettings &settings, const Normalisation &normalisation, SampleType type)
{
    const bool integer = type == SampleType::Uint8 || type == SampleType::Int8;
    // The kernel truncates to 0..255, and flips the top bit for int8.
    const double zero = integer ? normalisation.zero_point + (type == SampleType::Int8 ? 128.5 : 0.5) : 0;
    for (int c = 0; c < 3; c++) {
        const double scale = 1 / (normalisation.deviation[c] * (integer ? normalisation.quant_scale : 1));
        settings.tensor_scale[c] = static_cast<float>(scale);
        settings.tensor_bias[c] = static_cast<float>(zero - normalisation.mean[c] * scale);
    }
}

void set_colour(KernelSettings &settings, const Pass &pass, const Options &options)
{
    // The kernels truncate, so the half that rounds is added here, once.
    const SampleType type = pass.target.format.sample_type;
    const float half = type == SampleType::Video && pass.dither_step == 0 ? 0.5f : 0;
    const auto rows = rows_of(pass.matrix);
    assign(settings.border, pass.border);
    for (int c = 0; c < 4; c++) {
        std::copy(rows[c].begin(), rows[c].end(), &settings.matrix[4 * c]);
        settings.matrix[4 * c + 3] += half;
        settings.border[c] += half;
    }
    settings.luma_uses_chroma = pass.luma_uses_chroma();
    settings.quantizer = static_cast<float>(pass.dither_step);

    if (options.tensor)
        set_normalisation(settings, *options.tensor, type);
    if (pass.source.format.bayer) {
        const double range = (1u << pass.source.format.depth()) - 1 - options.bayer.black;
        settings.bayer_black = static_cast<float>(options.bayer.black);
        for (int c = 0; c < 3; c++)
            settings.bayer_gain[c] = static_cast<float>(options.bayer.gains[c] / range);
    }
}

void set_geometry(KernelSettings &settings, const Pass &pass)
{
    settings.src_width = pass.source.size.width;
    settings.src_height = pass.source.size.height;
    settings.dst_width = pass.target.size.width;
    settings.dst_height = pass.target.size.height;
    assign(settings.region, corners(pass.slots.front().placement.region));
    assign(settings.picture, corners(pass.slots.front().placement.picture));
    for (int plane = 0; plane < pass.target.format.planes; plane++)
        settings.dst_row_bytes[plane] = row_bytes(pass.target.format, plane, pass.target.size.width);
    if (pass.slots.size() > 1)
        settings.slot_bytes = static_cast<int>(packed_layout(pass.target.format, pass.target.size).bytes);
    if (pass.stencils) {
        const auto &[horizontal, vertical] = *pass.stencils;
        assign(settings.enlarge_x, horizontal.enlarge);
        assign(settings.enlarge_y, vertical.enlarge);
        assign(settings.reduce_x, horizontal.reduce);
        settings.reduce_y = vertical.reduce[2];
    }
}

// Rows come in twos, so that a work-item begins with a row of 4:2:0 chroma.
int item_rows(const Pass &pass, const Tuning &tuning)
{
    const Placement &placement = pass.slots.front().placement;
    const int lines = oriented(placement.region.size(), placement.orientation).height;
    const int rows = tuning.resample_rows * placement.picture.height / std::max({lines, placement.picture.height, 1});
    return std::max(2, rows / 2 * 2);
}

std::vector<cl_int> leading_data(const Pass &pass, const Options &options)
{
    std::vector<cl_int> words;
    std::transform(pass.curve.begin(), pass.curve.end(), std::back_inserter(words), float_word);
    if (options.function) {
        for (const auto &row : rows_of(pass.to_user))
            std::transform(row.begin(), row.end(), std::back_inserter(words), float_word);
        words.push_back(float_word(Grid{1 << pass.source.format.x_shift(), pass.source.cosited_x}.origin()));
        words.push_back(float_word(Grid{1 << pass.source.format.y_shift(), pass.source.cosited_y}.origin()));
        words.resize(user_parameters_at);
        words.insert(words.end(), options.parameters.begin(), options.parameters.end());
    }
    return words;
}

// A table is, for each group of lanes and each tap, the lanes' indices and then their weights. Slots with fewer taps
// than `count` are filled up with weights of zero. `sample_of` gives the output sample that a lane of a group makes.
template <typename SampleOf>
void write_taps(cl_int *table, const Taps &taps, int count, int groups, int lanes, SampleOf sample_of)
{
    if (taps.count == 0)
        return;
    const int last = static_cast<int>(taps.index.size()) / taps.count - 1;
    for (int group = 0; group < groups; group++)
        for (int lane = 0; lane < lanes; lane++) {
            const int from = std::min(sample_of(group, lane), last) * taps.count;
            for (int k = 0; k < count; k++) {
                cl_int *entry = &table[(group * count + k) * 2 * lanes + lane];
                entry[0] = taps.index[from + (k < taps.count ? k : std::max(0, taps.count - 2 + k % 2))];
                entry[lanes] = k < taps.count ? std::bit_cast<cl_int>(taps.weight[from + k]) : 0;
            }
        }
}

size_t aligned(size_t words)
{
    return round_up(words, table_alignment);
}

void append_taps(Arguments &arguments, const Pass &pass, int lanes)
{
    KernelSettings &settings = arguments.settings;
    const int blocks = divide_up(pass.target.size.width, 2 * lanes);
    const auto groups = [&](int pair) { return pair < 2 ? 2 * blocks : blocks; };
    const auto rows = [&](int pair) {
        return pair < 2 ? pass.target.size.height : ((pass.target.size.height - 1) >> pass.target.format.y_shift()) + 1;
    };

    settings.first_slot = static_cast<int>(aligned(arguments.tables.size()));
    size_t slot_words = table_alignment;
    const auto reserve = [&](size_t words) {
        if ((slot_words + words) * pass.slots.size() > max_table_words)
            throw Error(Error::Kind::Settings,
                        "The filter's tables would exceed the limit of 1 GiB. Use a narrower method or fewer regions.");
        return static_cast<int>(std::exchange(slot_words, slot_words + aligned(words)));
    };
    for (int pair = 0; pair < grid_pairs; pair++) {
        settings.single_line[pair] = true;
        for (const Slot &slot : pass.slots) {
            settings.single_line[pair] &= (pass.transposed() ? slot.across : slot.down)[pair].used <= 1;
            settings.across_taps[pair] = std::max(settings.across_taps[pair], slot.across[pair].count);
            settings.down_taps[pair] = std::max(settings.down_taps[pair], slot.down[pair].count);
        }
        settings.across_at[pair] = reserve(size_t{2} * lanes * groups(pair) * settings.across_taps[pair]);
        settings.down_at[pair] = reserve(size_t{2} * rows(pair) * settings.down_taps[pair]);
    }
    settings.slot_words = static_cast<int>(slot_words);
    arguments.tables.resize(settings.first_slot + slot_words * pass.slots.size());

    // On the full grid a block's even pixels are one group, and its odd pixels the next.
    const auto pixel_of = [&](int group, int lane) { return group / 2 * 2 * lanes + 2 * lane + group % 2; };
    const auto chroma_of = [&](int group, int lane) {
        return (group * 2 * lanes >> pass.target.format.x_shift()) + lane;
    };
    cl_int *table = &arguments.tables[settings.first_slot];
    for (const Slot &slot : pass.slots) {
        std::ranges::copy(corners(slot.placement.picture), table);
        for (int pair = 0; pair < grid_pairs; pair++) {
            write_taps(table + settings.across_at[pair], slot.across[pair], settings.across_taps[pair], groups(pair),
                       lanes,
                       [&](int group, int lane) { return pair < 2 ? pixel_of(group, lane) : chroma_of(group, lane); });
            write_taps(table + settings.down_at[pair],
                       pass.is_narrow() ? hold_lines(slot.down[pair], pass.transposed()) : slot.down[pair],
                       settings.down_taps[pair], rows(pair), 1, [](int row, int) { return row; });
        }
        table += slot_words;
    }
}

} // namespace

Arguments make_arguments(const Pass &pass, const Options &options, const Tuning &tuning)
{
    Arguments arguments = {.tables = leading_data(pass, options)};
    set_colour(arguments.settings, pass, options);
    set_geometry(arguments.settings, pass);
    arguments.settings.item_rows = item_rows(pass, tuning);
    append_taps(arguments, pass, tuning.lanes);
    return arguments;
}

} // namespace gstcl
