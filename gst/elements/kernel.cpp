// SPDX-License-Identifier: LGPL-2.1-or-later
/**
 * SECTION:element-clkernel
 * @short_description: Runs your own OpenCL C on each frame
 *
 * The code is a pixel function that works in any format, or raw kernels that get the planes.
 *
 * |[
 * gst-launch-1.0 v4l2src ! clkernel location=gain.cl parameters="p,gain=1.5" ! kmssink
 * ]|
 */
#include "caps/caps_styles.hpp"
#include "elements/base.hpp"
#include "elements/negotiated.hpp"
#include "nodes/user/task.hpp"
#include "ports/session.hpp"

using namespace gstcl;

namespace {

struct UserCodeSettings : Settings {
    std::optional<std::string> location;
    std::optional<std::string> source;
    std::string kernel_name = "process";
    std::string build_options;
    SharedStructure parameters;
    unsigned state_size = 0;
    unsigned result_size = 0;
    Numbers global_size;
    Numbers local_size;

    Job job(const Negotiated *earlier) const override
    {
        Job job = Settings::job(earlier);
        // A change of the values alone must not pick up a file that is being edited.
        const bool same_code = earlier && static_cast<const UserCodeSettings &>(*earlier->settings).code() == code();
        job.user_code =
            same_code ? earlier->job.user_code : std::make_shared<UserCode>(std::apply(load_user_code, code()));
        return job;
    }

    void compile(Job &job, const Negotiated *earlier, Session &session, Urgency urgency) const override
    {
        const UserValues values = {parameters.get(), state_size, result_size,
                                   wanted_sizes(global_size, local_size, job.user_code->names.size())};
        const auto program = earlier && earlier->job.user_code == job.user_code
                                 ? earlier->job.user_task->program
                                 : session.compile(job.user_code, urgency);
        job.user_task = std::make_shared<UserTask>(program, values, session.device()->handle());
        // A raw kernel's bytes are not ours to convert, so their tag stays unless the caps ask for another.
        job.tone_mapping =
            program->is_pixel_function() || !program->writes_output() ? ToneMapping::Auto : ToneMapping::None;
        std::ranges::copy(job.user_task->warnings, std::back_inserter(job.warnings));
    }

    void review(Job &job, const FrameFormat &input, const FrameFormat &output) const override
    {
        job.user_task->program->check_planes(input.picture.format.planes, output.picture.format.planes);
    }

    std::array<std::string, 4> code() const
    {
        return {location.value_or(""), source.value_or(""), kernel_name, build_options};
    }
};

} // namespace

GST_CL_DEFINE_ELEMENT(GstClKernel, gst_cl_kernel, clkernel, false)

static void gst_cl_kernel_class_init(GstClKernelClass *klass)
{
    using Self = UserCodeSettings;
    const PropertyInstaller add =
        set_up_element(klass, Self(),
                       {"OpenCL kernel", "Filter/Effect/Video/Hardware",
                        "Runs your own OpenCL C on each frame, and copies no dma-buf that the device can import",
                        template_caps(Formats::ReadableAndBayer), template_caps(Formats::Writable)});
    add(&Self::location, {"location", "Location", "A file of OpenCL C; set this or source"});
    add(&Self::source, {"source", "Source", "OpenCL C as text; set this or location"});
    add(&Self::kernel_name,
        {"kernel-name", "Kernel name",
         "The function to run: 'float4 NAME(Input input, int2 position, ...)', or "
         "'kernel void NAME(global const uchar *in0, int in0_stride, global uchar *out0, int out0_stride, ...)'. "
         "Several kernels, with commas between them, run in order"});
    add(&Self::build_options, {"build-options", "Build options", "Options for the OpenCL compiler"});
    add(&Self::parameters,
        {"parameters", "Parameters",
         "Numbers and tables for the function's further arguments, by name. A change needs no build"});
    add(&Self::state_size,
        {"state-size", "State size", "The bytes of the argument 'global T *state', which last from frame to frame"}, 0,
        G_MAXUINT);
    add(&Self::result_size,
        {"result-size", "Result size",
         "The bytes of the argument 'global T *result', which leave with each frame as a GstOpenCLResultMeta"},
        0, G_MAXUINT);
    add(&Self::global_size, {"global-size", "Global size",
                             "<x,y> work-items of a raw kernel, or a pair for each kernel. Empty: the output's size"});
    add(&Self::local_size,
        {"local-size", "Local size",
         "<x,y> work-items in a group, or a pair for each kernel. Empty: a group that divides the global size"});
}
