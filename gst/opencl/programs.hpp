// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "opencl/api.hpp"
#include "opencl/binary_cache.hpp"
#include "opencl/device_choice.hpp"

#include <map>
#include <mutex>

namespace gstcl {

// A device's programs, each built or loaded once. Any thread may ask.
class Programs {
public:
    enum class Origin { Memory, Disk, Compiler };

    struct Result {
        cl::Program program;
        Origin origin;
    };

    Programs(const cl::Context &context, const cl::Device &device, const DeviceDescription &description);

    // Throws the compiler's log if the source does not build.
    Result get(const std::string &source, const std::string &options);

private:
    struct Entry {
        // Held while the program is made, so that others wait only for the one that they need.
        std::mutex mutex;
        cl::Program program;
    };

    cl::Program load(const std::string &key, const std::string &options) const;
    cl::Program compile(const std::string &source, const std::string &options) const;
    void save(const std::string &key, cl::Program &program) const;

    const cl::Context &context_;
    const cl::Device &device_;
    const DeviceDescription &description_;
    BinaryCache cache_;
    // Guards the map, whose entries are never removed.
    std::mutex mutex_;
    std::map<std::string, Entry> entries_;
};

} // namespace gstcl
