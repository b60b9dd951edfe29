// SPDX-License-Identifier: LGPL-2.1-or-later
#include "image/colour.hpp"

#include "image/tone_map.hpp"

#include <cmath>

namespace gstcl {
namespace {

constexpr double negligible = 1e-9;

// From Y'CbCr or R'G'B' of nominal range to code values.
ColourMatrix to_codes(const PixelFormat &format, ColourModel model, GstVideoColorRange range)
{
    ColourMatrix matrix;
    if (format.sample_type != SampleType::Video)
        return matrix;
    for (size_t c = 0; c < 3; c++) {
        const int depth = format.components[c < format.components.size() ? c : 0].depth;
        const bool chroma = model == ColourModel::Yuv && c > 0;
        const double step = std::ldexp(1, depth - 8);
        if (range == GST_VIDEO_COLOR_RANGE_16_235) {
            matrix.rows[c][c] = (chroma ? 224 : 219) * step;
            matrix.rows[c][3] = (chroma ? 128 : 16) * step;
        } else {
            matrix.rows[c][c] = 256 * step - 1;
            matrix.rows[c][3] = chroma ? 128 * step : 0;
        }
    }
    if (format.has_alpha())
        matrix.alpha_factor = (1 << format.components[3].depth) - 1;
    return matrix;
}

ColourMatrix rgb_to_ycbcr(GstVideoColorMatrix standard)
{
    double kr = 0;
    double kb = 0;
    if (!gst_video_color_matrix_get_Kr_Kb(standard, &kr, &kb))
        gst_video_color_matrix_get_Kr_Kb(GST_VIDEO_COLOR_MATRIX_BT601, &kr, &kb);
    const double kg = 1 - kr - kb;
    const double cb = 0.5 / (1 - kb);
    const double cr = 0.5 / (1 - kr);
    return {{{{kr, kg, kb, 0}, {-kr * cb, -kg * cb, 0.5, 0}, {0.5, -kg * cr, -kb * cr, 0}}}};
}

ColourMatrix balancing(const Balance &balance, GstVideoColorMatrix standard)
{
    // videobalance adds 255 times the brightness to codes that have 219 from black to white.
    const double lift = balance.brightness * 255 / 219;
    const double cosine = balance.saturation * std::cos(G_PI * balance.hue);
    const double sine = balance.saturation * std::sin(G_PI * balance.hue);
    const ColourMatrix in_ycbcr = {{{{balance.contrast, 0, 0, lift}, {0, cosine, sine, 0}, {0, -sine, cosine, 0}}}};
    return rgb_to_ycbcr(standard).inverse().after(in_ycbcr.after(rgb_to_ycbcr(standard)));
}

ColourMatrix encoding(const PixelFormat &format, ColourModel model, GstVideoColorRange range,
                      GstVideoColorMatrix standard)
{
    const ColourMatrix codes = to_codes(format, model, range);
    return model == ColourModel::Rgb ? codes : codes.after(rgb_to_ycbcr(standard));
}

ColourMatrix decoding(const PixelFormat &format, ColourModel model, GstVideoColorRange range,
                      GstVideoColorMatrix standard)
{
    if (format.model != ColourModel::Gray)
        return encoding(format, model, range, standard).inverse();
    const ColourMatrix spread = {{{{1, 0, 0, 0}, {1, 0, 0, 0}, {1, 0, 0, 0}}}};
    return spread.after(to_codes(format, ColourModel::Gray, range).inverse());
}

} // namespace

ColourMatrix ColourMatrix::after(const ColourMatrix &first) const
{
    ColourMatrix product = {{}, alpha_factor * first.alpha_factor, alpha_factor * first.alpha_offset + alpha_offset};
    for (int row = 0; row < 3; row++) {
        product.rows[row] = {0, 0, 0, rows[row][3]};
        for (int column = 0; column < 4; column++)
            for (int k = 0; k < 3; k++)
                product.rows[row][column] += rows[row][k] * first.rows[k][column];
    }
    return product;
}

ColourMatrix ColourMatrix::inverse() const
{
    const auto cofactor = [&](int row, int column) {
        const auto at = [&](int down, int across) { return rows[(row + down) % 3][(column + across) % 3]; };
        return at(1, 1) * at(2, 2) - at(1, 2) * at(2, 1);
    };
    const double determinant = rows[0][0] * cofactor(0, 0) + rows[0][1] * cofactor(0, 1) + rows[0][2] * cofactor(0, 2);
    ColourMatrix result = {.alpha_factor = 1 / alpha_factor, .alpha_offset = -alpha_offset / alpha_factor};
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++) {
            result.rows[row][column] = cofactor(column, row) / determinant;
            result.rows[row][3] -= result.rows[row][column] * rows[column][3];
        }
    return result;
}

std::array<double, 4> ColourMatrix::apply(const std::array<double, 4> &colour) const
{
    std::array<double, 4> result = {0, 0, 0, alpha_factor * colour[3] + alpha_offset};
    for (int c = 0; c < 3; c++)
        result[c] = rows[c][0] * colour[0] + rows[c][1] * colour[1] + rows[c][2] * colour[2] + rows[c][3];
    return result;
}

bool ColourMatrix::uses(int output, int input) const
{
    return std::abs(rows[output][input]) > negligible;
}

bool ColourMatrix::is_identity(const PixelFormat &format) const
{
    const auto near = [](double a, double b) { return std::abs(a - b) < 1e-6; };
    for (int row = 0; row < (format.model == ColourModel::Gray ? 1 : 3); row++)
        for (int column = 0; column < 4; column++)
            if (!near(rows[row][column], row == column ? 1 : 0))
                return false;
    return !format.has_alpha() || (near(alpha_factor, 1) && near(alpha_offset, 0));
}

ColourMatrix rgb_to_xyz(GstVideoColorPrimaries primaries)
{
    const GstVideoColorPrimariesInfo &p = *gst_video_color_primaries_get_info(primaries);
    const ColourMatrix chromaticities = {
        {{{p.Rx, p.Gx, p.Bx, 0}, {p.Ry, p.Gy, p.By, 0}, {1 - p.Rx - p.Ry, 1 - p.Gx - p.Gy, 1 - p.Bx - p.By, 0}}}};
    const auto gains = chromaticities.inverse().apply({p.Wx / p.Wy, 1, (1 - p.Wx - p.Wy) / p.Wy, 0});
    return chromaticities.after({{{{gains[0], 0, 0, 0}, {0, gains[1], 0, 0}, {0, 0, gains[2], 0}}}});
}

ColourMatrix between_primaries(GstVideoColorPrimaries from, GstVideoColorPrimaries to)
{
    if (from == GST_VIDEO_COLOR_PRIMARIES_UNKNOWN || to == GST_VIDEO_COLOR_PRIMARIES_UNKNOWN || from == to)
        return {};
    return rgb_to_xyz(to).inverse().after(rgb_to_xyz(from));
}

bool converts_signal(const Picture &input, const Picture &output, const ColourOptions &options)
{
    const GstVideoTransferFunction from = input.colorimetry.transfer;
    const GstVideoTransferFunction to = output.colorimetry.transfer;
    return options.allows_tone_mapping && from != to && (is_hdr(from) || is_hdr(to));
}

ColourMatrices colour_matrices(const Picture &input, const Picture &output, const ColourOptions &options)
{
    ColourModel in_model = input.format.model;
    ColourModel out_model = output.format.model;
    GstVideoColorRange in_range = input.colorimetry.range;
    GstVideoColorMatrix in_matrix = input.colorimetry.matrix;
    GstVideoColorMatrix out_matrix = output.colorimetry.matrix;
    const bool both_yuv = in_model == ColourModel::Yuv && out_model == ColourModel::Yuv;

    if (options.matrix_mode == GST_VIDEO_MATRIX_MODE_NONE) {
        // Gray output then takes the first component, as it takes luma.
        in_model = out_model = out_model == ColourModel::Gray ? ColourModel::Yuv : out_model;
        in_range = output.colorimetry.range;
        in_matrix = out_matrix;
    } else if (both_yuv && options.matrix_mode == GST_VIDEO_MATRIX_MODE_OUTPUT_ONLY) {
        in_matrix = out_matrix;
    } else if ((both_yuv && options.matrix_mode == GST_VIDEO_MATRIX_MODE_INPUT_ONLY) ||
               (in_model == ColourModel::Yuv && out_model == ColourModel::Gray)) {
        out_matrix = in_matrix;
    }

    ColourMatrices matrices = {.decode = decoding(input.format, in_model, in_range, in_matrix),
                               .balance =
                                   balancing(options.balance, out_model == ColourModel::Rgb ? in_matrix : out_matrix),
                               .encode = encoding(output.format, out_model, output.colorimetry.range, out_matrix)};
    if (options.matrix_mode == GST_VIDEO_MATRIX_MODE_NONE && input.format.sample_type != SampleType::Video) {
        // This mode reinterprets codes, and the floats of a developed mosaic are none. They count as 16-bit codes.
        const PixelFormat codes = rgb16_format(input.format.has_alpha());
        matrices.decode = decoding(codes, in_model, in_range, in_matrix)
                              .after(to_codes(codes, ColourModel::Rgb, GST_VIDEO_COLOR_RANGE_0_255));
    }
    if (options.converts_primaries && !converts_signal(input, output, options))
        matrices.primaries = between_primaries(input.colorimetry.primaries, output.colorimetry.primaries);
    if (!input.format.has_alpha() || options.alpha_mode == GST_VIDEO_ALPHA_MODE_SET) {
        matrices.decode.alpha_factor = 0;
        matrices.decode.alpha_offset = options.alpha_value;
    } else if (options.alpha_mode == GST_VIDEO_ALPHA_MODE_MULT) {
        matrices.primaries.alpha_factor = options.alpha_value;
    }
    return matrices;
}

std::array<double, 4> code_values(uint32_t argb, const Picture &picture)
{
    const auto channel = [argb](int shift) { return ((argb >> shift) & 0xff) / 255.0; };
    std::array<double, 4> colour = {channel(16), channel(8), channel(0), channel(24)};
    if (is_hdr(picture.colorimetry.transfer))
        colour = ToHdr(Picture().colorimetry, picture.colorimetry).apply(colour);
    return encoding(picture.format, picture.format.model, picture.colorimetry.range, picture.colorimetry.matrix)
        .apply(colour);
}

std::vector<float> tabulate_curve(const std::function<double(double)> &curve)
{
    std::vector<float> table(curve_steps + 1);
    for (int i = 0; i <= curve_steps; i++)
        table[i] = static_cast<float>(curve(std::pow(static_cast<double>(i) / curve_steps, 4)));
    return table;
}

} // namespace gstcl
