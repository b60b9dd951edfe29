// SPDX-License-Identifier: LGPL-2.1-or-later
#include "opencl/image_views.hpp"

#include <algorithm>

namespace gstcl {
namespace {

// OpenCL 1.2's headers lack the extension's names.
constexpr cl_device_info pitch_alignment_query = 0x104A;
constexpr cl_device_info base_alignment_query = 0x104B;

cl::ImageFormat format_of(const ImageViews::Texels &texels)
{
    const cl_channel_order order = texels.channels == 1 ? CL_R : texels.channels == 2 ? CL_RG : CL_RGBA;
    return {order, static_cast<cl_channel_type>(texels.channel_bits == 8 ? CL_UNORM_INT8 : CL_UNORM_INT16)};
}

size_t bytes_of(const DevicePlane &plane, const ImageViews::Texels &texels)
{
    return static_cast<size_t>(plane.stride) * texels.height;
}

} // namespace

ImageViews::ImageViews(const cl::Context &context, const cl::Device &device)
{
    if (device.getInfo<CL_DEVICE_EXTENSIONS>().find("cl_khr_image2d_from_buffer") == std::string::npos)
        return;
    const auto texels = [&](cl_device_info query) {
        cl_uint alignment = 0;
        device.getInfo(query, &alignment);
        return std::max<size_t>(alignment, 1);
    };
    pitch_alignment_ = texels(pitch_alignment_query);
    base_alignment_ = texels(base_alignment_query);
    sub_buffer_alignment_ = std::max<size_t>(device.getInfo<CL_DEVICE_MEM_BASE_ADDR_ALIGN>() / 8, 1);
    largest_ = {device.getInfo<CL_DEVICE_IMAGE2D_MAX_WIDTH>(), device.getInfo<CL_DEVICE_IMAGE2D_MAX_HEIGHT>()};
    context.getSupportedImageFormats(CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D, &formats_);
}

const char *ImageViews::refusal(const DevicePlane &plane, size_t buffer_bytes, const Texels &texels) const
{
    const cl::ImageFormat format = format_of(texels);
    const size_t texel_bytes = texels.channels * texels.channel_bits / 8;
    const auto is_wanted = [&](const cl::ImageFormat &other) {
        return other.image_channel_order == format.image_channel_order &&
               other.image_channel_data_type == format.image_channel_data_type;
    };
    if (std::ranges::none_of(formats_, is_wanted))
        return "the driver cannot view a buffer as such an image";
    if (static_cast<size_t>(texels.width) > largest_[0] || static_cast<size_t>(texels.height) > largest_[1])
        return "the picture is larger than an image may be";
    if (plane.stride % (pitch_alignment_ * texel_bytes) != 0)
        return "a stride is not aligned as the driver needs it";
    if (plane.offset % (base_alignment_ * texel_bytes) != 0 || plane.offset % sub_buffer_alignment_ != 0)
        return "a plane's offset is not aligned as the driver needs it";
    if (plane.buffer)
        buffer_bytes = cl::Buffer(plane.buffer, true).getInfo<CL_MEM_SIZE>();
    if (plane.offset + bytes_of(plane, texels) > buffer_bytes)
        return "the buffer ends before the padding of its last row";
    return nullptr;
}

cl::Image2D ImageViews::create(const cl::Context &context, const DevicePlane &plane, const Texels &texels)
{
    cl::Buffer buffer(plane.buffer, true);
    if (plane.offset != 0) {
        const cl_buffer_region region = {static_cast<size_t>(plane.offset), bytes_of(plane, texels)};
        buffer = buffer.createSubBuffer(CL_MEM_READ_ONLY, CL_BUFFER_CREATE_TYPE_REGION, &region);
    }
    // opencl.hpp has this constructor only from OpenCL 2.0 on.
    const cl::ImageFormat format = format_of(texels);
    cl_image_desc description = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                                 .image_width = static_cast<size_t>(texels.width),
                                 .image_height = static_cast<size_t>(texels.height),
                                 .image_row_pitch = static_cast<size_t>(plane.stride)};
    description.buffer = buffer();
    cl_int status = CL_SUCCESS;
    cl::Image2D image(clCreateImage(context(), CL_MEM_READ_ONLY, &format, &description, nullptr, &status));
    check(status, "clCreateImage");
    return image;
}

} // namespace gstcl
