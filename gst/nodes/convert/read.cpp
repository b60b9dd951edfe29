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
    // The other samplers have only one reader, which they include.
    if (!pass.is_fast()) {
        spec.include(kernels::read_stored);
    } else if (std::holds_alternative<WarpSampler>(pass.sampler)) {
        spec.define("EVEN_COLUMNS", false);
        spec.include(builder.kind == KernelKind::Cpu ? kernels::access_pairs_by_lane : kernels::access_pairs_by_cell);
    } else if (std::holds_alternative<NarrowSampler>(pass.sampler)) {
        spec.include(pass.is_textured() ? kernels::read_texture : kernels::read_corners);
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
