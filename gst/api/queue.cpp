// SPDX-License-Identifier: LGPL-2.1-or-later
// The public calls on a queue and its frames.
#include "api/errors.hpp"
#include "api/frame_mapper.hpp"
#include "ports/device_context.hpp"

using namespace gstcl;

struct _GstOpenCLQueue {
    GstObject parent;
    FrameMapper *mapper;
};

G_DEFINE_TYPE(GstOpenCLQueue, gst_opencl_queue, GST_TYPE_OBJECT)

static void gst_opencl_queue_class_init(GstOpenCLQueueClass *klass)
{
    G_OBJECT_CLASS(klass)->finalize = [](GObject *object) {
        delete GST_OPENCL_QUEUE(object)->mapper;
        G_OBJECT_CLASS(gst_opencl_queue_parent_class)->finalize(object);
    };
}

static void gst_opencl_queue_init(GstOpenCLQueue *) {}

// One that came straight from g_object_new() has no device.
static bool is_queue_object(GstOpenCLQueue *queue)
{
    return GST_IS_OPENCL_QUEUE(queue) && queue->mapper;
}

GstOpenCLQueue *gst_opencl_queue_new(GstOpenCLDevice *device, GError **error)
{
    g_return_val_if_fail(is_device_object(device), nullptr);
    return with_gerror(error, [&] {
        Owned<GstObject> queue(GST_OBJECT_CAST(gst_object_ref_sink(g_object_new(GST_TYPE_OPENCL_QUEUE, nullptr))));
        GST_OPENCL_QUEUE(queue.get())->mapper = new FrameMapper(queue.get(), device_in(device));
        return GST_OPENCL_QUEUE(queue.release());
    });
}

cl_command_queue gst_opencl_queue_get_cl_command_queue(GstOpenCLQueue *queue)
{
    g_return_val_if_fail(is_queue_object(queue), nullptr);
    return queue->mapper->queue();
}

void gst_opencl_queue_set_flushing(GstOpenCLQueue *queue, gboolean flushing)
{
    g_return_if_fail(is_queue_object(queue));
    with_gerror(nullptr, [&] {
        queue->mapper->set_flushing(flushing);
        return true;
    });
}

const GstOpenCLFrame *gst_opencl_frame_map(GstOpenCLQueue *queue, GstBuffer *buffer, GstCaps *caps, GstMapFlags flags,
                                           GError **error)
{
    g_return_val_if_fail(is_queue_object(queue), nullptr);
    g_return_val_if_fail(GST_IS_BUFFER(buffer), nullptr);
    g_return_val_if_fail(GST_IS_CAPS(caps) && gst_caps_is_fixed(caps), nullptr);
    return with_gerror(error, [&] {
        if (flags != GST_MAP_READ && flags != GST_MAP_WRITE)
            throw Error(Error::Kind::Settings, "A frame is mapped with GST_MAP_READ or with GST_MAP_WRITE. To change a "
                                               "picture, read it and write into a buffer from a pool.");
        if (flags == GST_MAP_WRITE && !(gst_buffer_is_writable(buffer) && gst_buffer_is_all_memory_writable(buffer)))
            throw Error(Error::Kind::Buffer, "The buffer or its memory is shared, and so not writable. Write into a "
                                             "buffer from a pool, and map it once.");
        return queue->mapper->map(buffer, caps, flags == GST_MAP_READ ? Access::Read : Access::Write);
    });
}

const GstOpenCLPlane *gst_opencl_frame_get_plane(const GstOpenCLFrame *frame, guint index)
{
    g_return_val_if_fail(frame != nullptr, nullptr);
    return index < frame->n_planes ? &frame->planes[index] : nullptr;
}

gboolean gst_opencl_frame_unmap(GstOpenCLQueue *queue, const GstOpenCLFrame *frame, GError **error)
{
    g_return_val_if_fail(is_queue_object(queue), FALSE);
    return with_gerror(error, [&] {
        if (!queue->mapper->unmap(frame))
            throw Error(Error::Kind::Settings, "The frame is not mapped for this queue. Unmap each frame once.");
        return TRUE;
    });
}
