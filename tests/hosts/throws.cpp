// SPDX-License-Identifier: LGPL-2.1-or-later
// Somebody's C++ module, which a C program loads.
#include <stdexcept>

extern "C" int throw_and_catch()
{
    try {
        throw std::runtime_error("thrown");
    } catch (const std::exception &) {
        return 1;
    }
}
