// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <string>
#include <vector>

namespace gstcl {

// From worst to best.
enum class DeviceKind { Npu, Cpu, Gpu };

struct DeviceDescription {
    std::string name;
    std::string platform;
    std::string platform_version;
    std::string version;
    std::string driver;
    DeviceKind kind = DeviceKind::Cpu;
    // Compute units times megahertz: a rough order among devices of a kind.
    unsigned long long power = 0;
    bool shares_memory = false;
    // Why the kernels cannot run on it; empty if they can.
    std::string defect;
};

struct DeviceChoice {
    size_t index = 0;
    std::string reason;
};

// The selector is a value of cl-device. Throws if no usable device answers to it.
DeviceChoice choose_device(const std::vector<DeviceDescription> &devices, const std::string &selector);

const char *to_string(DeviceKind kind);

} // namespace gstcl
