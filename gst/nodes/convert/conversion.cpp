// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/convert/conversion.hpp"

#include "kernel_sources.h"
#include "plan/frame_spec.hpp"
#include "support/rounding.hpp"
#include "support/text.hpp"

#include <numeric>

namespace gstcl {
namespace {

// How a fast kernel reaches memory.
struct MemoryAccess {
    int alignment = 1;
    // It can make the last pixels of a row, which fill no whole vector.
    bool edges = true;
};

// The planes that one pass reads and writes.
struct PassMemory {
    Planes source;
    Planes target;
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
    return kind == KernelKind::Cpu || std::holds_alternative<ColumnSampler>(pass.sampler) ? 16 : 4;
}

PassMemory memory_of(const Pass &pass, const Planes &source, const Planes &target)
{
    const Step &step = *pass.step;
    PassMemory own = {source, target};
    if (step.batch && !pass.writes_halfway) {
        own.slot_bytes = static_cast<int>(packed_layout(step.target.format, step.target.size).bytes);
        for (Plane &plane : own.target)
            plane.offset += step.first_slot * own.slot_bytes;
    }
    return own;
}

// The largest power of two, up to 16, that all these planes' rows begin at multiples of.
int alignment_of(const Planes &planes, int count)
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

void add_access(KernelSpec &spec, const Pass &pass, const DeviceTraits &traits, const MemoryAccess &access)
{
    spec.define("LANES", lanes_of(pass, traits.kind));
    if (!pass.is_fast())
        return;
    spec.define("ON_CPU", traits.kind == KernelKind::Cpu);
    spec.define("SLOW_CONVERSIONS", traits.kind == KernelKind::Desktop && !pass.is_in_blocks());
    if (pass.is_in_blocks())
        return;
    spec.define("SPANS_MANY_ROWS", traits.kind == KernelKind::Cpu && spans_many_rows(pass.sampler));
    spec.define("ALIGNMENT", access.alignment);
    spec.define("EDGES", access.edges);
    if (pass.reads_pairs())
        spec.include(traits.kind == KernelKind::Cpu ? kernels::access_pairs_by_permute : kernels::access_pairs_by_cell);
}

void add_sizes(KernelSpec &spec, const Pass &pass, const PassMemory &memory)
{
    const Picture &source = pass.step->source;
    const Picture &target = pass.step->target;
    spec.value("src_size", Int2{source.size.width, source.size.height});
    spec.value("dst_size", Int2{target.size.width, target.size.height});
    spec.value("slot_bytes", memory.slot_bytes);
    if (!pass.is_fast())
        return;
    Int4 ends = {}, rows = {};
    for (int p = 0; p < source.format.planes; p++)
        ends[p] = pass.reads_halfway ? static_cast<int>(pass.reads_halfway->bytes)
                                     : memory.source[p].offset + plane_span(source, memory.source, p);
    for (int p = 0; p < target.format.planes; p++)
        rows[p] = row_bytes(target.format, p, target.size.width);
    spec.value("src_end", ends);
    spec.value("dst_row_bytes", rows);
}

// A texel is the cell after which the component repeats.
ImageViews::Texels texels_of(const Component &component, Size size)
{
    const int channel_bits = component.depth > 8 ? 16 : 8;
    return {component.group_bits / channel_bits, channel_bits, divide_up(size.width, 1 << component.x_shift),
            divide_up(size.height, 1 << component.y_shift)};
}

// An image of the source for each component, in which that component is one channel.
void add_views(KernelSpec &spec, const Picture &source, const Planes &planes)
{
    static constexpr std::array names = {"view0", "view1", "view2", "view3"};
    for (size_t c = 0; c < source.format.components.size(); c++) {
        const Component &component = source.format.components[c];
        spec.memory("read_only image2d_t", names[c],
                    KernelSpec::Image{planes[component.plane], texels_of(component, source.size)});
    }
}

} // namespace

Conversion::Conversion(const Scene &scene, const DeviceTraits &traits, LastingResources &lasting,
                       std::shared_ptr<const BlockGrids> blocks)
    : traits_(traits), blocks_(std::move(blocks))
{
    Tables tables;
    // A spare slot loads from the tables without using the result, so they must not be empty.
    tables.reserve(1);
    for (Step &step : steps_of(scene)) {
        if (!steps_.empty())
            steps_.back().result = Planes::scratch(steps_.back().step->target);
        BuiltStep &built = steps_.emplace_back(BuiltStep{std::make_shared<const Step>(std::move(step))});
        uint64_t halfway_bytes = 0;
        for (Pass &pass : blocks_ ? block_passes(built.step, blocks_) : passes_of(built.step, traits)) {
            BuiltPass &next = built.passes.emplace_back(BuiltPass{std::move(pass)});
            next.extent = add_stages({next.pass, traits.kind, lanes_of(next.pass, traits.kind), next.stages, tables,
                                      lasting, built.measurements});
            halfway_bytes = std::max(halfway_bytes, next.pass.reads_halfway.value_or(FrameLayout()).bytes);
        }
        if (halfway_bytes > 0)
            built.halfway = Resource::scratch(halfway_bytes);
    }
    tables_ = tables.finish();
}

Nodes Conversion::nodes(const Planes &source, const Planes &target) const
{
    Nodes nodes;
    const Planes *from = &source;
    for (const BuiltStep &step : steps_) {
        const Planes &to = &step == &steps_.back() ? target : step.result;
        for (const Node &measurement : step.measurements) {
            KernelSpec spec = frame_spec(traits_.is_cpu, {*from, step.step->source.format.planes}, {to});
            spec.memory("global const uint *", "tables", tables_);
            spec.append(measurement.spec);
            nodes.push_back({std::move(spec), measurement.items});
        }
        for (const BuiltPass &built : step.passes) {
            const auto &[writes, reads] = std::tie(built.pass.writes_halfway, built.pass.reads_halfway);
            add_nodes(nodes, built, reads ? Planes(step.halfway, *reads) : *from,
                      writes ? Planes(step.halfway, *writes) : to);
        }
        from = &to;
    }
    return nodes;
}

void Conversion::add_nodes(Nodes &nodes, const BuiltPass &built, const Planes &source, const Planes &target) const
{
    const Pass &pass = built.pass;
    const Extent &extent = built.extent;
    const Step &step = *pass.step;
    const PassMemory memory = memory_of(pass, source, target);
    const auto add_node = [&](const MemoryAccess &access, int first_x, int end_x) {
        if (first_x >= end_x || extent.items_down == 0)
            return;
        // The planes of a fast pass's halfway picture are those of its source, in one buffer.
        const int target_buffers = pass.writes_halfway && pass.is_fast() ? 1 : step.target.format.planes;
        KernelSpec spec = frame_spec(traits_.is_cpu || (pass.is_fast() && traits_.kind == KernelKind::Desktop),
                                     {memory.source, step.source.format.planes}, {memory.target, target_buffers});
        add_access(spec, pass, traits_, access);
        if (!pass.is_in_blocks())
            add_sizes(spec, pass, memory);
        if (pass.is_textured())
            add_views(spec, step.source, memory.source);
        spec.memory("global const uint *", "tables", tables_);
        spec.value("first_x", first_x);
        spec.value("end_x", end_x);
        spec.append(built.stages);
        nodes.push_back(
            {.spec = std::move(spec),
             .items = items_of(divide_up(end_x - first_x, extent.item_width), extent.items_down, extent.slots),
             .transposed = pass.is_fast() && step.transposed(),
             .is_edge = first_x != extent.first_x,
             .group =
                 std::holds_alternative<TileSampler>(pass.sampler) ? std::optional(GroupSize{1, 1}) : std::nullopt});
    };

    // A CPU loads from any address at the same speed, and blocks are written for their planes' alignment.
    const bool is_for_gpu = pass.is_fast() && !pass.is_in_blocks() && traits_.kind != KernelKind::Cpu;
    const int alignment = is_for_gpu ? alignment_of(pass, memory, extent.item_width) : 1;
    if (traits_.kind == KernelKind::Mobile && alignment > 1) {
        // On a small GPU the code for the edge would cost every work-item registers, so it has a launch of its own.
        const int edge = std::max(extent.first_x, extent.end_x - extent.reach) / extent.item_width * extent.item_width;
        add_node({alignment, false}, extent.first_x, edge);
        add_node({}, edge, extent.end_x);
    } else {
        add_node({alignment}, extent.first_x, extent.end_x);
    }
}

std::vector<const Step *> Conversion::steps() const
{
    std::vector<const Step *> steps;
    steps.reserve(steps_.size());
    for (const BuiltStep &built : steps_)
        steps.push_back(built.step.get());
    return steps;
}

bool Conversion::is_fast() const
{
    return std::ranges::any_of(steps_, [](const BuiltStep &built) { return built.passes.front().pass.is_fast(); });
}

const char *Conversion::kernels() const
{
    if (steps_.front().passes.front().pass.is_textured())
        return "texture";
    const auto has_fast_kernels = [](const BuiltStep &built) { return built.passes.front().pass.is_fast(); };
    return gstcl::to_string(std::ranges::all_of(steps_, has_fast_kernels) ? traits_.kind : KernelKind::Portable);
}

std::string Conversion::to_string() const
{
    std::vector<std::string> lines;
    lines.reserve(steps_.size());
    for (const BuiltStep &built : steps_)
        lines.push_back(gstcl::to_string(*built.step, built.passes.front().pass));
    return join(lines, "\n");
}

const char *why_no_views(const ImageViews &views, const Picture &source, const Planes &planes)
{
    for (const Component &component : source.format.components) {
        const auto &[buffer, offset, stride] = planes[component.plane];
        if (const char *refusal =
                views.refusal({buffer.handle, offset, stride}, buffer.bytes, texels_of(component, source.size)))
            return refusal;
    }
    return nullptr;
}

} // namespace gstcl
