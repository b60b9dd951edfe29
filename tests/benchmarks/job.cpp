// SPDX-License-Identifier: LGPL-2.1-or-later
#include "job.hpp"

#include "support/reference.hpp"

#include <cmath>
#include <sstream>
#include <stdexcept>

namespace benchmark {
namespace {

constexpr double tensor_levels = 255;

std::vector<double> flatten(const support::Picture &picture)
{
    std::vector<double> values;
    for (const auto &component : picture.components)
        values.insert(values.end(), component.plane.values.begin(), component.plane.values.end());
    return values;
}

} // namespace

Job::Job(const char *in_caps, const char *out_caps, std::string properties)
    : in_caps(gst_caps_from_string(in_caps)), out_caps(gst_caps_from_string(out_caps)),
      in(support::video_info(in_caps)), properties_(std::move(properties))
{
    const GstStructure *structure = gst_caps_get_structure(this->out_caps.get(), 0);
    if (const char *dimensions = gst_structure_get_string(structure, "dimensions")) {
        char colon;
        std::istringstream(dimensions) >> tensor_width_ >> colon >> tensor_height_;
        out_size = sizeof(float) * 3 * tensor_width_ * tensor_height_;
    } else {
        out = support::video_info(out_caps);
        out_size = out->size;
    }
    for (unsigned seed = 0; seed < ring_size; seed++)
        noise[seed] = support::make_frame(support::noise_picture(in, seed));
}

std::vector<double> Job::reference() const
{
    const auto input = support::read_picture(noise.back().get(), in);
    if (out)
        return flatten(support::reference_convert(input, *out, properties_));
    return support::reference_tensor(input, tensor_width_, tensor_height_, properties_);
}

std::vector<double> Job::values(GstBuffer *output) const
{
    if (out)
        return flatten(support::read_picture(output, *out));
    std::vector<float> tensor(out_size / sizeof(float));
    if (gst_buffer_extract(output, 0, tensor.data(), out_size) != out_size)
        throw std::runtime_error("the tensor is short");
    return {tensor.begin(), tensor.end()};
}

Job::Distance Job::distance(GstBuffer *output)
{
    if (reference_.empty())
        reference_ = reference();
    const auto actual = values(output);
    Distance distance;
    for (size_t i = 0; i < actual.size(); i++) {
        const double error = std::abs(actual[i] - reference_.at(i)) * (out ? 1 : tensor_levels);
        if (!std::isfinite(error))
            throw std::runtime_error("the output holds a value that is not finite");
        distance.max = std::max(distance.max, error);
        distance.mean += error / double(actual.size());
    }
    return distance;
}

} // namespace benchmark
