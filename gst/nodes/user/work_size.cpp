// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/user/work_size.hpp"

#include "support/error.hpp"
#include "support/rounding.hpp"

#include <cmath>

namespace gstcl {
namespace {

// Kernels count work-items in ints.
constexpr double most_work_items = INT32_MAX;

std::optional<Items> items_in(const char *property, const std::vector<double> &numbers, size_t kernel, size_t kernels)
{
    if (numbers.empty())
        return std::nullopt;
    if (numbers.size() != 2 && numbers.size() != 2 * kernels)
        throw Error(Error::Kind::Settings, property, " has the length ", numbers.size(),
                    ". Give it <x,y>, or one such pair for each kernel, or <> for the default.");
    const size_t at = 2 * kernel % numbers.size();
    const double across = numbers[at];
    const double down = numbers[at + 1];
    const auto is_count = [](double number) { return number >= 1 && number == std::floor(number); };
    if (!is_count(across) || !is_count(down) || across * down > most_work_items)
        throw Error(Error::Kind::Settings, property,
                    " is no size. Give it whole numbers from 1 up, whose product is below 2^31.");
    return Items{static_cast<size_t>(across), static_cast<size_t>(down)};
}

std::string as_property(const Items &items)
{
    return concat("<", join(items, ","), ">");
}

size_t largest_divisor(size_t number, size_t at_most)
{
    size_t divisor = std::max<size_t>(std::min(number, at_most), 1);
    while (number % divisor != 0)
        divisor--;
    return divisor;
}

Items dividing_group(const Items &global, const Items &at_most, const GroupLimits &limits)
{
    const size_t across = largest_divisor(global[0], std::min({at_most[0], limits.sides[0], limits.items}));
    return {across, largest_divisor(global[1], std::min({at_most[1], limits.sides[1], limits.items / across}))};
}

} // namespace

std::vector<WantedSize> wanted_sizes(const std::vector<double> &global, const std::vector<double> &local,
                                     size_t kernels)
{
    std::vector<WantedSize> sizes;
    for (size_t i = 0; i < kernels; i++)
        sizes.push_back({items_in("global-size", global, i, kernels), items_in("local-size", local, i, kernels)});
    return sizes;
}

GroupLimits GroupLimits::of(const cl::Kernel &kernel, const cl::Device &device)
{
    const std::vector<size_t> sides = device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>();
    return {kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device), {sides.at(0), sides.at(1)}};
}

WorkSize exact_work_size(const Signature &signature, const WantedSize &wanted, Size picture, const GroupLimits &limits)
{
    const Items global =
        wanted.global.value_or(Items{static_cast<size_t>(picture.width), static_cast<size_t>(picture.height)});
    const auto [across, down, deep] = signature.required_group;
    const Items required = {static_cast<size_t>(across), static_cast<size_t>(down)};
    // A local tile is most often declared for 16x16 work-items. Without one, long rows suit memory better.
    if (deep == 0 && !wanted.local)
        return {global, dividing_group(global, signature.uses_local_memory() ? Items{16, 16} : Items{64, 4}, limits)};

    const Items local = wanted.local.value_or(required);
    const std::string named = wanted.local ? concat("local-size=", as_property(local))
                                           : concat("The reqd_work_group_size ", as_property(local));
    if (deep != 0 && (deep != 1 || local != required))
        throw Error(Error::Kind::Settings, "The kernel ", signature.name, " has reqd_work_group_size(",
                    join(signature.required_group, ", "), "). Leave local-size empty, and let the last number be 1.");
    if (local[0] * local[1] > limits.items || local[0] > limits.sides[0] || local[1] > limits.sides[1])
        throw Error(Error::Kind::Settings, named, " is beyond the device's limit for ", signature.name, ": ",
                    limits.items, " work-items, and sides of ", as_property(limits.sides), ". Use a smaller group.");
    if (global[0] % local[0] != 0 || global[1] % local[1] != 0)
        throw Error(Error::Kind::Settings, named, " does not divide the ", as_property(global), " work-items of ",
                    signature.name,
                    ". Set global-size=", as_property({round_up(global[0], local[0]), round_up(global[1], local[1])}),
                    ", and let the kernel check its bounds.");
    return {global, local};
}

WorkSize covering_work_size(Items items, Items group, const GroupLimits &limits)
{
    const Items local = dividing_group(group, group, limits);
    return {{round_up(items[0], local[0]), round_up(items[1], local[1])}, local};
}

} // namespace gstcl
