// SPDX-License-Identifier: LGPL-2.1-or-later
// Pushes an application's own dma-bufs through clconvertscale, changes the output's size while playing, and reads
// `stats`.
#include <gst/allocators/allocators.h>
#include <gst/app/app.h>

#include <fcntl.h>
#include <linux/dma-heap.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <stdexcept>
#include <system_error>

namespace {

constexpr int width = 640;
constexpr int height = 360;
constexpr size_t frame_size = size_t{width} * height * 2;

/// A real application gets its dma-bufs from a camera or a GPU. Without a heap, a memfd stands in: a CPU device can
/// share it, a GPU copies it.
int allocate_dmabuf()
{
    const int heap = open("/dev/dma_heap/system", O_RDONLY | O_CLOEXEC);
    if (heap < 0) {
        g_printerr("No access to /dev/dma_heap/system: a memfd stands in for a dma-buf\n");
        const int fd = memfd_create("frame", MFD_CLOEXEC);
        return ftruncate(fd, frame_size) == 0 ? fd : -1;
    }
    dma_heap_allocation_data request = {.len = frame_size, .fd_flags = O_RDWR | O_CLOEXEC};
    const int status = ioctl(heap, DMA_HEAP_IOCTL_ALLOC, &request);
    close(heap);
    return status == 0 ? int(request.fd) : -1;
}

/// Keep one GstBuffer for each dma-buf: the element imports it once, however often it comes.
GstBuffer *wrap_dmabuf(int fd)
{
    if (fd < 0)
        throw std::system_error(errno, std::generic_category(), "allocating a frame");
    g_autoptr(GstAllocator) allocator = gst_dmabuf_allocator_new();
    GstBuffer *buffer = gst_buffer_new();
    gst_buffer_append_memory(buffer, gst_dmabuf_allocator_alloc(allocator, fd, frame_size));
    return buffer;
}

/// Mapping a GstDmaBufMemory also synchronises the CPU's caches.
void paint_gray(GstBuffer *yuy2, guint8 luma)
{
    GstMapInfo map;
    if (!gst_buffer_map(yuy2, &map, GST_MAP_WRITE))
        throw std::runtime_error("the frame cannot be mapped");
    for (size_t i = 0; i < map.size; i += 2) {
        map.data[i] = luma;
        map.data[i + 1] = 128;
    }
    gst_buffer_unmap(yuy2, &map);
}

class Converter {
public:
    Converter()
    {
        g_autoptr(GError) error = nullptr;
        pipeline_ = gst_parse_launch_full("appsrc name=source format=time ! clconvertscale name=converter ! "
                                          "capsfilter name=size ! appsink name=sink sync=false",
                                          nullptr, GST_PARSE_FLAG_FATAL_ERRORS, &error);
        if (!pipeline_)
            throw std::runtime_error(error->message);
        set_caps("source", "YUY2", width, height);
    }
    Converter(const Converter &) = delete;
    Converter &operator=(const Converter &) = delete;

    ~Converter()
    {
        gst_element_set_state(pipeline_, GST_STATE_NULL);
        gst_object_unref(pipeline_);
    }

    void play() { gst_element_set_state(pipeline_, GST_STATE_PLAYING); }

    /// A new size applies from the next frame, and compiles nothing.
    void resize(int new_width, int new_height) { set_caps("size", "NV12", new_width, new_height); }

    /// By the time the result arrives, the device has finished with the input.
    GstSample *convert(GstBuffer *input)
    {
        g_autoptr(GstElement) source = element("source");
        g_autoptr(GstElement) sink = element("sink");
        gst_app_src_push_buffer(GST_APP_SRC(source), gst_buffer_ref(input));
        for (;;) {
            if (GstSample *sample = gst_app_sink_try_pull_sample(GST_APP_SINK(sink), 100 * GST_MSECOND))
                return sample;
            throw_on_bus_error();
        }
    }

    GstStructure *stats() const
    {
        g_autoptr(GstElement) converter = element("converter");
        GstStructure *stats = nullptr;
        g_object_get(converter, "stats", &stats, nullptr);
        return stats;
    }

private:
    GstElement *element(const char *name) const { return gst_bin_get_by_name(GST_BIN(pipeline_), name); }

    void set_caps(const char *name, const char *format, int caps_width, int caps_height)
    {
        g_autoptr(GstElement) target = element(name);
        g_autoptr(GstCaps) caps =
            gst_caps_new_simple("video/x-raw", "format", G_TYPE_STRING, format, "width", G_TYPE_INT, caps_width,
                                "height", G_TYPE_INT, caps_height, "framerate", GST_TYPE_FRACTION, 30, 1, nullptr);
        g_object_set(target, "caps", caps, nullptr);
    }

    void throw_on_bus_error()
    {
        g_autoptr(GstMessage) message = gst_bus_pop_filtered(GST_ELEMENT_BUS(pipeline_), GST_MESSAGE_ERROR);
        if (!message)
            return;
        g_autoptr(GError) error = nullptr;
        gst_message_parse_error(message, &error, nullptr);
        throw std::runtime_error(error->message);
    }

    GstElement *pipeline_;
};

void print_frame(GstSample *sample)
{
    int frame_width = 0, frame_height = 0;
    gst_structure_get(gst_caps_get_structure(gst_sample_get_caps(sample), 0), "width", G_TYPE_INT, &frame_width,
                      "height", G_TYPE_INT, &frame_height, nullptr);
    guint8 luma = 0;
    gst_buffer_extract(gst_sample_get_buffer(sample), 0, &luma, 1);
    g_print("%dx%d, luma %d\n", frame_width, frame_height, luma);
}

} // namespace

int main(int argc, char **argv)
try {
    gst_init(&argc, &argv);
    const std::array inputs = {wrap_dmabuf(allocate_dmabuf()), wrap_dmabuf(allocate_dmabuf())};
    Converter converter;
    converter.resize(320, 180);
    converter.play();

    for (size_t frame = 0; frame < 8; frame++) {
        if (frame == 4)
            converter.resize(1280, 720);
        GstBuffer *input = inputs[frame % inputs.size()];
        paint_gray(input, 20 * (frame + 1));
        g_autoptr(GstSample) sample = converter.convert(input);
        print_frame(sample);
    }

    g_autoptr(GstStructure) stats = converter.stats();
    g_autofree char *text = gst_structure_to_string(stats);
    g_print("%s\n", text);
    for (GstBuffer *input : inputs)
        gst_buffer_unref(input);
} catch (const std::exception &error) {
    g_printerr("%s\n", error.what());
    return 1;
}
