// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <cstddef>
#include <cstdint>

namespace gstcl {

enum class Access { Read, Write };

// A whole dma-buf in the CPU's address space. Every use of it needs a CpuAccess.
class Mapping {
public:
    Mapping(int fd, size_t size, Access access);
    Mapping(const Mapping &) = delete;
    Mapping &operator=(const Mapping &) = delete;
    ~Mapping();

    uint8_t *data() const { return data_; }

private:
    uint8_t *data_;
    size_t size_;
};

// Keeps the CPU's caches coherent with a dma-buf while it lives. It does nothing for other memory, or for fd -1.
class CpuAccess {
public:
    CpuAccess(int fd, Access access);
    CpuAccess(const CpuAccess &) = delete;
    CpuAccess &operator=(const CpuAccess &) = delete;
    ~CpuAccess();

private:
    int fd_;
    uint64_t direction_;
};

// For writes under a bracket that someone else still has open.
void publish_cpu_writes(int fd);

} // namespace gstcl
