// SPDX-License-Identifier: LGPL-2.1-or-later
#include "support/picture.hpp"

#include "support/owned.hpp"

#include <cmath>
#include <stdexcept>

namespace support {

std::string video_caps(const std::string &format, int width, int height, const std::string &more)
{
    return "video/x-raw,format=" + format + ",width=" + std::to_string(width) + ",height=" + std::to_string(height) +
           ",framerate=30/1" + more;
}

GstVideoInfo video_info(const GstCaps *caps)
{
    GstVideoInfo info;
#if GST_CHECK_VERSION(1, 24, 0)
    GstVideoInfoDmaDrm drm;
    if (caps && gst_video_is_dma_drm_caps(caps) && gst_video_info_dma_drm_from_caps(&drm, caps) &&
        gst_video_info_dma_drm_to_video_info(&drm, &info))
        return info;
#endif
    if (!caps || !gst_video_info_from_caps(&info, caps))
        throw std::runtime_error(std::string("not video caps: ") + Owned<gchar>(gst_caps_to_string(caps)).get());
    // GStreamer overlooks the site in caps without a colorimetry.
    if (const char *site = gst_structure_get_string(gst_caps_get_structure(caps, 0), "chroma-site");
        site && GST_VIDEO_INFO_IS_YUV(&info))
        info.chroma_site = gst_video_chroma_site_from_string(site);
    return info;
}

GstVideoInfo video_info(const std::string &caps)
{
    return video_info(Caps(gst_caps_from_string(caps.c_str())).get());
}

Picture::Picture(const GstVideoInfo &info) : info(info)
{
    const GstVideoFormatInfo *format = info.finfo;
    if (GST_VIDEO_FORMAT_INFO_HAS_PALETTE(format))
        format = gst_video_format_get_info(format->unpack_format);
    for (unsigned c = 0; c < format->n_components; c++)
        components.push_back({static_cast<int>(format->depth[c]), 1 << format->w_sub[c], 1 << format->h_sub[c],
                              Plane(GST_VIDEO_FORMAT_INFO_SCALE_WIDTH(format, c, info.width),
                                    GST_VIDEO_FORMAT_INFO_SCALE_HEIGHT(format, c, info.height))});
}

Picture noise_picture(const GstVideoInfo &info, unsigned seed)
{
    Picture picture(info);
    GRand *random = g_rand_new_with_seed(seed);
    for (Component &component : picture.components)
        for (double &value : component.plane.values)
            value = g_rand_int(random) >> (32 - component.depth);
    if (GST_VIDEO_FORMAT_INFO_HAS_PALETTE(info.finfo)) {
        for (size_t i = 256; i < picture[0].values.size(); i++) {
            const int entry = g_rand_int_range(random, 0, 256);
            for (Component &component : picture.components)
                component.plane.values[i] = component.plane.values[entry];
        }
    }
    g_rand_free(random);
    return picture;
}

Picture flat_picture(const GstVideoInfo &info, const std::vector<double> &values)
{
    Picture picture(info);
    for (size_t c = 0; c < picture.components.size(); c++)
        picture[c].values.assign(picture[c].values.size(),
                                 c < values.size() ? values[c] : picture.components[c].maximum());
    return picture;
}

Difference compare(const Picture &actual, const Picture &expected)
{
    if (actual.info.finfo != expected.info.finfo || actual.info.width != expected.info.width ||
        actual.info.height != expected.info.height)
        throw std::runtime_error("the pictures to compare differ in format or size");

    Difference difference;
    size_t worst_component = 0, worst_index = 0, count = 0;
    double squares = 0;
    for (size_t c = 0; c < actual.components.size(); c++) {
        const double maximum = actual.components[c].maximum();
        for (size_t i = 0; i < actual[c].values.size(); i++, count++) {
            double error = std::abs(actual[c].values[i] - expected[c].values[i]);
            if (std::isnan(error))
                error = INFINITY;
            squares += (error / maximum) * (error / maximum);
            if (error > difference.worst) {
                difference.worst = error;
                worst_component = c;
                worst_index = i;
            }
        }
    }
    difference.psnr = -10 * std::log10(squares / count);
    const Plane &plane = actual[worst_component];
    difference.where =
        Owned<gchar>(g_strdup_printf("%s %dx%d component %zu at (%zu, %zu) is %g, expected %.3f",
                                     actual.info.finfo->name, actual.info.width, actual.info.height, worst_component,
                                     worst_index % plane.width, worst_index / plane.width, plane.values[worst_index],
                                     expected[worst_component].values[worst_index]))
            .get();
    return difference;
}

} // namespace support
