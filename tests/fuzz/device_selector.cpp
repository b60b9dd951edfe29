// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/device_choice.hpp"
#include "support/error.hpp"

#include <fuzzer/FuzzedDataProvider.h>
#include <glib.h>

// The result is a usable device of the list, or an Error.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    FuzzedDataProvider input(data, size);
    std::vector<gstcl::DeviceDescription> devices(input.ConsumeIntegralInRange(0, 4));
    for (gstcl::DeviceDescription &device : devices)
        device = {.name = input.ConsumeRandomLengthString(8),
                  .platform = input.ConsumeRandomLengthString(8),
                  .kind = static_cast<gstcl::DeviceKind>(input.ConsumeIntegralInRange(0, 2)),
                  .power = input.ConsumeIntegral<uint8_t>(),
                  .defect = input.ConsumeBool() ? "broken" : ""};
    const std::string selector = input.ConsumeRandomLengthString(24);
    try {
        const size_t index = gstcl::choose_device(devices, selector).index;
        g_assert_true(index < devices.size() && devices[index].defect.empty());
    } catch (const gstcl::Error &) {
        for (const gstcl::DeviceDescription &device : devices)
            g_assert_true(!selector.empty() || !device.defect.empty());
    }
    return 0;
}
