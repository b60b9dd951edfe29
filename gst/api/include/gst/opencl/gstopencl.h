/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:gstopencl
 * @short_description: GStreamer's buffers for an application's own OpenCL kernels
 *
 * A #GstOpenCLDevice is an OpenCL context that the application shares with the elements. A #GstOpenCLQueue maps
 * buffers for that device, in the same ways as the elements do, and so without a copy wherever they need none.
 *
 * Call gst_init() first. Errors are in GStreamer's own domains, with the codes that the elements post.
 */
#ifndef GST_OPENCL_H
#define GST_OPENCL_H

#include <CL/cl.h>
#include <gst/gst.h>

G_BEGIN_DECLS

#define GST_OPENCL_API extern __attribute__((visibility("default")))

/**
 * GST_OPENCL_DEVICE_CONTEXT_TYPE:
 *
 * The type of the #GstContext that carries a #GstOpenCLDevice. gst_opencl_context_get_device() reads it.
 */
#define GST_OPENCL_DEVICE_CONTEXT_TYPE "gst.opencl.device"

/**
 * GstOpenCLDevice:
 *
 * A `cl_context` and one of its devices, with all that is known of its imports. Any thread may use it.
 */
#define GST_TYPE_OPENCL_DEVICE (gst_opencl_device_get_type())
GST_OPENCL_API
G_DECLARE_FINAL_TYPE(GstOpenCLDevice, gst_opencl_device, GST, OPENCL_DEVICE, GstObject)

/**
 * gst_opencl_device_new:
 * @selector: (nullable): a value of the elements' property cl-device, or %NULL for their default
 *
 * Elements with the same selector use the same `cl_context`, even without a #GstContext.
 *
 * Returns: (transfer full) (nullable): the device
 */
GST_OPENCL_API
GstOpenCLDevice *gst_opencl_device_new(const gchar *selector, GError **error);

/**
 * gst_opencl_device_new_wrapped:
 * @context: (type gpointer) (not nullable): the application's own context, which is retained
 * @id: (type gpointer) (not nullable): one of its devices
 *
 * Returns: (transfer full) (nullable): the device
 */
GST_OPENCL_API
GstOpenCLDevice *gst_opencl_device_new_wrapped(cl_context context, cl_device_id id, GError **error);

/**
 * gst_opencl_device_get_cl_context:
 *
 * Returns: (transfer none) (type gpointer): the context, which is valid as long as @device is
 */
GST_OPENCL_API
cl_context gst_opencl_device_get_cl_context(GstOpenCLDevice *device);

/**
 * gst_opencl_device_get_cl_device_id:
 *
 * Returns: (transfer none) (type gpointer): OpenCL's handle of the device
 */
GST_OPENCL_API
cl_device_id gst_opencl_device_get_cl_device_id(GstOpenCLDevice *device);

/**
 * gst_opencl_device_propose_allocation:
 * @query: an ALLOCATION query that has reached the application, as in a probe on an appsink's pad
 *
 * Answers as the elements do: with GstVideoMeta, and a pool whose buffers reach the device without a copy.
 *
 * Returns: whether the query was answered
 */
GST_OPENCL_API
gboolean gst_opencl_device_propose_allocation(GstOpenCLDevice *device, GstQuery *query, GError **error);

/**
 * gst_opencl_context_new:
 *
 * Returns: (transfer full): a persistent context to give to gst_element_set_context() before the pipeline starts
 */
GST_OPENCL_API
GstContext *gst_opencl_context_new(GstOpenCLDevice *device);

/**
 * gst_opencl_context_get_device:
 * @context: any context, as from gst_element_get_context() or a HAVE_CONTEXT message
 *
 * The context that an element announces does not keep its device open, but the result of this call does.
 *
 * Returns: (transfer full) (nullable): its device, or %NULL if it is a context of another type or the device has closed
 */
GST_OPENCL_API
GstOpenCLDevice *gst_opencl_context_get_device(GstContext *context);

/**
 * gst_opencl_buffer_pool_new:
 * @caps: fixed video/x-raw or video/x-bayer caps
 *
 * Makes a pool for the output of the application's kernels. Its buffers are dma-bufs if the device imports them and a
 * heap is at hand, and else the device's own memory. They have GStreamer's default layout for the caps.
 *
 * Returns: (transfer full) (nullable): a pool that is configured for @caps, and not yet active
 */
GST_OPENCL_API
GstBufferPool *gst_opencl_buffer_pool_new(GstOpenCLDevice *device, GstCaps *caps, GError **error);

/**
 * GstOpenCLQueue:
 *
 * An in-order `cl_command_queue`, and the imports of the buffers that were mapped for it. Keep it as long as the
 * stream lasts, so that each buffer is imported once. Any thread may use it; maps and unmaps take turns.
 */
#define GST_TYPE_OPENCL_QUEUE (gst_opencl_queue_get_type())
GST_OPENCL_API
G_DECLARE_FINAL_TYPE(GstOpenCLQueue, gst_opencl_queue, GST, OPENCL_QUEUE, GstObject)

/**
 * gst_opencl_queue_new:
 *
 * Returns: (transfer full) (nullable): a new queue
 */
GST_OPENCL_API
GstOpenCLQueue *gst_opencl_queue_new(GstOpenCLDevice *device, GError **error);

/**
 * gst_opencl_queue_get_cl_command_queue:
 *
 * Returns: (transfer none) (type gpointer): the queue for kernels that use mapped frames, valid as long as @queue is
 */
GST_OPENCL_API
cl_command_queue gst_opencl_queue_get_cl_command_queue(GstOpenCLQueue *queue);

/**
 * gst_opencl_queue_set_flushing:
 *
 * While a queue is flushing, gst_opencl_frame_map() fails with %GST_RESOURCE_ERROR_BUSY, even if it is already waiting
 * for a fence. Flushing also lets go of the dma-bufs that nothing but the queue's imports still holds.
 */
GST_OPENCL_API
void gst_opencl_queue_set_flushing(GstOpenCLQueue *queue, gboolean flushing);

/**
 * GstOpenCLPlane:
 * @memory: (type gpointer): the buffer that holds the plane. Planes may share one
 * @offset: (type gint32): where the plane starts in @memory, in bytes. It need not be 0 or aligned
 * @stride: (type gint32): the bytes from one row to the next; 0 for a tensor
 * @size: the bytes from @offset to the end of the last row
 */
typedef struct {
    cl_mem memory;
    cl_int offset;
    cl_int stride;
    gsize size;
} GstOpenCLPlane;

/**
 * GstOpenCLFrame:
 * @buffer: the buffer, to which the frame holds a reference
 * @width: of the whole frame, whatever a GstVideoCropMeta says; 0 for a tensor
 * @height: the same
 * @n_planes: how many of @planes there are. A tensor has one
 * @path: how the buffer got to the device, as in the elements' stats: "khr", "arm", "host", "opencl" or "copy"
 * @copy_reason: (nullable): why the path is "copy"; %NULL for the other paths
 *
 * A buffer on the device. Only the library makes one, and later versions may add fields at its end.
 */
typedef struct {
    GstBuffer *buffer;
    gint width;
    gint height;
    guint n_planes;
    GstOpenCLPlane planes[4];
    const gchar *path;
    const gchar *copy_reason;
} GstOpenCLFrame;

/**
 * gst_opencl_frame_map:
 * @caps: the buffer's caps: raw video, Bayer, or one static tensor
 * @flags: %GST_MAP_READ, or %GST_MAP_WRITE for a writable buffer whose every pixel the kernels will write
 *
 * Checks the buffer against its caps, waits for its fences, and gives it to the device. Until
 * gst_opencl_frame_unmap(), kernels in @queue may use its planes. Any number of frames may be mapped at once.
 *
 * Returns: (transfer none) (nullable): the frame, which belongs to @queue and is valid until it is unmapped
 */
GST_OPENCL_API
const GstOpenCLFrame *gst_opencl_frame_map(GstOpenCLQueue *queue, GstBuffer *buffer, GstCaps *caps, GstMapFlags flags,
                                           GError **error);

/**
 * gst_opencl_frame_get_plane:
 * @index: which plane, counted from 0
 *
 * For language bindings, which cannot read the frame's array of planes.
 *
 * Returns: (transfer none) (nullable): the plane, or %NULL if the frame has no such plane
 */
GST_OPENCL_API
const GstOpenCLPlane *gst_opencl_frame_get_plane(const GstOpenCLFrame *frame, guint index);

/**
 * gst_opencl_frame_unmap:
 * @queue: the queue for which the frame was mapped
 * @frame: the frame, which is no longer valid afterwards, even if this fails
 *
 * Waits for all that is in the queue, and gives the buffer back to the CPU and to other devices.
 *
 * Returns: whether the driver reported no failure
 */
GST_OPENCL_API
gboolean gst_opencl_frame_unmap(GstOpenCLQueue *queue, const GstOpenCLFrame *frame, GError **error);

/**
 * gst_opencl_buffer_map_bytes:
 * @buffer: any buffer
 * @offset: where the bytes start in it
 * @size: how many there are
 *
 * Maps a part of a buffer for the CPU to read. It is meant for language bindings, to which gst_buffer_map() gives a
 * copy. Nothing is copied here unless the part spans several memories. It needs no device.
 *
 * Returns: (transfer full) (nullable): the bytes, which keep @buffer alive and mapped
 */
GST_OPENCL_API
GBytes *gst_opencl_buffer_map_bytes(GstBuffer *buffer, gsize offset, gsize size, GError **error);

/**
 * gst_opencl_point_to_source:
 * @buffer: a frame or a tensor that came from the elements
 * @slot: which picture of a batch; 0 for any other buffer
 * @x: across that picture, whose top-left corner is (0, 0), so that the first pixel's centre is (0.5, 0.5)
 * @y: down it
 * @source_x: (out): across the first frame that the picture was made from, counted in the same way
 * @source_y: (out): down it
 *
 * Follows the buffer's GstOpenCLMappingMeta back through every crop, resize, turn, perspective, lens and map. Without
 * that meta the geometry did not change, and the result is the point itself. It needs no device.
 *
 * Returns: %FALSE, with nothing written, for a slot that is spare or missing, and for a point in a hole of a map
 */
GST_OPENCL_API
gboolean gst_opencl_point_to_source(GstBuffer *buffer, guint slot, gdouble x, gdouble y, gdouble *source_x,
                                    gdouble *source_y);

/**
 * gst_opencl_box_to_source:
 * @buffer: a frame or a tensor that came from the elements
 * @slot: which picture of a batch; 0 for any other buffer
 * @x: the box's left edge in that picture, counted as for gst_opencl_point_to_source()
 * @y: its top edge
 * @width: its width
 * @height: its height
 * @source_x: (out): the left edge of the result, in the first frame that the picture was made from
 * @source_y: (out): its top edge
 * @source_width: (out): its width
 * @source_height: (out): its height
 *
 * Finds the upright rectangle around all that the box shows of the source, and cuts it to the source's size. A lens
 * bends a box's sides, so this is often larger than the rectangle around the four corners. It needs no device.
 *
 * Returns: %FALSE, with nothing written, for a slot that is spare or missing, and for a box that shows none of the
 * source
 */
GST_OPENCL_API
gboolean gst_opencl_box_to_source(GstBuffer *buffer, guint slot, gdouble x, gdouble y, gdouble width, gdouble height,
                                  gdouble *source_x, gdouble *source_y, gdouble *source_width, gdouble *source_height);

G_END_DECLS

#endif
