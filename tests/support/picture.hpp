// SPDX-License-Identifier: LGPL-2.1-or-later
// A picture as plain numbers, apart from any layout in memory. Everything in tests/support throws
// std::runtime_error when it cannot do what it was asked.
#pragma once

#include <gst/video/video.h>

#include <string>
#include <vector>

namespace support {

// "video/x-raw,format=NV12,width=...,height=...,framerate=30/1", then `more`, which starts with a comma.
std::string video_caps(const std::string &format, int width, int height, const std::string &more = "");
// Takes all three caps styles.
GstVideoInfo video_info(const GstCaps *caps);
GstVideoInfo video_info(const std::string &caps);

struct Plane {
    Plane(int width, int height, double value = 0)
        : width(width), height(height), values(static_cast<size_t>(width) * height, value)
    {
    }
    double &at(int x, int y) { return values[static_cast<size_t>(y) * width + x]; }
    double at(int x, int y) const { return values[static_cast<size_t>(y) * width + x]; }

    int width;
    int height;
    std::vector<double> values;
};

struct Component {
    int depth;
    int x_step; // pixels to a sample
    int y_step;
    Plane plane;

    double maximum() const { return (1 << depth) - 1; }
};

// Code values, in the order Y, Cb, Cr, A or R, G, B, A. The reference leaves them unrounded.
struct Picture {
    explicit Picture(const GstVideoInfo &info);
    Plane &operator[](size_t component) { return components[component].plane; }
    const Plane &operator[](size_t component) const { return components[component].plane; }

    GstVideoInfo info;
    std::vector<Component> components;
};

// Every code value is equally likely, legal or not. A palette format gets at most 256 colours.
Picture noise_picture(const GstVideoInfo &info, unsigned seed);
// One value a component; a missing one is the maximum.
Picture flat_picture(const GstVideoInfo &info, const std::vector<double> &values);

struct Difference {
    double worst = 0; // in levels of the component's depth
    double psnr = 0;  // dB over all samples
    std::string where;

    bool within(double levels) const { return worst <= levels; }
};

Difference compare(const Picture &actual, const Picture &expected);

} // namespace support
