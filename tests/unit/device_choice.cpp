// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/device_choice.hpp"
#include "expect_error.hpp"

using namespace gstcl;

namespace {

std::vector<DeviceDescription> board()
{
    return {{.name = "pthread", .platform = "Portable Computing Language", .kind = DeviceKind::Cpu, .power = 9000},
            {.name = "VIP8000", .platform = "Vivante", .kind = DeviceKind::Npu, .power = 5000},
            {.name = "Small", .platform = "Vivante", .kind = DeviceKind::Gpu, .power = 100},
            {.name = "Large", .platform = "Other", .kind = DeviceKind::Gpu, .power = 200},
            {.name = "Ancient",
             .platform = "Other",
             .kind = DeviceKind::Gpu,
             .power = 300,
             .defect = "older than OpenCL 1.2"}};
}

} // namespace

TEST(DeviceChoice, TheBestUsableMatchWins)
{
    for (const auto &[selector, index] :
         {std::pair("", 3), {"GPU", 3}, {"cpu", 0}, {"1", 1}, {"vivANte", 2}, {"portable", 0}, {"vip", 1}})
        EXPECT_EQ(choose_device(board(), selector).index, index) << selector;
}

TEST(DeviceChoice, ACpuWinsOverAnNpu)
{
    EXPECT_EQ(choose_device({board()[1], board()[0]}, "").index, 1);
}

TEST(DeviceChoice, ARefusalListsTheDevices)
{
    EXPECT_TRUE(refuses([] { choose_device(board(), "4"); }, "Ancient (gpu, older than OpenCL 1.2)"));
    EXPECT_TRUE(refuses([] { choose_device(board(), "99999999999999999999"); }, "cl-device"));
    EXPECT_TRUE(refuses([] { choose_device({}, ""); }, "No OpenCL device"));
}
