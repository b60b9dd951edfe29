// SPDX-License-Identifier: LGPL-2.1-or-later
// Makes one plane of a progressive frame, as docs/pixels.md defines it. A work-item copies LANES samples of a row that
// the field `now` has, and fills in those of the row next to it. `before` and `after` are the neighbouring fields in
// time, which have the missing rows. `earlier` and `later` are one field further away. The offset and stride of each
// are in the parameter whose name ends in _plane.
//
// In packed 4:2:2 every other sample, beginning with DENSE_LANE, is luma. Such a sample is called dense, because its
// neighbours are half as far apart as those of chroma.

#include "common.cl"
#include "fields/samples.cl"
#include "lanes.cl"

PARAMETER(global const uchar *, earlier)
PARAMETER(int2, earlier_plane)
PARAMETER(global const uchar *, before)
PARAMETER(int2, before_plane)
PARAMETER(global const uchar *, now)
PARAMETER(int2, now_plane)
PARAMETER(global const uchar *, after)
PARAMETER(int2, after_plane)
PARAMETER(global const uchar *, later)
PARAMETER(int2, later_plane)
PARAMETER(global uchar *, target)
PARAMETER(int2, target_plane)
// The size of the plane. With an odd width, dense samples end before the others do.
PARAMETER(int, samples)
PARAMETER(int, dense_end)
PARAMETER(int, rows)
// 1 if each field has a plane of its own, with half the rows.
PARAMETER(int, row_shift)
// 0 if `now` has the even rows.
PARAMETER(int, parity)
// Without this the missing rows are only interpolated.
PARAMETER(int, is_adaptive)

#define ROW(field, row) (field + (field##_plane.x + ((row) >> row_shift) * field##_plane.y + column))
#define SAME(number) ((Values)(number))
// How many pixels the search for an edge looks to each side.
#define REACH 3

FUNCTION Values larger(Values a, Values b)
{
    return MOST(a, b);
}

FUNCTION Values smaller(Values a, Values b)
{
    return LEAST(a, b);
}

FUNCTION Values apart(Values a, Values b)
{
    return larger(a - b, b - a);
}

FUNCTION Values mean_of(Values a, Values b)
{
    return (a + b + SAME(1)) >> 1;
}

// A row outside the plane gives way to the nearest one of its field.
FUNCTION int nearest_row(int y, int count)
{
    y = y < 0 ? y + 2 : y >= count ? y - 2 : y;
    return MOST(LEAST(y, count - 1), 0);
}

// How unlike the two rows are along a line that leans by `lean` pixels in each.
FUNCTION Values mismatch(global const uchar *above, global const uchar *below, const int lean, Values is_dense)
{
#define MISMATCH_AT(k) apart(neighbours_at(above, (k) + lean, is_dense), neighbours_at(below, (k)-lean, is_dense))
    return MISMATCH_AT(-1) + MISMATCH_AT(0) + MISMATCH_AT(1);
}

// Interpolates along the line on which the two rows are most alike.
FUNCTION Values along_edges(global const uchar *above, global const uchar *below, Values is_dense)
{
#define MEAN_ALONG(lean) mean_of(neighbours_at(above, lean, is_dense), neighbours_at(below, -(lean), is_dense))
#define TRY_LEAN(lean, allowed)                                                                                        \
    score = mismatch(above, below, lean, is_dense);                                                                    \
    is_better = (allowed) & (score < best);                                                                            \
    best = is_better ? score : best;                                                                                   \
    result = is_better ? MEAN_ALONG(lean) : result
    Values best = mismatch(above, below, 0, is_dense) - SAME(1);
    Values result = MEAN_ALONG(0);
    Values score, is_better;
    TRY_LEAN(-1, SAME(-1));
    TRY_LEAN(-2, is_better);
    TRY_LEAN(1, SAME(-1));
    TRY_LEAN(2, is_better);
    return result;
}

// What the field alone suggests for the samples from `x` on, between its rows `above` and `below`.
FUNCTION Values spatial_guess(int x, int y, global const uchar *above, global const uchar *below, PARAMETERS)
{
    const Values upright = mean_of(values_at(above, 0), values_at(below, 0));
    // Rows near the top and bottom get no search for edges. That also keeps the fast kernel, which reads a little
    // beyond the ends of a row, inside the plane.
    if (!is_adaptive || y < REACH || y >= rows - REACH)
        return upright;
        // Distances to the row's ends are limited to 64, so that they fit into a lane of 16 bits.
#define FROM_LANES(distance) SAME(LEAST(distance, 64))
    const Values is_dense = ((SAMPLE_NUMBERS + SAME(LANES == 1 ? x & 1 : 0)) & SAME(1)) == SAME(DENSE_LANE);
    const Values reach = is_dense ? SAME(REACH * SAMPLE_STEP / 2) : SAME(REACH * SAMPLE_STEP);
    const Values to_end = (is_dense ? FROM_LANES(dense_end - x) : FROM_LANES(samples - x)) - SAMPLE_NUMBERS;
    const Values is_inner = (FROM_LANES(x) + SAMPLE_NUMBERS >= reach) & (to_end > reach);
    if (!ANY_LANE(is_inner))
        return upright;
    return is_inner ? along_edges(above, below, is_dense) : upright;
}

// Clamps the guess around the woven value, which is the mean of the fields before and after. The less the picture
// moves, the less room the guess has.
FUNCTION Values held_in_time(Values guess, int column, int y, PARAMETERS)
{
#define IN(field, row) values_at(ROW(field, row), 0)
#define WOVEN(row) mean_of(IN(before, row), IN(after, row))
#define CHANGE_TO(field) ((apart(IN(field, up), above) + apart(IN(field, down), below)) >> 1)
    const int up = nearest_row(y - 1, rows), down = nearest_row(y + 1, rows);
    const Values above = IN(now, up), below = IN(now, down), woven = WOVEN(y);
    Values room = larger(apart(IN(before, y), IN(after, y)) >> 1, larger(CHANGE_TO(earlier), CHANGE_TO(later)));

    // If a woven row is brighter or darker than the rows on both sides of it, and the next woven row is too, the
    // picture would show a comb. That means motion, so the guess gets more room.
    const Values higher = WOVEN(nearest_row(y - 2, rows)) - above, lower = WOVEN(nearest_row(y + 2, rows)) - below;
    const Values brighter = smaller(woven - larger(above, below), larger(higher, lower));
    const Values darker = smaller(smaller(above, below) - woven, -smaller(higher, lower));
    // The outermost rows lack those neighbours.
    room = y > 1 && y < rows - 2 ? larger(room, larger(brighter, darker)) : room;
    return larger(smaller(guess, woven + room), woven - room);
}

kernel void KERNEL_NAME(KERNEL_PARAMETERS)
{
    const int first = (int)get_global_id(0) * LANES;
    if (first >= samples)
        return;
    // The last work-item of a row steps back until it fits, and makes a few samples a second time.
    const int x = LEAST(first, samples - LANES);
    const int column = x * SAMPLE_BYTES;
    const int kept = 2 * (int)get_global_id(1) + parity, y = kept ^ 1;
#define TARGET_ROW(row) (target + (target_plane.x + (row)*target_plane.y + column))
    if (kept < rows)
        store_values(TARGET_ROW(kept), values_at(ROW(now, kept), 0));
    if (y >= rows)
        return;
    const Values guess =
        spatial_guess(x, y, ROW(now, nearest_row(y - 1, rows)), ROW(now, nearest_row(y + 1, rows)), ARGUMENTS);
    store_values(TARGET_ROW(y), is_adaptive ? held_in_time(guess, column, y, ARGUMENTS) : guess);
}
