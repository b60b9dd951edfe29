// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/convert/blocks/chunk_writer.hpp"

#include "support/rounding.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <bit>

namespace gstcl {
namespace {

// Whether the plane has a cell of up to 4 bytes for each sample of each of its components.
bool has_small_cells(const PixelFormat &format, int plane)
{
    const int bits = format.coarsest_in(plane).group_bits;
    const auto fits = [&](const Component &c) { return c.plane != plane || c.group_bits == bits; };
    return bits <= 32 && std::ranges::all_of(format.components, fits);
}

// The size of the smallest units that ChunkWriter::put() makes for the plane on a CPU.
int smallest_unit(const PixelFormat &format, int plane)
{
    const Component &c = format.coarsest_in(plane);
    return !has_small_cells(format, plane) ? divide_up(c.depth, 8) : c.group_bits == 24 ? 1 : c.group_bits / 8;
}

} // namespace

ChunkWriter::ChunkWriter(const Block &block, Listing &listing)
    : block_(block), format_(block.step.target.format), listing_(listing)
{
    const int left = block.step.placements.front().picture.x;
    for (int p = 0; p < format_.planes; p++) {
        // In a linear plane the picture's corner only moves the chunks. In a tiled one it must not split them.
        const int corner = bytes_of_pixels(format_, p, left);
        const int spacing = bytes_of_pixels(format_, p, block.across().block_length) | (format_.tiling ? corner : 0);
        chunks_[p] = Chunks::of(format_, p, {block.target[p].offset + corner, block.target[p].stride}, spacing,
                                block.on_cpu, smallest_unit(format_, p));
    }
}

void ChunkWriter::put(const BlockRun &run, const std::array<std::string, 4> &codes)
{
    for (int p = 0; p < format_.planes; p++) {
        // A CPU shuffles three bytes a pixel much faster out of whole words than out of three vectors.
        const bool has_cells =
            has_small_cells(format_, p) && (block_.on_cpu || format_.coarsest_in(p).group_bits != 24);
        std::vector<std::string> cell;
        for (size_t i = 0; i < format_.components.size(); i++) {
            const Component &c = format_.components[i];
            if (c.plane != p || codes[i].empty())
                continue;
            const int bits = has_cells ? c.group_bits : static_cast<int>(std::bit_ceil(static_cast<unsigned>(c.depth)));
            const std::string placed = concat("(", codes[i], ") << ", c.bits[0] % bits);
            if (has_cells)
                cell.push_back(placed);
            else
                place(run, {listing_.value("uintN", placed, run.count), bits / 8, c});
        }
        if (cell.empty())
            continue;
        cell.emplace_back("DST_UNUSED_BITS");
        const Component &c = format_.coarsest_in(p);
        place(run, {listing_.value("uintN", join(cell, " | "), run.count), c.group_bits / 8, c});
    }
}

void ChunkWriter::place(const BlockRun &run, const Units &units)
{
    const Component &c = units.component;
    const char *type = type_with_bytes(units.bytes);
    const std::string name =
        block_.on_cpu ? listing_.value(concat(type, "N"), concat("CONVERT(", type, "N, ", units.name, ")"), 1)
                      : units.name;
    const bool turned = block_.step.transposed();
    // A GPU packs four bytes in fewer steps than it takes to mask and shift them.
    if (!block_.on_cpu && !turned && c.group_bits == 8 && run.count == 4 && chunks_[c.plane].bytes >= 4)
        return add_to_chunk(c.plane, run.line, run.first, concat("as_uint(CONVERT(ucharN, ", name, "))"), 4);
    for (int lane = 0; lane < run.count; lane++) {
        const int row = turned ? run.first + lane : run.line;
        const int x = turned ? run.line : run.first + lane;
        const int byte = (x * c.group_bits + c.bits[0]) / 8 / units.bytes * units.bytes;
        if (units.bytes != 3)
            add_to_chunk(c.plane, row, byte, lane_of(name, lane), units.bytes);
        const std::string four_cells = concat("as_uchar16(", name, ".s", lane_digits.substr(lane & ~3, 4), ")");
        for (int i = 0; units.bytes == 3 && i < 3; i++)
            add_to_chunk(c.plane, row, byte + i, lane_of(four_cells, lane % 4 * 4 + i), 1);
    }
}

void ChunkWriter::add_to_chunk(int plane, int row, int byte, const std::string &unit, int unit_bytes)
{
    const Chunks &chunks = chunks_[plane];
    const Place place = {plane, row, byte / chunks.bytes};
    const int within = byte % chunks.bytes;
    const int parts = block_.on_cpu ? chunks.bytes / unit_bytes : chunks.words();
    OpenChunk &chunk = open_[place];
    chunk.parts.resize(parts, "0u");
    if (block_.on_cpu)
        chunk.parts[within / unit_bytes] = unit;
    else
        chunk.parts[within / 4] =
            listing_.value("uint", concat(chunk.parts[within / 4], " | ", unit, " << ", within % 4 * 8), 1);
    chunk.bytes += unit_bytes;
    if (chunk.bytes < chunks.bytes)
        return;
    const std::string all = vector_literal(block_.on_cpu ? type_with_bytes(unit_bytes) : "uint", chunk.parts, parts);
    store(place, block_.on_cpu ? concat("as_", chunks.vector_type(), "(", all, ")") : all);
}

// The last blocks may reach beyond the picture. Only the chunks that do so have a test.
void ChunkWriter::store(const Place &place, const std::string &words)
{
    const auto [plane, row, chunk] = place;
    const Chunks &chunks = chunks_[plane];
    const BlockAxis &across = block_.across();
    const BlockAxis &down = block_.down();
    const int shift = format_.coarsest_in(plane).y_shift;
    const int block_bytes = bytes_of_pixels(format_, plane, across.block_length);
    const int block_rows = down.block_length >> shift;
    const int bytes_in_last =
        row_bytes(format_, plane, across.length) - (across.blocks() - 1) * block_bytes - chunk * chunks.bytes;
    const bool passes_bottom = (down.blocks() - 1) * block_rows + row >= plane_rows(format_, plane, down.length);

    const std::string x = concat("place.x * ", block_bytes, " + ", chunk * chunks.bytes);
    const std::string y = concat("place.y * ", block_rows, " + ", row);
    // A compiler would keep the columns of three planes in registers from one sweep to the next.
    const std::string apart = !block_.shares_rows && format_.planes > 2 ? concat(row, " * hidden_zero + ") : "";
    const std::string at = concat("AT(dst", plane, ", target_address(", plane, ", picture_columns.s", plane, " + ",
                                  apart, x, ", picture_rows.s", plane, " + ", y, ", dst_offset, dst_stride))");
    const std::string left = concat("picture_bytes.s", plane, " - (", x, ")");
    const std::string value = listing_.value(chunks.words_type(), words, chunks.words());
    block_.prefetch(listing_, chunk * chunks.bytes, at, false);
    std::string store = concat("*(global ", chunks.type(), " *)", at, " = ", value, ";");
    if (bytes_in_last < chunks.bytes)
        store = concat("if (!RARELY(", left, " < ", chunks.bytes, ")) ", store);
    if (bytes_in_last < chunks.bytes && bytes_in_last > 0) {
        std::vector<std::string> lanes(chunks.words(), value);
        for (int i = 0; chunks.words() > 1 && i < chunks.words(); i++)
            lanes[i] = lane_of(value, i);
        store +=
            concat(" else store_bytes(", at, ", ", left, ", ", vector_literal("uint", lanes, block_.lanes()), ");");
    }
    listing_.statement(passes_bottom ? concat("if (", y, " < picture_heights.s", plane, ") { ", store, " }") : store);
}

} // namespace gstcl
