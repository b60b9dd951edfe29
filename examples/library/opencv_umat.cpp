// SPDX-License-Identifier: LGPL-2.1-or-later
// Hands clconvertscale's output to OpenCV as a UMat, and counts the bright pixels there. No pixel visits the CPU.
// Usage: opencv_umat [SOURCE], where SOURCE is the start of a launch line.
#include <gst/app/app.h>
#include <gst/opencl/gstopencl.h>
#include <opencv2/core.hpp>
#include <opencv2/core/ocl.hpp>

#include <stdexcept>
#include <string>

namespace {

GError *error = nullptr;

// Returns a call's result, unless the call has set `error`.
template <typename Result>
Result checked(Result result)
{
    if (error)
        throw std::runtime_error(error->message);
    return result;
}

void attach_opencv(GstOpenCLDevice *device)
{
    cl_device_id id = gst_opencl_device_get_cl_device_id(device);
    cl_platform_id platform = nullptr;
    clGetDeviceInfo(id, CL_DEVICE_PLATFORM, sizeof platform, &platform, nullptr);
    char name[256] = "";
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, nullptr);
    // OpenCV takes over one reference to each of the two.
    cl_context context = gst_opencl_device_get_cl_context(device);
    clRetainContext(context);
    clRetainDevice(id);
    cv::ocl::OpenCLExecutionContext::create(name, platform, context, id).bind();
    cv::ocl::setUseOpenCL(true);
}

// The UMat must be gone before the frame is unmapped.
int count_bright_pixels(const GstOpenCLFrame &frame)
{
    const GstOpenCLPlane &plane = frame.planes[0];
    cv::UMat gray;
    cv::ocl::convertFromBuffer(plane.memory, plane.stride, frame.height, frame.width, CV_8UC1, gray);
    gray.offset = plane.offset;

    cv::UMat bright;
    cv::compare(gray, 128, bright, cv::CMP_GT);
    return cv::countNonZero(bright);
}

void process(GstOpenCLQueue *queue, GstSample *sample)
{
    const GstOpenCLFrame *frame = checked(
        gst_opencl_frame_map(queue, gst_sample_get_buffer(sample), gst_sample_get_caps(sample), GST_MAP_READ, &error));
    // OpenCV has a queue of its own, so each of the two must finish before the other goes on.
    clFinish(gst_opencl_queue_get_cl_command_queue(queue));
    g_print("%s: %d bright pixels\n", frame->path, count_bright_pixels(*frame));
    cv::ocl::finish();
    checked(gst_opencl_frame_unmap(queue, frame, &error));
}

void run(GstElement *pipeline)
{
    g_autoptr(GstOpenCLDevice) device = checked(gst_opencl_device_new(nullptr, &error));
    g_autoptr(GstOpenCLQueue) queue = checked(gst_opencl_queue_new(device, &error));
    attach_opencv(device);
    g_autoptr(GstContext) context = gst_opencl_context_new(device);
    gst_element_set_context(pipeline, context);

    g_autoptr(GstElement) sink = gst_bin_get_by_name(GST_BIN(pipeline), "sink");
    gst_element_set_state(pipeline, GST_STATE_PLAYING);
    do {
        if (g_autoptr(GstSample) sample = gst_app_sink_try_pull_sample(GST_APP_SINK(sink), 100 * GST_MSECOND))
            process(queue, sample);
        if (g_autoptr(GstMessage) failure = gst_bus_pop_filtered(GST_ELEMENT_BUS(pipeline), GST_MESSAGE_ERROR))
            gst_message_parse_error(failure, &error, nullptr);
    } while (!checked(gst_app_sink_is_eos(GST_APP_SINK(sink))));
}

} // namespace

int main(int argc, char **argv)
{
    gst_init(&argc, &argv);
    const std::string line = std::string(argc > 1 ? argv[1] : "v4l2src num-buffers=300") +
                             " ! clconvertscale ! video/x-raw,format=GRAY8,width=320,height=180 ! "
                             "appsink name=sink sync=false max-buffers=2";
    g_autoptr(GstElement) pipeline = gst_parse_launch(line.c_str(), &error);
    int status = 0;
    try {
        run(checked(pipeline));
    } catch (const std::exception &failure) {
        g_printerr("%s\n", failure.what());
        status = 1;
    }
    if (pipeline)
        gst_element_set_state(pipeline, GST_STATE_NULL);
    return status;
}
