// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "nodes/convert/blocks/block.hpp"
#include "nodes/convert/blocks/listing.hpp"

namespace gstcl {

// The statements that load, filter, convert and store one block, with the taps of the block's two axes as constants.
Listing::Code constant_taps_code(const Block &block);

} // namespace gstcl
