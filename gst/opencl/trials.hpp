// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "opencl/import.hpp"
#include "opencl/kernel_cache.hpp"

namespace gstcl {

struct Verdict {
    enum class State { Unproven, Works, Fails };

    State state = State::Unproven;
    std::string detail;
};

// Finds out which import methods really share memory, since drivers misreport it both ways. A method works when data
// has crossed it twice, with changed contents. Any thread may call.
class Trials {
public:
    Trials(const cl::Context &context, const cl::Device &device, Importer &importer, KernelCache &kernels);

    // The first call for a method tries it on scratch memory. A dma-buf method stays unproven if there is no heap to
    // get that memory from.
    Verdict verdict(ImportMethod method);

    // While its method is unproven, tries an import on the `size` bytes at `offset`, which it leaves as they were.
    // Returns the method's verdict afterwards. `fd` is the import's dma-buf.
    Verdict confirm(Import &import, int fd, size_t offset, size_t size);

private:
    struct Record {
        // A trial on scratch memory is repeated if it failed for lack of memory or fds.
        int scratch_trials_left = 3;
        // A method that is proven on input alone is still tried on the first output.
        bool writes_proven = false;
        Verdict verdict;
    };

    Record &tried_record(ImportMethod method);
    void try_on_scratch(ImportMethod method, Record &record);
    void try_both_ways(Import &import, int fd, size_t offset, size_t size, Record &record);
    void try_reading(Import &import, int fd, size_t offset, size_t size, Record &record);
    std::vector<uint8_t> run(const char *kernel, const Import &import, std::vector<cl_uint> offsets,
                             std::vector<uint8_t> values);

    const cl::Context &context_;
    const cl::Device &device_;
    Importer &importer_;
    KernelCache &kernels_;
    // Guards the records, and is held through a trial.
    std::mutex mutex_;
    std::array<Record, import_methods> records_;
};

} // namespace gstcl
