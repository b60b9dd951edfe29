// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/trials.hpp"

#include "dmabuf/heap.hpp"
#include "kernel_sources.h"
#include "support/error.hpp"
#include "support/log.hpp"

#include <algorithm>
#include <bit>

namespace gstcl {
namespace {

using State = Verdict::State;

constexpr size_t scratch_bytes = 16384;
constexpr size_t probes = 256;
constexpr const char *not_shared = "the driver accepts the import but does not share the memory";

// Offsets that are spread over the range. The step is odd, so that they do not all fall on the same byte of a pixel.
std::vector<cl_uint> spread(size_t offset, size_t size)
{
    std::vector<cl_uint> offsets;
    const size_t step = (size / probes) | 1;
    for (size_t at = 0; at < size && offsets.size() < probes; at += step)
        offsets.push_back(offset + at);
    return offsets;
}

std::vector<uint8_t> cpu_read(const Import &import, int fd, const std::vector<cl_uint> &offsets)
{
    const CpuAccess access(fd, Access::Read);
    std::vector<uint8_t> values(offsets.size());
    std::transform(offsets.begin(), offsets.end(), values.begin(), [&](cl_uint offset) { return import.host[offset]; });
    return values;
}

void cpu_write(const Import &import, int fd, const std::vector<cl_uint> &offsets, const std::vector<uint8_t> &values)
{
    const CpuAccess access(fd, Access::Write);
    for (size_t i = 0; i < offsets.size(); i++)
        import.host[offsets[i]] = values[i];
}

std::vector<uint8_t> changed(std::vector<uint8_t> values)
{
    for (size_t i = 0; i < values.size(); i++)
        values[i] += 1 + i % 61;
    return values;
}

bool is_uniform(const std::vector<uint8_t> &values)
{
    return std::adjacent_find(values.begin(), values.end(), std::not_equal_to()) == values.end();
}

// A picture that stays the same can prove nothing, however often it is tried. So a buffer in which the CPU sees no
// change is tried only when it comes for the 2nd, 4th, 8th time and so on.
bool is_worth_trying(Import &import, int fd, size_t offset, size_t size)
{
    Sightings &seen = import.sightings[offset];
    const auto earlier = std::exchange(seen.sample, cpu_read(import, fd, spread(offset, size)));
    return std::has_single_bit(++seen.count) || seen.sample != earlier;
}

void log_verdict(ImportMethod method, const Verdict &verdict)
{
    GST_INFO("import path %s %s: %s", to_string(method),
             verdict.state == State::Works   ? "works"
             : verdict.state == State::Fails ? "fails"
                                             : "is unproven",
             verdict.detail.c_str());
}

} // namespace

Trials::Trials(const cl::Context &context, const cl::Device &device, Importer &importer, KernelCache &kernels)
    : context_(context), device_(device), importer_(importer), kernels_(kernels)
{
}

Verdict Trials::verdict(ImportMethod method)
{
    const std::lock_guard lock(mutex_);
    return tried_record(method).verdict;
}

Verdict Trials::confirm(Import &import, int fd, size_t offset, size_t size)
{
    std::unique_lock lock(mutex_);
    Record &record = tried_record(import.method);
    const State before = record.verdict.state;
    if (before == State::Fails || record.writes_proven || (before == State::Works && import.access == Access::Read))
        return {before, before == State::Fails ? record.verdict.detail : ""};

    if (!import.host) {
        try {
            import.view = std::make_unique<CpuView>(fd, import.size, import.access);
            import.host = import.view->data();
        } catch (const Error &error) {
            // Memory that the CPU cannot map cannot be copied either, so the import is the only way to use it.
            GST_INFO("trusting an import that cannot be tried: %s", error.what());
            return record.verdict;
        }
    }
    if (import.access == Access::Write) {
        try_both_ways(import, fd, offset, size, record);
    } else {
        lock.unlock();
        if (!is_worth_trying(import, fd, offset, size))
            return {before};
        lock.lock();
        try_reading(import, fd, offset, size, record);
    }
    if (record.verdict.state != before)
        log_verdict(import.method, record.verdict);
    return record.verdict;
}

Trials::Record &Trials::tried_record(ImportMethod method)
{
    Record &record = records_[static_cast<size_t>(method)];
    if (record.scratch_trials_left == 0 || record.verdict.state != State::Unproven)
        return record;
    const int trials_left = std::exchange(record.scratch_trials_left, 0);
    if (const std::string absence = importer_.absence(method); !absence.empty()) {
        record.verdict = {State::Fails, absence};
    } else {
        try {
            try_on_scratch(method, record);
        } catch (const std::exception &failure) {
            // A driver may refuse this heap's buffers and take the camera's.
            record.verdict = {State::Unproven, describe(failure)};
            record.scratch_trials_left = is_shortage(failure) ? trials_left - 1 : 0;
        }
    }
    log_verdict(method, record.verdict);
    return record;
}

void Trials::try_on_scratch(ImportMethod method, Record &record)
{
    if (method == ImportMethod::Host || method == ImportMethod::ArmHost) {
        // As badly aligned as real memory may be, because some drivers share only what is well aligned.
        const size_t misalignment = method == ImportMethod::Host ? Importer::host_alignment : Importer::arm_alignment;
        struct alignas(4096) Pages {
            std::array<uint8_t, scratch_bytes + 4096> bytes = {};
        };
        const auto pages = std::make_unique<Pages>();
        const auto import = importer_.import_host(method, &pages->bytes[misalignment], scratch_bytes, Access::Write);
        try_both_ways(*import, -1, 0, scratch_bytes, record);
        return;
    }
    const Fd scratch = Heap::preferred("")->allocate(scratch_bytes);
    const CpuView view(scratch.get(), scratch_bytes, Access::Write);
    const auto import = importer_.import_dmabuf(method, scratch.get(), scratch_bytes, Access::Write);
    import->host = view.data();
    try_both_ways(*import, scratch.get(), 0, scratch_bytes, record);
}

void Trials::try_both_ways(Import &import, int fd, size_t offset, size_t size, Record &record)
{
    const auto offsets = spread(offset, size);
    const auto original = cpu_read(import, fd, offsets);
    auto values = original;
    bool shared = true;
    for (int round = 0; round < 2 && shared; round++) {
        values = changed(values);
        cpu_write(import, fd, offsets, values);
        shared = run("gstcl_peek", import, offsets, changed(values)) == values;
        values = changed(values);
        run("gstcl_poke", import, offsets, values);
        shared = shared && cpu_read(import, fd, offsets) == values;
    }
    cpu_write(import, fd, offsets, original);
    record.writes_proven = shared;
    record.verdict = shared ? Verdict{State::Works, "data crossed it both ways"} : Verdict{State::Fails, not_shared};
}

// Input may only be read, so the proof is that the device sees one buffer change as the CPU does.
void Trials::try_reading(Import &import, int fd, size_t offset, size_t size, Record &record)
{
    Sightings &seen = import.sightings[offset];
    auto offsets = spread(offset, size);
    auto expected = seen.sample;
    if (is_uniform(expected)) {
        // A driver that shares nothing might happen to show the same uniform bytes. So one probe moves to a byte that
        // differs, if the picture has any.
        const CpuAccess access(fd, Access::Read);
        const uint8_t *start = import.host + offset;
        const uint8_t *other = std::find_if(start, start + size, [&](uint8_t value) { return value != expected[0]; });
        if (other != start + size) {
            offsets.back() = other - import.host;
            expected.back() = *other;
        }
    }
    if (run("gstcl_peek", import, offsets, changed(expected)) != expected) {
        record.verdict = {State::Fails, not_shared};
    } else if (seen.offsets == offsets && seen.values != expected && record.verdict.state == State::Unproven) {
        record.verdict = {State::Works, "the device saw a buffer change as the CPU did"};
    }
    seen.offsets = std::move(offsets);
    seen.values = std::move(expected);
}

std::vector<uint8_t> Trials::run(const char *kernel_name, const Import &import, std::vector<cl_uint> offsets,
                                 std::vector<uint8_t> values)
{
    const size_t count = offsets.size();
    const cl::CommandQueue queue(context_, device_);
    const cl::Buffer offset_buffer(context_, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, count * sizeof(cl_uint),
                                   offsets.data());
    const cl::Buffer value_buffer(context_, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, count, values.data());
    cl::Kernel kernel(kernels_.get({std::string(kernels::probe.text)}), kernel_name);
    kernel.setArg(0, import.buffer);
    kernel.setArg(1, offset_buffer);
    kernel.setArg(2, value_buffer);

    Acquisition acquisition(importer_, queue);
    acquisition.add(import);
    acquisition.acquire();
    cl::Event done;
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, count, 1, nullptr, &done);
    acquisition.finish();
    done.wait();
    queue.enqueueReadBuffer(value_buffer, CL_TRUE, 0, count, values.data());
    return values;
}

} // namespace gstcl
