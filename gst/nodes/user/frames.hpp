// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "nodes/user/program.hpp"
#include "plan/scene.hpp"

namespace gstcl {

// A frame as a user's function gets it.
struct UserFrame {
    DevicePlanes planes;
    Size size;
};

class UserFrames {
public:
    UserFrame &operator[](Side side) { return frames_[static_cast<size_t>(side)]; }
    const UserFrame &operator[](Side side) const { return frames_[static_cast<size_t>(side)]; }

private:
    std::array<UserFrame, 4> frames_;
};

// A buffer on the device that is made anew when its size changes.
struct SizedBuffer {
    // Returns whether a new buffer was made.
    bool resize(const Device &device, size_t bytes)
    {
        if (bytes == size)
            return false;
        clear();
        if (bytes > 0)
            buffer = device.create_buffer(bytes);
        size = bytes;
        return true;
    }

    void clear()
    {
        buffer = cl::Buffer();
        size = 0;
    }

    cl::Buffer buffer;
    size_t size = 0;
};

} // namespace gstcl
