// SPDX-License-Identifier: LGPL-2.1-or-later
#include "nodes/paint/mask_table.hpp"

#include "image/frame_layout.hpp"
#include "image/shape.hpp"

#include <algorithm>
#include <climits>
#include <utility>

namespace gstcl {
namespace {

int count_in(const Rect &rect)
{
    return rect.width * rect.height;
}

// The cells of one slot that already belong to a mask.
class TakenCells {
public:
    // Takes the run, and returns the parts of it that were still free.
    const std::vector<Rect> &take(const Rect &run)
    {
        rows_.resize(std::max<size_t>(rows_.size(), run.y + 1));
        std::vector<Rect> &row = rows_[run.y];
        const int end = run.x + run.width;
        const auto first = std::ranges::lower_bound(row, run.x, {}, [](const Rect &old) { return old.x + old.width; });
        auto last = first;
        Rect joined = run;
        int x = run.x;
        free_.clear();
        for (; last != row.end() && last->x <= end; ++last) {
            if (last->x > x)
                free_.push_back({x, run.y, last->x - x, 1});
            x = last->x + last->width;
            joined = around_both(joined, *last);
        }
        if (x < end)
            free_.push_back({x, run.y, end - x, 1});
        row.insert(row.erase(first, last), joined);
        return free_;
    }

private:
    std::vector<std::vector<Rect>> rows_;
    std::vector<Rect> free_;
};

// One mask's cells, sorted into blocks that share the rectangle around them as evenly as they can.
class BlocksOfMask {
public:
    explicit BlocksOfMask(const Cover &cover)
        : bounds_(cover.bounds), size_{std::min(cover.blocks.width, bounds_.width),
                                       std::min(cover.blocks.height, bounds_.height)},
          pieces_(count_in(whole(size_)))
    {
    }

    // The runs must come row by row.
    void add(const Rect &run)
    {
        const int row = ((run.y - bounds_.y + 1) * size_.height - 1) / bounds_.height;
        for (int column = 0; column < size_.width; column++) {
            const Rect part = intersect(run, cells_of(column, row));
            for (int x = 0; x < part.width; x += mask_piece_size.width)
                add_to(pieces_[row * size_.width + column],
                       {part.x + x, run.y, std::min(mask_piece_size.width, part.width - x), 1});
        }
    }

    void append_to(MaskTable &table, const Picture &target, int slot_offset) const
    {
        const int pitch = size_.width + 2;
        const int first_block = static_cast<int>(table.blocks.size());
        std::vector<MaskBlock> own(pieces_.size());
        MaskBlock all = {.first_piece = static_cast<int>(table.pieces.size())};
        for (int i = 0; i < std::ssize(own); i++) {
            const int column = i % size_.width;
            const int row = i / size_.width;
            own[i].first_piece = static_cast<int>(table.pieces.size());
            for (const Rect &cells : pieces_[i]) {
                table.pieces.push_back({.cells = cells,
                                        .slot_offset = slot_offset,
                                        .block = first_block + (row + 1) * pitch + column + 1,
                                        .block_pitch = pitch,
                                        .block_cells = cells_of(column, row)});
                count(own[i], cells, target);
                count(all, cells, target);
            }
        }
        for (int row = -1; all.pieces > 0 && row <= size_.height; row++)
            for (int column = -1; column <= size_.width; column++)
                table.blocks.push_back(nearest_filled(own, column, row).value_or(all));
    }

private:
    Rect cells_of(int column, int row) const
    {
        const int left = column * bounds_.width / size_.width;
        const int top = row * bounds_.height / size_.height;
        return {bounds_.x + left, bounds_.y + top, (column + 1) * bounds_.width / size_.width - left,
                (row + 1) * bounds_.height / size_.height - top};
    }

    // A row joins the piece right above it, if that has the same columns and is not yet full.
    static void add_to(std::vector<Rect> &pieces, const Rect &row)
    {
        for (auto piece = pieces.rbegin(); piece != pieces.rend() && piece->y > row.y - mask_piece_size.height;
             ++piece) {
            if (piece->x == row.x && piece->width == row.width && piece->y + piece->height == row.y) {
                piece->height++;
                return;
            }
        }
        pieces.push_back(row);
    }

    static void count(MaskBlock &block, const Rect &cells, const Picture &target)
    {
        const int across = target.format.x_shift();
        const int down = target.format.y_shift();
        const Rect pixels = {cells.x << across, cells.y << down, cells.width << across, cells.height << down};
        block.pieces++;
        block.pixels += count_in(intersect(pixels, whole(target.size)));
        block.cells += count_in(cells);
    }

    // The mean of a sliver, such as a polygon's edge leaves of a block, would show almost single pixels. So a block
    // that is less than a quarter full takes the mean of the nearest that is fuller.
    std::optional<MaskBlock> nearest_filled(const std::vector<MaskBlock> &blocks, int column, int row) const
    {
        std::optional<MaskBlock> nearest;
        int least = INT_MAX;
        for (int i = 0; i < std::ssize(blocks); i++) {
            const int across = i % size_.width - column;
            const int down = i / size_.width - row;
            const int distance = across * across + down * down;
            if (distance < least && blocks[i].cells > (count_in(cells_of(column + across, row + down)) - 1) / 4) {
                least = distance;
                nearest = blocks[i];
            }
        }
        return nearest;
    }

    Rect bounds_;
    Size size_;
    std::vector<std::vector<Rect>> pieces_;
};

} // namespace

MaskTable table_of(std::vector<const Cover *> covers, const Picture &target)
{
    std::ranges::stable_sort(covers, {},
                             [](const Cover *cover) { return std::pair(cover->slot, -count_in(cover->bounds)); });
    MaskTable table;
    TakenCells taken;
    int slot = 0;
    for (const Cover *cover : covers) {
        if (std::exchange(slot, cover->slot) != cover->slot)
            taken = {};
        BlocksOfMask grid(*cover);
        for (const Rect &run : cover->runs)
            for (const Rect &part : taken.take(run))
                grid.add(part);
        grid.append_to(table, target,
                       slot == 0 ? 0 : slot * static_cast<int>(packed_layout(target.format, target.size).bytes));
    }
    return table;
}

} // namespace gstcl
