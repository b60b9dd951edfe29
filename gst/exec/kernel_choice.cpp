// SPDX-License-Identifier: LGPL-2.1-or-later
#include "exec/kernel_choice.hpp"

#include "opencl/binary_cache.hpp"
#include "opencl/program_builder.hpp"
#include "support/error.hpp"
#include "support/log.hpp"

#include <charconv>

namespace gstcl {
namespace {

constexpr std::string_view small_suffix = ":small";

std::string tuning_key(const DeviceDescription &device)
{
    return cache_key(device, "tuning", "");
}

std::string variable(const char *name)
{
    const char *value = g_getenv(name);
    return value ? value : "";
}

std::optional<GroupSize> parse_group(std::string_view text)
{
    constexpr size_t largest_side = 1024;
    const char *const end = text.data() + text.size();
    GroupSize group = {};
    const char *const cross = std::from_chars(text.data(), end, group[0]).ptr;
    if (cross == end || *cross != 'x' || std::from_chars(cross + 1, end, group[1]).ptr != end)
        return std::nullopt;
    const bool fits = std::min(group[0], group[1]) > 0 && std::max(group[0], group[1]) <= largest_side;
    return fits ? std::optional(group) : std::nullopt;
}

} // namespace

KernelChoice usual_choice(KernelKind kind)
{
    switch (kind) {
    case KernelKind::Cpu:
        return {kind, {64, 1}};
    case KernelKind::Desktop:
        return {kind, {32, 4}};
    default:
        return {kind, {32, 2}};
    }
}

KernelKind usual_kind(const DeviceDescription &device)
{
    return device.kind == DeviceKind::Cpu ? KernelKind::Cpu
           : device.shares_memory         ? KernelKind::Mobile
                                          : KernelKind::Desktop;
}

GroupSize KernelChoice::transposing_group() const
{
    return kind == KernelKind::Desktop ? GroupSize{4, 32} : GroupSize{8, 8};
}

std::optional<KernelChoice> parse_kernel_choice(const std::string &text)
{
    const size_t colon = text.find(':');
    for (const KernelKind kind : {KernelKind::Portable, KernelKind::Cpu, KernelKind::Mobile, KernelKind::Desktop}) {
        if (text.substr(0, colon) != to_string(kind))
            continue;
        if (colon == std::string::npos)
            return usual_choice(kind);
        const bool is_small = text.ends_with(small_suffix);
        if (const auto group =
                parse_group(text.substr(colon + 1, text.size() - colon - 1 - (is_small ? small_suffix.size() : 0))))
            return KernelChoice{kind, *group, is_small};
    }
    return std::nullopt;
}

std::string to_string(const KernelChoice &choice)
{
    return concat(to_string(choice.kind), ":", choice.group[0], "x", choice.group[1],
                  choice.small_blocks ? small_suffix : "");
}

KernelChoice choose_kernels(const DeviceDescription &device)
{
    if (const std::string forced = variable("GST_OPENCL_KERNELS"); !forced.empty()) {
        if (const auto choice = parse_kernel_choice(forced))
            return *choice;
        throw Error(
            Error::Kind::Settings, "GST_OPENCL_KERNELS=", forced,
            " is no kind of kernel. Set it to portable, cpu, mobile or desktop, perhaps with a group size as in "
            "mobile:32x2, or unset it.");
    }
    if (const auto kept = BinaryCache(BinaryCache::default_folder()).load(tuning_key(device))) {
        if (const auto choice = parse_kernel_choice({kept->begin(), kept->end()})) {
            GST_INFO("kernels as tuned: %s", to_string(*choice).c_str());
            return *choice;
        }
    }
    return usual_choice(usual_kind(device));
}

bool keep_kernel_choice(const DeviceDescription &device, const KernelChoice &choice)
{
    const BinaryCache cache(BinaryCache::default_folder());
    if (!cache.is_writable())
        return false;
    const std::string text = to_string(choice);
    cache.store(tuning_key(device), {text.begin(), text.end()});
    return cache.load(tuning_key(device)).has_value();
}

bool has_known_compiler(const DeviceDescription &device)
{
#if defined(__x86_64__)
    if (device.platform == "Portable Computing Language" && device.kind == DeviceKind::Cpu)
        return true;
#endif
    return device.platform == "NVIDIA CUDA";
}

} // namespace gstcl
