// SPDX-License-Identifier: LGPL-2.1-or-later
/**
 * SECTION:element-clkernel
 * @short_description: Runs your own OpenCL C on each frame
 *
 * The code is a pixel function that works in any format, or a raw kernel that gets the planes.
 *
 * |[
 * gst-launch-1.0 v4l2src ! clkernel location=gain.cl parameters="p,gain=1.5" ! kmssink
 * ]|
 */
#include "elements/base.hpp"
#include "elements/caps_styles.hpp"
#include "support/error.hpp"

using namespace gstcl;

namespace {

std::string read_file(const std::string &path)
{
    gchar *contents = nullptr;
    gsize length = 0;
    GError *error = nullptr;
    if (!g_file_get_contents(path.c_str(), &contents, &length, &error))
        throw Error(Error::Kind::Settings, "Cannot read the kernel at location=", path, ": ",
                    Owned<GError>(error)->message, ". Set location to a readable file.");
    return {Owned<gchar>(contents).get(), length};
}

UserFunction function_of(const Properties &properties)
{
    const std::string location = properties.text("location");
    const std::string source = properties.text("source");
    if (location.empty() == source.empty())
        throw Error(Error::Kind::Settings, location.empty() ? "The kernel is missing" : "There are two kernels",
                    ". Set either location or source.");
    return parse_user_function(location.empty() ? source : read_file(location), location.empty() ? "source" : location,
                               properties.text("kernel-name"), properties.text("build-options"));
}

class KernelJob final : public Job {
public:
    Settings read_settings(const Properties &properties, const Settings *previous) const override
    {
        Settings settings = read_common_properties(properties);
        // New parameters must not pick up a file that is being edited.
        settings.function_origin = {properties.text("location"), properties.text("source"),
                                    properties.text("kernel-name"), properties.text("build-options")};
        const bool unchanged = previous && previous->function_origin == settings.function_origin;
        settings.options.function =
            unchanged ? previous->options.function : std::make_shared<UserFunction>(function_of(properties));
        settings.options.parameters = bind_parameters(*settings.options.function, properties.structure("parameters"));
        return settings;
    }
};

constexpr KernelJob kernel_job;

} // namespace

GST_CL_DEFINE_ELEMENT(GstClKernel, gst_cl_kernel, clkernel, false)

static void gst_cl_kernel_class_init(GstClKernelClass *klass)
{
    set_up_element(klass, kernel_job,
                   {"OpenCL kernel", "Filter/Effect/Video/Hardware",
                    "Runs your own OpenCL C on each frame, and copies no dma-buf that the device can import",
                    template_caps(Formats::Readable), template_caps(Formats::Writable)});
    install(
        G_OBJECT_CLASS(klass),
        {
            g_param_spec_string("location", "Location", "A file of OpenCL C; set this or source", nullptr,
                                set_any_time),
            g_param_spec_string("source", "Source", "OpenCL C as text; set this or location", nullptr, set_any_time),
            g_param_spec_string(
                "kernel-name", "Kernel name",
                "The function to run: 'float4 NAME(Input input, int2 position, ...)', or "
                "'kernel void NAME(global const uchar *in0, int in0_stride, global uchar *out0, int out0_stride, ...)'",
                "process", set_any_time),
            g_param_spec_string("build-options", "Build options", "Options for the OpenCL compiler", "", set_any_time),
            g_param_spec_boxed("parameters", "Parameters",
                               "Values for the function's further arguments, by name. A change needs no build",
                               GST_TYPE_STRUCTURE, set_any_time),
        });
}
