// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/convert/blocks/chunk_reader.hpp"

#include "support/rounding.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace gstcl {
namespace {

Chunks source_chunks(const Block &block, int plane)
{
    const PixelFormat &format = block.step.source.format;
    const int advance = bytes_of_pixels(format, plane, std::abs(block.along.advance));
    int sample_bytes = 4;
    for (const Component &c : format.components)
        if (c.plane == plane)
            sample_bytes = std::min(sample_bytes, fills_words(c) ? c.group_bits / 8 : 1);
    return Chunks::of(format, plane, block.source[plane], advance, block.on_cpu, sample_bytes);
}

std::string pointer_into_source(int plane, const std::string &column, const std::string &row)
{
    return concat("AT(src", plane, ", source_address(", plane, ", ", column, ", ", row, ", src_offset, src_stride))");
}

} // namespace

std::string chunk_in_source(const Chunks &chunks, int plane, const std::string &column, const std::string &row)
{
    return concat("*(global const ", chunks.type(), " *)", pointer_into_source(plane, column, row));
}

int first_column(const Block &block, int plane)
{
    return bytes_of_pixels(block.step.source.format, plane, block.along.origin) & -source_chunks(block, plane).bytes;
}

int readable_bytes(const Picture &picture, int plane)
{
    const auto &tiling = picture.format.tiling;
    return round_up(row_bytes(picture.format, plane, picture.size.width), tiling ? tiling->row_bytes[plane] : 1);
}

ChunkReader::ChunkReader(const Block &block, Listing &listing)
    : block_(block), format_(block.step.source.format), listing_(listing)
{
    for (int p = 0; p < format_.planes; p++) {
        advances_[p] = bytes_of_pixels(format_, p, block.along.advance);
        chunks_[p] = source_chunks(block, p);
        first_columns_[p] = first_column(block, p);
    }
}

int ChunkReader::bit_of(int component, int sample) const
{
    const Component &c = format_.components[component];
    const int index = block_.along.origin_of(0, c.x_shift) + sample;
    const int per_group = static_cast<int>(c.bits.size());
    const int group = divide_down(index, per_group);
    return group * c.group_bits + c.bits[index - group * per_group] - 8 * first_columns_[c.plane];
}

std::vector<int> ChunkReader::bits_of(int component, std::vector<int> samples) const
{
    for (int &sample : samples)
        sample = bit_of(component, sample);
    return samples;
}

LoadedRow ChunkReader::row_of(int component, const std::string &row)
{
    const int plane = format_.components[component].plane;
    return {block_, format_.components[component], chunks_[plane],
            [=, this](int chunk) { return load(plane, chunk, row); }};
}

int ChunkReader::chunk_of(int component, int sample) const
{
    return divide_down(bit_of(component, sample), 8 * chunks_[format_.components[component].plane].bytes);
}

std::string ChunkReader::row(int plane, int at, int sweep)
{
    const BlockAxis &lines = block_.lines;
    const int shift = format_.coarsest_in(plane).y_shift;
    const auto leaves_region = [&](int block) {
        const int row = lines.origin_of(block, shift) + at;
        return lines.held_in_region(row, shift) != row;
    };
    std::string row = concat("first_rows.s", plane, " + block.y * ", lines.advance >> shift, " + ", at);
    // A compiler that saw two sweeps load the same row would keep it in registers from the one to the other.
    if (!block_.shares_rows)
        row += concat(" + ", sweep, " * hidden_zero");
    if (leaves_region(0) || leaves_region(lines.blocks() - 1))
        row = concat("held(", row, ", top_rows.s", plane, ", bottom_rows.s", plane, ")");
    return listing_.value("int", row, 1);
}

// At the ends of the picture a chunk may lie outside the row. Its samples are then not used, so another chunk will do.
std::string ChunkReader::load(int plane, int chunk, const std::string &row)
{
    const Chunks &chunks = chunks_[plane];
    const int bytes = readable_bytes(block_.step.source, plane);
    const int first = first_columns_[plane] + chunk * chunks.bytes;
    const int last = first + (block_.along.blocks() - 1) * advances_[plane];
    const int whole_end = bytes / chunks.bytes * chunks.bytes;
    const bool passes_end = std::max(first, last) >= whole_end;
    const bool is_cut_off = passes_end && whole_end != bytes && (whole_end - first) % advances_[plane] == 0;

    std::string column =
        concat("first_columns.s", plane, " + block.x * ", advances_[plane], " + ", chunk * chunks.bytes);
    if (passes_end || std::min(first, last) < 0)
        column = concat("held(", column, ", 0, (source_bytes.s", plane, " & -", chunks.bytes, ") - ",
                        is_cut_off ? 0 : chunks.bytes, ")");
    if (chunk >= 0 && chunk * chunks.bytes < std::abs(advances_[plane]))
        block_.prefetch(listing_, chunk * chunks.bytes, pointer_into_source(plane, column, row),
                        block_.along.advance < 0);
    std::string words = chunk_in_source(chunks, plane, column, row);
    if (is_cut_off) {
        const std::string left = concat("source_bytes.s", plane, " - ", column);
        words = concat("RARELY(", left, " < ", chunks.bytes, ") ? load_bytes(", pointer_into_source(plane, column, row),
                       ", ", left, ").s", lane_digits.substr(0, chunks.words()), " : ", words);
    }
    return listing_.value(chunks.words_type(), words, chunks.words());
}

std::string ChunkReader::codes(int component, const std::vector<int> &samples, const std::string &row)
{
    return codes_in(row_of(component, row), bits_of(component, samples));
}

std::string ChunkReader::values(int component, const std::vector<int> &samples, const std::string &row)
{
    return values_in(row_of(component, row), bits_of(component, samples));
}

} // namespace gstcl
