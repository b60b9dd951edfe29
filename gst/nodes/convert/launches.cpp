// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/convert/launches.hpp"

#include "kernel_sources.h"
#include "nodes/raw/stages.hpp"
#include "nodes/raw/steps.hpp"
#include "nodes/warp/warps.hpp"
#include "support/rounding.hpp"

#include <numeric>

namespace gstcl {
namespace {

// How a fast kernel reaches memory.
struct Variant {
    int alignment = 1;
    // It can make the last pixels of a row, which fill no whole vector.
    bool edges = true;
};

// The planes that one pass reads and writes.
struct PassMemory {
    DevicePlanes source;
    DevicePlanes target;
    int slot_bytes = 0;
};

int widest_pixel(const PixelFormat &format)
{
    int bits = 0;
    for (const Component &component : format.components)
        bits = std::max(bits, component.group_bits >> component.x_shift);
    return bits / 8;
}

int lanes_of(const Pass &pass, KernelKind kind)
{
    if (!pass.is_fast())
        return 1;
    if (kind == KernelKind::Cpu || std::holds_alternative<ColumnSampler>(pass.sampler))
        return 16;
    // More lanes make longer loads and stores, up to the 16 bytes that a GPU moves at once, but take more registers.
    const int pixel_bytes = std::max(widest_pixel(pass.step->source.format), widest_pixel(pass.step->target.format));
    return std::holds_alternative<RepackSampler>(pass.sampler) && pixel_bytes <= 2 ? 8 : 4;
}

PassMemory memory_of(const Pass &pass, const StepMemory &memory)
{
    const Step &step = *pass.step;
    PassMemory own = {pass.reads_halfway ? planes_in(memory.halfway, *pass.reads_halfway) : memory.source,
                      pass.writes_halfway ? planes_in(memory.halfway, *pass.writes_halfway) : memory.target};
    if (step.batch && !pass.writes_halfway) {
        own.slot_bytes = static_cast<int>(packed_layout(step.target.format, step.target.size).bytes);
        for (DevicePlane &plane : own.target)
            plane.offset += step.first_slot * own.slot_bytes;
    }
    return own;
}

// The largest power of two, up to 16, that all these planes' rows begin at multiples of.
int alignment_of(const DevicePlanes &planes, int count)
{
    int alignment = 16;
    for (int p = 0; p < count; p++)
        alignment = std::gcd(alignment, planes[p].offset | planes[p].stride);
    return alignment;
}

// The alignment that a GPU's kernel may rely on: that of whole runs, that of words (4), or none (1).
int alignment_of(const Pass &pass, const PassMemory &memory, int lanes)
{
    const Step &step = *pass.step;
    int source = alignment_of(memory.source, step.source.format.planes);
    if (pass.is_unscaled())
        for (const Component &c : step.source.format.components)
            source = std::gcd(source, (step.placements.front().region.x >> c.x_shift) * c.group_bits / 8);
    const int target =
        std::gcd(memory.slot_bytes, alignment_of(memory.target, pass.writes_halfway ? 0 : step.target.format.planes));
    if (std::min(source, target) < 4)
        return 1;
    // Each alignment is one more kernel to compile, so the result is never larger than the runs can make use of.
    const auto of_runs = [lanes](const PixelFormat &format) { return std::gcd(16, widest_pixel(format) * lanes); };
    const bool reads_runs = pass.is_unscaled() || pass.writes_halfway;
    const int for_source = reads_runs ? of_runs(step.source.format) : 1;
    const int for_target = of_runs(step.target.format);
    return source >= for_source && target >= for_target ? std::max({for_source, for_target, 4}) : 4;
}

// Whether a work-item visits so many rows in turn that a CPU's own prefetcher cannot follow them all.
bool spans_many_rows(const Sampler &sampler)
{
    return std::holds_alternative<TileSampler>(sampler) || std::holds_alternative<ColumnSampler>(sampler);
}

void add_access(KernelSpec &spec, const Pass &pass, const DeviceTraits &traits, const Variant &variant)
{
    spec.define("LANES", lanes_of(pass, traits.kind));
    spec.define("FORCES_INLINING", traits.is_cpu || (pass.is_fast() && traits.kind == KernelKind::Desktop));
    spec.include(kernels::common);
    if (!pass.is_fast())
        return spec.include(kernels::one_pixel);
    spec.define("ON_CPU", traits.kind == KernelKind::Cpu);
    spec.define("SLOW_CONVERSIONS", traits.kind == KernelKind::Desktop);
    spec.define("SPANS_MANY_ROWS", traits.kind == KernelKind::Cpu && spans_many_rows(pass.sampler));
    spec.define("ALIGNMENT", variant.alignment);
    spec.define("EDGES", variant.edges);
    spec.include(kernels::lanes);
    spec.include(kernels::access_runs);
    if (pass.reads_pairs()) {
        spec.include(kernels::read_cells);
        spec.include(kernels::access_pairs);
        spec.include(traits.kind == KernelKind::Cpu ? kernels::access_pairs_by_permute : kernels::access_pairs_by_cell);
    }
}

void add_source(KernelSpec &spec, const Pass &pass, const DevicePlanes &planes)
{
    const auto &[format, size] = std::tie(pass.step->source.format, pass.step->source.size);
    Int4 offsets = {}, strides = {}, ends = {};
    for (int p = 0; p < format.planes; p++) {
        spec.memory("global const uchar *", source_buffer_names[p], planes[p].buffer);
        offsets[p] = planes[p].offset;
        strides[p] = planes[p].stride;
        if (!pass.is_fast())
            continue;
        const int last_row = offsets[p] + strides[p] * (plane_rows(format, p, size.height) - 1);
        ends[p] = pass.reads_halfway ? static_cast<int>(pass.reads_halfway->bytes)
                                     : last_row + row_bytes(format, p, size.width);
    }
    spec.define("SRC_BUFFERS", format.planes);
    spec.value("src_offset", offsets);
    spec.value("src_stride", strides);
    spec.value("src_size", Int2{size.width, size.height});
    if (pass.is_fast())
        spec.value("src_end", ends);
}

void add_views(KernelSpec &spec, const Pass &pass, const ComponentViews &views)
{
    static constexpr std::array<const char *, 4> names = {"view0", "view1", "view2", "view3"};
    for (size_t c = 0; c < pass.step->source.format.components.size(); c++)
        spec.memory("read_only image2d_t", names[c], views[c]);
}

void add_target(KernelSpec &spec, const Pass &pass, const PassMemory &memory)
{
    const auto &[format, size] = std::tie(pass.step->target.format, pass.step->target.size);
    // The planes of a fast pass's halfway picture are those of its source, in one buffer.
    const int buffers = pass.writes_halfway && pass.is_fast() ? 1 : format.planes;
    Int4 offsets = {}, strides = {}, rows = {};
    for (int p = 0; p < max_planes; p++) {
        offsets[p] = memory.target[p].offset;
        strides[p] = memory.target[p].stride;
        if (p >= buffers)
            continue;
        spec.memory("global uchar *", target_buffer_names[p], memory.target[p].buffer);
        rows[p] = row_bytes(format, p, size.width);
    }
    spec.define("DST_BUFFERS", buffers);
    spec.value("dst_offset", offsets);
    spec.value("dst_stride", strides);
    spec.value("dst_size", Int2{size.width, size.height});
    spec.value("dst_row_bytes", rows);
    spec.value("slot_bytes", memory.slot_bytes);
}

} // namespace

DraftedStep::DraftedStep(const std::shared_ptr<const Step> &step, const DeviceTraits &traits, Tables &tables)
    : step_(step), traits_(traits), passes_(passes_of(step, traits)), stages_(passes_.size())
{
    for (size_t i = 0; i < passes_.size(); i++)
        stages_[i].extent =
            add_stages({passes_[i], traits.kind, lanes_of(passes_[i], traits.kind), stages_[i].spec, tables});
    if (gray_world_of(*step))
        gray_world_ = draft_gray_world(*step, tables);
}

std::vector<Launch> DraftedStep::launches(const StepMemory &memory) const
{
    std::vector<Launch> launches;
    if (gray_world_)
        launches = gray_world_launches(*gray_world_, memory, traits_.is_cpu);
    for (size_t i = 0; i < passes_.size(); i++) {
        const Pass &pass = passes_[i];
        const Extent &extent = stages_[i].extent;
        const PassMemory own = memory_of(pass, memory);
        const auto add_launch = [&](const Variant &variant, int first_x, int end_x) {
            if (first_x >= end_x || extent.items_down == 0)
                return;
            Launch &launch = launches.emplace_back();
            add_access(launch.spec, pass, traits_, variant);
            add_source(launch.spec, pass, own.source);
            add_target(launch.spec, pass, own);
            if (pass.is_textured())
                add_views(launch.spec, pass, memory.views);
            if (map_of(*pass.step))
                launch.spec.memory("global const float2 *", "map", memory.map);
            if (pass.step->lut())
                launch.spec.memory("global const float4 *", "lut", memory.lut);
            if (gray_world_)
                launch.spec.memory("global const float4 *", "scene_gains", memory.scene_gains);
            launch.spec.memory("global const uint *", "tables", memory.tables);
            launch.spec.value("first_x", first_x);
            launch.spec.value("end_x", end_x);
            launch.spec.append(stages_[i].spec);
            launch.items = {static_cast<size_t>(divide_up(end_x - first_x, extent.item_width)),
                            static_cast<size_t>(extent.items_down), static_cast<size_t>(extent.slots)};
            launch.transposed = pass.step->transposed();
            launch.is_edge = first_x != extent.first_x;
        };

        // A CPU loads from any address at the same speed.
        const bool is_for_gpu = pass.is_fast() && traits_.kind != KernelKind::Cpu;
        const int alignment = is_for_gpu ? alignment_of(pass, own, extent.item_width) : 1;
        if (traits_.kind == KernelKind::Mobile && alignment > 1) {
            // On a small GPU the code for the edge would cost every work-item registers, so it has a launch of its own.
            const int edge =
                std::max(extent.first_x, extent.end_x - extent.reach) / extent.item_width * extent.item_width;
            add_launch({alignment, false}, extent.first_x, edge);
            add_launch({}, edge, extent.end_x);
        } else {
            add_launch({alignment}, extent.first_x, extent.end_x);
        }
    }
    return launches;
}

uint64_t DraftedStep::halfway_bytes() const
{
    uint64_t bytes = 0;
    for (const Pass &pass : passes_)
        bytes = std::max(bytes, pass.reads_halfway ? pass.reads_halfway->bytes : 0);
    return bytes;
}

DevicePlanes planes_in(cl_mem buffer, const FrameLayout &layout)
{
    DevicePlanes planes;
    for (int p = 0; p < max_planes; p++)
        planes[p] = {buffer, static_cast<int>(layout.planes[p].offset), layout.planes[p].stride};
    return planes;
}

} // namespace gstcl
