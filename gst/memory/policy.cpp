// SPDX-License-Identifier: LGPL-2.1-or-later
#include "memory/policy.hpp"

#include "opencl/import.hpp"

#include <algorithm>

namespace gstcl {

std::vector<ImportMethod> methods_for(ImportMode mode, const Device &device, bool dmabuf)
{
    std::vector<ImportMethod> methods;
    const bool automatic = mode == ImportMode::Auto;
    if (dmabuf && (automatic || mode == ImportMode::Khr))
        methods.push_back(ImportMethod::Khr);
    if (automatic || mode == ImportMode::Arm)
        methods.push_back(dmabuf ? ImportMethod::ArmDmaBuf : ImportMethod::ArmHost);
    if ((automatic && device.is_cpu()) || mode == ImportMode::Host)
        methods.push_back(ImportMethod::Host);
    return methods;
}

bool imports_dmabufs(ImportMode mode, Device &device)
{
    const auto methods = methods_for(mode, device, true);
    return std::any_of(methods.begin(), methods.end(), [&](ImportMethod method) {
        return method != ImportMethod::Host && device.trials().verdict(method).state == Verdict::State::Works;
    });
}

bool may_import_dmabufs(ImportMode mode, Device &device)
{
    return std::ranges::any_of(methods_for(mode, device, true), [&](ImportMethod method) {
        const auto state = method == ImportMethod::Host ? Verdict::State::Fails : device.trials().verdict(method).state;
        // Every driver of OpenCL 3.0 has the Khronos import's function, whereas Arm's is there only for its import.
        return state == Verdict::State::Works ||
               (state == Verdict::State::Unproven &&
                (method != ImportMethod::Khr || advertises_khr_import(device.handle())));
    });
}

const char *to_string(ImportMode mode)
{
    constexpr std::array names = {"auto", "khr", "arm", "host", "copy"};
    return names[static_cast<size_t>(mode)];
}

const char *to_string(Path path)
{
    constexpr std::array names = {"none", "opencl", "khr", "arm", "host", "copy"};
    return names[static_cast<size_t>(path)];
}

} // namespace gstcl
