// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "opencl/device.hpp"

namespace gstcl {

enum class ImportMode { Auto, Khr, Arm, Host, Copy };
enum class OutputMemory { Auto, Downstream, DmaHeap, Udmabuf, DrmDumb, OpenCl };
// How a frame got to the device. Where several planes differ, the one that comes last in this list is reported.
enum class Path { None, OpenCl, Khr, Arm, Host, Copy };

// The memory properties that every element has.
struct MemoryPolicy {
    ImportMode import_mode = ImportMode::Auto;
    OutputMemory output_memory = OutputMemory::Auto;
    std::string heap;
    unsigned stride_align = 0;
    unsigned height_align = 0;

    bool forces_layout() const { return stride_align > 1 || height_align > 1; }
    // import-mode=host and copy apply to every frame, so they also rule out the direct use of the plugin's own memory.
    bool takes_opencl_path() const { return import_mode != ImportMode::Host && import_mode != ImportMode::Copy; }
    bool operator==(const MemoryPolicy &) const = default;
};

// The methods to try, in order, on a dma-buf or on other memory.
std::vector<ImportMethod> methods_for(ImportMode mode, const Device &device, bool dmabuf);

// Whether a trial has shown that the device itself imports dma-bufs.
bool imports_dmabufs(ImportMode mode, Device &device);
// The same, but where there is no heap for a trial, the driver's own word counts.
bool may_import_dmabufs(ImportMode mode, Device &device);

const char *to_string(ImportMode mode);
const char *to_string(Path path);

} // namespace gstcl
