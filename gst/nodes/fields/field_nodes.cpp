// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/fields/field_nodes.hpp"

#include "kernel_sources.h"
#include "plan/frame_spec.hpp"
#include "support/rounding.hpp"

namespace gstcl {
namespace {

constexpr int cpu_sample_lanes = 16;
constexpr int gpu_sample_lanes = 4;

// How many samples a work-item makes, where 1 means the portable kernel. A fast kernel reads up to 12 samples beyond a
// row's ends, so rows must be longer than that. A GPU's kernel also needs rows of whole words.
int sample_lanes(const FieldPass &pass, int plane, int samples, KernelKind kind)
{
    if (kind == KernelKind::Portable || samples < cpu_sample_lanes)
        return 1;
    if (kind == KernelKind::Cpu)
        return cpu_sample_lanes;
    // A Mali has too few registers for four lanes of 32 bits, which samples of over 12 bits need. Nor can it hold the
    // long stretch of a row that the search for edges reads when two-byte samples of several components are packed.
    const SampleRow row = sample_row_of(pass.picture->format, plane);
    if (kind == KernelKind::Mobile && (row.depth > 12 || (row.bytes > 1 && row.step > 2)))
        return 1;
    int places = samples | pass.target[plane].offset | pass.target[plane].stride;
    for (const Planes &field : pass.fields)
        places |= field[plane].offset | field[plane].stride;
    return places % 4 == 0 ? gpu_sample_lanes : 1;
}

Node plane_node(const FieldPass &pass, int plane, const DeviceTraits &traits)
{
    static constexpr EachField<std::pair<const char *, const char *>> names = {{{"earlier", "earlier_plane"},
                                                                                {"before", "before_plane"},
                                                                                {"now", "now_plane"},
                                                                                {"after", "after_plane"},
                                                                                {"later", "later_plane"}}};
    const Picture &picture = *pass.picture;
    const SampleRow row = sample_row_of(picture.format, plane);
    const int samples = row_bytes(picture.format, plane, picture.size.width) / row.bytes;
    const int rows = plane_rows(picture.format, plane, picture.size.height);
    const int lanes = sample_lanes(pass, plane, samples, traits.kind);

    KernelSpec spec = frame_spec(traits.is_cpu, {pass.target}, {pass.target});
    spec.define("LANES", lanes);
    spec.define("ON_CPU", traits.kind == KernelKind::Cpu);
    spec.define("SAMPLE_BYTES", row.bytes);
    spec.define("SAMPLE_DEPTH", row.depth);
    spec.define("SAMPLE_SHIFT", row.shift);
    spec.define("SAMPLE_STEP", row.step);
    spec.define("DENSE_LANE", row.dense_lane);
    for (size_t i = 0; i < names.size(); i++) {
        const Plane &field = pass.fields[i][plane];
        spec.memory("global const uchar *", names[i].first, field.buffer);
        spec.value(names[i].second, Int2{field.offset, field.stride});
    }
    spec.memory("global uchar *", "target", pass.target[plane].buffer);
    spec.value("target_plane", Int2{pass.target[plane].offset, pass.target[plane].stride});
    spec.value("samples", samples);
    // With an odd width, the last luma sample of a packed row is no pixel.
    spec.value("dense_end", 2 * picture.size.width);
    spec.value("rows", rows);
    spec.value("row_shift", pass.are_separate ? 1 : 0);
    spec.value("parity", pass.is_top ? 0 : 1);
    spec.value("is_adaptive", pass.method == DeinterlaceMethod::Yadif ? 1 : 0);
    spec.include(kernels::fields_fields);
    return {std::move(spec), items_of(divide_up(samples, lanes), divide_up(rows, 2))};
}

} // namespace

Nodes field_nodes(const FieldPass &pass, const DeviceTraits &traits)
{
    Nodes nodes;
    nodes.reserve(pass.picture->format.planes);
    for (int plane = 0; plane < pass.picture->format.planes; plane++)
        nodes.push_back(plane_node(pass, plane, traits));
    return nodes;
}

bool is_fast_field_node(const Node &node)
{
    return std::ranges::any_of(node.spec.definitions(), [](const KernelSpec::Definition &definition) {
        return definition.name == "LANES" && definition.value > 1;
    });
}

} // namespace gstcl
