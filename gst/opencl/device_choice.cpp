// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/device_choice.hpp"

#include "support/error.hpp"

#include <glib.h>

#include <algorithm>
#include <optional>

namespace gstcl {
namespace {

std::string lower_case(std::string text)
{
    std::transform(text.begin(), text.end(), text.begin(), g_ascii_tolower);
    return text;
}

bool is_number(const std::string &text)
{
    return !text.empty() && std::all_of(text.begin(), text.end(), [](char c) { return g_ascii_isdigit(c); });
}

bool answers_to(const DeviceDescription &device, size_t index, const std::string &wanted)
{
    if (is_number(wanted))
        return g_ascii_strtoull(wanted.c_str(), nullptr, 10) == index;
    if (wanted == "gpu" || wanted == "cpu")
        return wanted == to_string(device.kind);
    return lower_case(device.name).find(wanted) != std::string::npos ||
           lower_case(device.platform).find(wanted) != std::string::npos;
}

std::string list_of(const std::vector<DeviceDescription> &devices)
{
    std::vector<std::string> entries;
    entries.reserve(devices.size());
    for (const DeviceDescription &device : devices)
        entries.push_back(concat(entries.size(), ": ", device.name, " (", to_string(device.kind),
                                 device.defect.empty() ? "" : ", ", device.defect, ")"));
    return join(entries, "; ");
}

} // namespace

DeviceChoice choose_device(const std::vector<DeviceDescription> &devices, const std::string &selector)
{
    if (devices.empty())
        throw Error(Error::Kind::Device,
                    "No OpenCL device was found. Install your GPU's OpenCL driver, or pocl-opencl-icd to use the CPU, "
                    "and run gst-opencl-doctor.");
    const std::string wanted = lower_case(selector);
    std::optional<size_t> best;
    for (size_t i = 0; i < devices.size(); i++) {
        const DeviceDescription &device = devices[i];
        if (device.defect.empty() && answers_to(device, i, wanted) &&
            (!best || std::pair(device.kind, device.power) > std::pair(devices[*best].kind, devices[*best].power)))
            best = i;
    }
    if (!best)
        throw Error(Error::Kind::Device, "No usable OpenCL device",
                    selector.empty() ? "" : concat(" matches '", selector, "'"), " among ", list_of(devices),
                    ". Set cl-device or GST_OPENCL_DEVICE to gpu, cpu, an index or part of a name, as "
                    "gst-opencl-doctor lists them.");
    if (!selector.empty())
        return {*best, concat("it is the best match for '", selector, "'")};
    const DeviceKind kind = devices[*best].kind;
    return {*best, kind == DeviceKind::Gpu   ? "it is the best GPU"
                   : kind == DeviceKind::Cpu ? "there is no usable GPU"
                                             : "there is no usable GPU or CPU"};
}

const char *to_string(DeviceKind kind)
{
    return kind == DeviceKind::Gpu ? "gpu" : kind == DeviceKind::Cpu ? "cpu" : "npu";
}

} // namespace gstcl
