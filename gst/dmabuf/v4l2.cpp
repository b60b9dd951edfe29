// SPDX-License-Identifier: LGPL-2.1-or-later
#include "dmabuf/v4l2.hpp"

#include "dmabuf/cpu_access.hpp"
#include "support/error.hpp"
#include "support/owned.hpp"

#include <fcntl.h>
#include <linux/videodev2.h>
#include <xf86drm.h>

#include <algorithm>

namespace gstcl {
namespace {

bool begins_with(int dmabuf, const std::string &mark)
try {
    const CpuView view(dmabuf, mark.size(), Access::Read);
    const CpuAccess access(dmabuf, Access::Read);
    return std::equal(mark.begin(), mark.end(), view.data());
} catch (const Error &) {
    return false;
}

// Once a crop is set, vivid reports the size of a larger picture together with the old stride.
int rows_of(uint32_t width, uint32_t height, uint32_t stride)
{
    return width <= stride ? static_cast<int>(height) : 0;
}

Fd export_marked_buffer(int device, const std::string &mark)
{
    for (const uint32_t type : {V4L2_BUF_TYPE_VIDEO_OUTPUT_MPLANE, V4L2_BUF_TYPE_VIDEO_OUTPUT})
        for (uint32_t index = 0; index < VIDEO_MAX_FRAME; index++)
            for (uint32_t plane = 0; plane < VIDEO_MAX_PLANES; plane++) {
                v4l2_exportbuffer request = {.type = type, .index = index, .plane = plane, .flags = O_RDWR | O_CLOEXEC};
                if (drmIoctl(device, VIDIOC_EXPBUF, &request) != 0)
                    break;
                if (Fd exported(request.fd); begins_with(exported.get(), mark))
                    return exported;
            }
    return {};
}

} // namespace

V4l2Format v4l2_format_of(int device)
{
    V4l2Format result;
    if (v4l2_format multi = {.type = V4L2_BUF_TYPE_VIDEO_OUTPUT_MPLANE}; drmIoctl(device, VIDIOC_G_FMT, &multi) == 0) {
        const v4l2_pix_format_mplane &format = multi.fmt.pix_mp;
        result.rows = rows_of(format.width, format.height, format.plane_fmt[0].bytesperline);
        for (int i = 0; i < std::min<int>(format.num_planes, VIDEO_MAX_PLANES); i++)
            result.memories.push_back(
                {static_cast<int>(format.plane_fmt[i].bytesperline), format.plane_fmt[i].sizeimage});
    } else if (v4l2_format single = {.type = V4L2_BUF_TYPE_VIDEO_OUTPUT};
               drmIoctl(device, VIDIOC_G_FMT, &single) == 0) {
        result.rows = rows_of(single.fmt.pix.width, single.fmt.pix.height, single.fmt.pix.bytesperline);
        result.memories.push_back({static_cast<int>(single.fmt.pix.bytesperline), single.fmt.pix.sizeimage});
    }
    return result;
}

// V4L2 exports a buffer by its index, which GStreamer keeps private and the mapping does not tell. So the buffer gets a
// unique mark, and the export that shows the mark is the right one.
Fd export_v4l2_buffer(int device, std::span<uint8_t> mapped)
{
    const std::string mark = take_string(g_uuid_string_random());
    if (mapped.size() < mark.size())
        return {};
    const std::vector<uint8_t> original(mapped.begin(), mapped.begin() + std::ssize(mark));
    std::ranges::copy(mark, mapped.begin());
    Fd exported = export_marked_buffer(device, mark);
    std::ranges::copy(original, mapped.begin());
    return exported;
}

} // namespace gstcl
