// SPDX-License-Identifier: LGPL-2.1-or-later
#include "metas/segmentation.hpp"

#include "image/frame_layout.hpp"
#include "support/owned.hpp"

#include <gst/video/video.h>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace gstcl {
namespace {

// Whether the whole of `place` is still shown in `moved`, the same way up.
bool is_only_scaled(const Rect &place, const Rect &moved, const Movement &movement)
{
    const std::optional<Affine> affine = movement.affine();
    if (!affine || affine->m[1] != 0 || affine->m[3] != 0 || affine->m[0] < 0 || affine->m[4] < 0)
        return false;
    const Area all = affine->apply(area_of(place));
    return all.width < moved.width + 1 && all.height < moved.height + 1;
}

// A mask's values are the numbers of segments, so each new cell takes that of the nearest old one, and 0 where there is
// none. Returns null if the mask cannot be read.
Owned<GstBuffer> redrawn_mask(GstBuffer *mask, const Rect &place, const Rect &moved, const Movement &movement)
{
    const GstVideoMeta *layout = gst_buffer_get_video_meta(mask);
    const std::optional<Affine> forward = movement.affine_for(place, moved);
    if (!layout || !forward || layout->width == 0 || layout->height == 0 || layout->stride[0] < 0)
        return nullptr;
    const size_t cell_bytes = layout->format == GST_VIDEO_FORMAT_GRAY8 ? 1 : 2;
    const size_t stride = layout->stride[0];
    if (layout->offset[0] + stride * (layout->height - 1) + cell_bytes * layout->width > gst_buffer_get_size(mask))
        return nullptr;

    const Affine to_cells = Affine{
        {1.0 * place.width / layout->width, 0, 1.0 * place.x, 0, 1.0 * place.height / layout->height,
         1.0 * place.y}}.inverse();
    const Affine back = forward->inverse();
    // The new cells are as fine as the old ones, but no finer than pixels.
    const auto m = to_cells.after(back).m;
    const Size size = Area{0, 0, moved.width * std::min(1.0, std::hypot(m[0], m[3])),
                           moved.height * std::min(1.0, std::hypot(m[1], m[4]))}
                          .rounded_size();
    const size_t new_stride = GST_ROUND_UP_4(size.width * cell_bytes);
    std::vector<guint8> old_cells(gst_buffer_get_size(mask));
    gst_buffer_extract(mask, 0, old_cells.data(), old_cells.size());
    std::vector<guint8> cells(new_stride * size.height);
    const std::optional<Affine> everywhere = movement.affine();
    for (int row = 0; row < size.height; row++) {
        for (int column = 0; column < size.width; column++) {
            const Point centre = {moved.x + (column + 0.5) * moved.width / size.width,
                                  moved.y + (row + 0.5) * moved.height / size.height};
            const auto [guess_x, guess_y] = back.apply(centre.x, centre.y);
            const Point origin = everywhere ? Point{guess_x, guess_y} : movement.origin_of(centre, {guess_x, guess_y});
            const auto [x, y] = to_cells.apply(origin.x, origin.y);
            if (x >= 0 && y >= 0 && x < layout->width && y < layout->height)
                std::memcpy(&cells[row * new_stride + column * cell_bytes],
                            &old_cells[layout->offset[0] + static_cast<size_t>(y) * stride +
                                       static_cast<size_t>(x) * cell_bytes],
                            cell_bytes);
        }
    }
    Owned<GstBuffer> redrawn(gst_buffer_new_memdup(cells.data(), cells.size()));
    gst_buffer_add_video_meta(redrawn.get(), GST_VIDEO_FRAME_FLAG_NONE, layout->format, size.width, size.height);
    return redrawn;
}

} // namespace

std::optional<guint> move_segmentation(const AnalyticsEntry &entry, GstMeta *to, const Movement &movement)
{
    const AnalyticsLibrary &library = analytics();
    int x = 0, y = 0;
    guint width = 0, height = 0;
    Owned<GstBuffer> mask(library.segmentation_mask(&entry, &x, &y, &width, &height));
    constexpr int limit = 4 * max_side;
    if (!mask || std::max(width, height) > limit || std::min(x, y) < -limit || std::max(x, y) > limit)
        return std::nullopt;
    const Rect place = {x, y, static_cast<int>(width), static_cast<int>(height)};
    const Rect moved = movement.apply(place);
    if (moved.empty())
        return std::nullopt;
    if (!is_only_scaled(place, moved, movement))
        mask = redrawn_mask(mask.get(), place, moved, movement);
    if (!mask)
        return std::nullopt;

    std::vector<guint> ids(library.segment_count(&entry));
    for (size_t i = 0; i < ids.size(); i++)
        ids[i] = library.segment_id(&entry, i);
    // The library has no function that tells semantic from instance segmentation. The entry's data begins with it.
    int type = 0;
    std::memcpy(&type, library.data_of(entry.meta, entry.id), sizeof type);
    AnalyticsEntry added;
    if (!library.add_segmentation(to, mask.release(), type, ids.size(), ids.data(), moved.x, moved.y, moved.width,
                                  moved.height, &added))
        return std::nullopt;
    return added.id;
}

} // namespace gstcl
