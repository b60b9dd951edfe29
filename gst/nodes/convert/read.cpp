// SPDX-License-Identifier: LGPL-2.1-or-later
#include "kernel_sources.h"
#include "nodes/convert/stages.hpp"
#include "nodes/raw/stages.hpp"

namespace gstcl {
namespace {

void add(const PassBuilder &builder, const StoredReader &)
{
    KernelSpec &spec = builder.spec;
    const Pass &pass = builder.pass;
    if (!pass.is_fast()) {
        spec.include(kernels::read_bytes);
        spec.include(kernels::read_stored);
    } else if (std::holds_alternative<WarpSampler>(pass.sampler)) {
        spec.define("EVEN_COLUMNS", false);
        spec.include(kernels::read_cells);
        spec.include(kernels::access_pairs);
        spec.include(builder.kind == KernelKind::Cpu ? kernels::access_pairs_by_lane : kernels::access_pairs_by_cell);
    } else if (pass.is_textured()) {
        spec.include(kernels::read_texture);
        spec.include(kernels::read_each_lane);
    } else if (std::holds_alternative<NarrowSampler>(pass.sampler)) {
        spec.include(kernels::read_corners);
        spec.include(kernels::read_each_lane);
    } else if (pass.reads_pairs()) {
        spec.include(kernels::read_pairs);
    } else {
        spec.include(kernels::read_cells);
        spec.include(kernels::read_runs);
    }
}

void add(const PassBuilder &builder, const BayerReader &reader)
{
    add_bayer_reader(builder, reader);
}

} // namespace

void add_reader(const PassBuilder &builder)
{
    builder.spec.describe("SRC_", builder.step().source.format);
    std::visit([&](const auto &reader) { add(builder, reader); }, builder.step().reader);
}

} // namespace gstcl
