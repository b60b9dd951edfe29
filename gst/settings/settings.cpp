// SPDX-License-Identifier: LGPL-2.1-or-later
#include "settings/settings.hpp"

#include "caps/overlay_caps.hpp"

#include <bit>

namespace gstcl {
namespace {

constexpr unsigned max_alignment = 4096;

EnumType<ImportMode> import_modes()
{
    return enum_type<ImportMode>("GstClImportMode",
                                 {{ImportMode::Auto, "auto", "The best path that works for each buffer"},
                                  {ImportMode::Khr, "khr", "The Khronos dma-buf import"},
                                  {ImportMode::Arm, "arm", "Arm's import of dma-bufs and aligned memory"},
                                  {ImportMode::Host, "host", "A CPU mapping that the device shares"},
                                  {ImportMode::Copy, "copy", "A copy to and from the device"}});
}

EnumType<OutputMemory> output_memories()
{
    return enum_type<OutputMemory>(
        "GstClOutputMemory",
        {{OutputMemory::Auto, "auto",
          "Downstream's dma-buf pool, else a dma-buf pool if it is of use, else OpenCL memory"},
         {OutputMemory::Downstream, "downstream", "Downstream's pool, whatever its memory"},
         {OutputMemory::DmaHeap, "dma-heap", "dma-bufs from the heap that the heap property names"},
         {OutputMemory::Udmabuf, "udmabuf", "dma-bufs from /dev/udmabuf"},
         {OutputMemory::DrmDumb, "drm-dumb", "DRM dumb buffers, as dma-bufs"},
         {OutputMemory::OpenCl, "opencl", "OpenCL memory that the CPU reads quickly"}});
}

EnumType<Precision> precisions()
{
    return enum_type<Precision>(
        "GstClPrecision", {{Precision::Exact, "exact", "Within 1 level of the true value"},
                           {Precision::Fast, "fast", "Within 4 levels, by texture filtering where that is faster"}});
}

} // namespace

void install_common_properties(const PropertyInstaller &add)
{
    add(&Settings::device,
        {"cl-device", "OpenCL device",
         "gpu, cpu, an index as gst-opencl-doctor lists them, or part of a device's or platform's name. "
         "Empty: GST_OPENCL_DEVICE, else the best GPU, else a CPU",
         set_when_stopped});
    add(&Settings::import_mode,
        {"import-mode", "Import mode",
         "How input and output reach the device. A forced mode that cannot work is an error", set_when_stopped},
        import_modes());
    add(&Settings::require_zero_copy, {"require-zero-copy", "Require zero-copy",
                                       "Make any copy of a frame an error. Otherwise a copied dma-buf warns once"});
    add(&Settings::output_memory,
        {"output-memory", "Output memory", "Where output buffers come from", set_when_stopped}, output_memories());
    add(&Settings::heap,
        {"heap", "Heap",
         "A name under /dev/dma_heap for the element's pools. Empty: a contiguous heap if there is one, else system",
         set_when_stopped});
    add(&Settings::stride_align,
        {"stride-align", "Stride alignment",
         "Force the output's strides to multiples of this power of two, in bytes, for encoders that assume it without "
         "asking",
         set_when_stopped},
        0, max_alignment);
    add(&Settings::height_align,
        {"height-align", "Height alignment",
         "Pad the output's planes to a multiple of this many rows, for encoders that assume it without asking",
         set_when_stopped},
        0, max_alignment);
    add(&Settings::input_stride,
        {"input-stride", "Input stride",
         "The bytes from row to row in the first plane, for a source that pads its rows and attaches no GstVideoMeta. "
         "0: go by the buffer's size",
         controllable},
        0, G_MAXINT);
    add(&Settings::disable_passthrough,
        {"disable-passthrough", "Disable passthrough", "Process frames even if nothing would change"});
    add(&Settings::precision, {"precision", "Precision", "How much exactness the kernels may give up for speed"},
        precisions());
    add.install(
        g_param_spec_boxed("stats", "Statistics",
                           "device, input-path, output-path, frames, copied-frames, dropped-frames, imports, "
                           "kernels, programs-built, programs-loaded, and compile-time, kernel-time and wait-time (ns)",
                           GST_TYPE_STRUCTURE, static_cast<GParamFlags>(G_PARAM_READABLE | G_PARAM_STATIC_STRINGS)));
}

Job Settings::job(const Negotiated *) const
{
    if (stride_align != 0 && !std::has_single_bit(stride_align))
        throw Error(Error::Kind::Settings, "stride-align=", stride_align,
                    " cannot be honoured. Set it to a power of two.");
    Job job = {.framing = framing()};
    job.options.precision = precision;
    return job;
}

Owned<GstCaps> Settings::transform_caps(GstPadDirection direction, const GstCaps *caps) const
{
    Owned<GstCaps> other = transform_video_caps(direction, transform_field_caps(direction, caps, field_rules()).get(),
                                                allowed_changes(), framing());
    return overlay_mode() == OverlayMode::Forward ? std::move(other) : allowing_blending(std::move(other), direction);
}

bool Settings::allows_same_caps(const Settings &other) const
{
    return overlay_mode() == other.overlay_mode() && field_rules() == other.field_rules() &&
           (allowed_changes().size || changes_size_alike(framing(), other.framing()));
}

std::string Settings::explain_mismatch(const GstCaps *input, GstCaps *downstream) const
{
    if (!allows_progressive(input) && allows_progressive(downstream) && !allows_interlaced(downstream))
        return "The input is interlaced, and downstream takes only progressive video. Use cldeinterlace, which also "
               "converts and resizes.";
    if (allowed_changes() == AllowedChanges{} ||
        !gst_caps_can_intersect(transform_video_caps(GST_PAD_SINK, input, {}, {}).get(), downstream))
        return "";
    return concat(allowed_changes().size
                      ? "This element cannot change the format, and downstream takes only other formats"
                      : "This element cannot resize, and downstream asks for another size or pixel aspect",
                  ". Use clconvertscale instead.");
}

Owned<GstCaps> Settings::fixate_output(const GstCaps *candidates, const PreferredOutput &preferred) const
{
    return fixate_video_caps(candidates, preferred);
}

FrameFormat Settings::parse_output(const GstCaps *caps) const
{
    return parse_frame_format(caps);
}

} // namespace gstcl
