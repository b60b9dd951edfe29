// SPDX-License-Identifier: LGPL-2.1-or-later
// Converts one frame of noise with whichever plugin the environment leads to, and compares it with the reference.
#include "support/harness.hpp"

#include <iostream>

int main(int argc, char **argv)
try {
    gst_init(&argc, &argv);
    const std::string input = support::video_caps("YUY2", 322, 242);
    const support::Harness harness("clconvertscale");
    harness.set_caps(input, support::video_caps("NV12", 214, 160));
    const auto difference = harness.measure(support::noise_picture(support::video_info(input), 1));
    std::cout << harness.stat("device") << ": " << difference.worst << " levels from the reference\n";
    return difference.within(1) ? 0 : 1;
} catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return 1;
}
