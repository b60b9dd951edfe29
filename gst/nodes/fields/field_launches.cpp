// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/fields/field_launches.hpp"

#include "kernel_sources.h"
#include "support/rounding.hpp"

namespace gstcl {
namespace {

constexpr int cpu_sample_lanes = 16;
constexpr int gpu_sample_lanes = 4;

KernelSpec plain_draft(int source_buffers, bool on_cpu)
{
    KernelSpec spec;
    spec.define("SRC_BUFFERS", source_buffers);
    spec.define("DST_BUFFERS", 1);
    spec.define("FORCES_INLINING", on_cpu);
    spec.include(kernels::common);
    return spec;
}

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
    for (const DevicePlanes &field : pass.fields)
        places |= field[plane].offset | field[plane].stride;
    return places % 4 == 0 ? gpu_sample_lanes : 1;
}

Launch plane_launch(const FieldPass &pass, int plane, const DeviceTraits &traits)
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

    Launch launch = {plain_draft(1, traits.is_cpu),
                     {static_cast<size_t>(divide_up(samples, lanes)), static_cast<size_t>(divide_up(rows, 2)), 1}};
    KernelSpec &spec = launch.spec;
    spec.define("LANES", lanes);
    spec.define("ON_CPU", traits.kind == KernelKind::Cpu);
    spec.define("SAMPLE_BYTES", row.bytes);
    spec.define("SAMPLE_DEPTH", row.depth);
    spec.define("SAMPLE_SHIFT", row.shift);
    spec.define("SAMPLE_STEP", row.step);
    spec.define("DENSE_LANE", row.dense_lane);
    for (size_t i = 0; i < names.size(); i++) {
        const DevicePlane &field = pass.fields[i][plane];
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
    if (lanes > 1)
        spec.include(kernels::lanes);
    spec.include(lanes > 1 ? kernels::fields_samples : kernels::fields_one_sample);
    spec.include(kernels::fields_fields);
    return launch;
}

} // namespace

std::vector<Launch> field_launches(const FieldPass &pass, const DeviceTraits &traits)
{
    std::vector<Launch> launches;
    launches.reserve(pass.picture->format.planes);
    for (int plane = 0; plane < pass.picture->format.planes; plane++)
        launches.push_back(plane_launch(pass, plane, traits));
    return launches;
}

bool is_fast_field_launch(const Launch &launch)
{
    return std::ranges::any_of(launch.spec.files(),
                               [](const KernelSpec::File &file) { return file.file == &kernels::lanes; });
}

Launch unpacking_launch(const PixelFormat &stored, const PixelFormat &unpacked, Size size, const DevicePlanes &source,
                        const DevicePlanes &target, bool on_cpu)
{
    Launch launch = {plain_draft(stored.planes, on_cpu),
                     {static_cast<size_t>(size.width), static_cast<size_t>(size.height), 1}};
    KernelSpec &spec = launch.spec;
    for (int p = 0; p < stored.planes; p++)
        spec.memory("global const uchar *", source_buffer_names[p], source[p].buffer);
    spec.memory("global uchar *", "dst0", target[0].buffer);
    const auto each = [](const DevicePlanes &planes, int DevicePlane::*member) {
        return Int4{planes[0].*member, planes[1].*member, planes[2].*member, planes[3].*member};
    };
    spec.value("src_offset", each(source, &DevicePlane::offset));
    spec.value("src_stride", each(source, &DevicePlane::stride));
    spec.value("dst_offset", each(target, &DevicePlane::offset));
    spec.value("dst_stride", each(target, &DevicePlane::stride));
    Int4 widths = {}, heights = {};
    for (int p = 0; p < unpacked.planes; p++) {
        widths[p] = divide_up(size.width, 1 << unpacked.components[p].x_shift);
        heights[p] = plane_rows(unpacked, p, size.height);
    }
    spec.value("widths", widths);
    spec.value("heights", heights);
    spec.describe("SRC_", stored);
    spec.describe("DST_", unpacked);
    spec.include(kernels::read_bytes);
    spec.include(kernels::fields_unpack);
    return launch;
}

ProgramSource deinterlacing_program(const PixelFormat &stored, const DeviceTraits &traits)
{
    ProgramSource program;
    const PixelFormat format = deinterlaced_format(stored);
    // A wide plane gets the fast kernel, and a narrow one the portable kernel.
    for (const int width : {256, 1}) {
        const Picture picture = {format, {width, 2}};
        for (const Launch &launch : field_launches({&picture}, traits))
            program.add(launch.spec);
    }
    if (needs_unpacking(stored))
        program.add(unpacking_launch(stored, format, {1, 1}, {}, {}, traits.is_cpu).spec);
    return program;
}

} // namespace gstcl
