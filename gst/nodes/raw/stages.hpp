// SPDX-License-Identifier: LGPL-2.1-or-later
// The host's side of kernels/raw.
#pragma once

#include "nodes/convert/stages.hpp"

namespace gstcl {

void add_bayer_reader(const PassBuilder &builder, const BayerReader &reader);
Extent add_mosaic_sampler(const PassBuilder &builder, const MosaicSampler &sampler);

} // namespace gstcl
