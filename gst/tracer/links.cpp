// SPDX-License-Identifier: LGPL-2.1-or-later
#include "tracer/links.hpp"

#include "support/owned.hpp"
#include "tracer/copies.hpp"

#include <mutex>

namespace gstcl {
namespace {

// Guards the history of every pad. It is held for a few assignments at a time.
std::mutex history_mutex;

GQuark history_quark()
{
    static const GQuark quark = g_quark_from_static_string("gst-opencl-tracer-link");
    return quark;
}

LinkHistory *stored_history(GstPad *pad)
{
    return static_cast<LinkHistory *>(g_object_get_qdata(G_OBJECT(pad), history_quark()));
}

} // namespace

void note_pushed_frame(GstPad *pad, GstBuffer *frame)
{
    // A bin's pads only hand on a frame that has already been counted.
    if (GST_IS_PROXY_PAD(pad) || gst_buffer_n_memory(frame) == 0 || !carries_video(pad))
        return;
    const Owned<GstElement> element(gst_pad_get_parent_element(pad));
    if (!element)
        return;
    const char *cpu_work = cpu_work_on(frame, element.get(), pad);
    const std::string_view memory = memory_kind_of(frame);

    const std::lock_guard lock(history_mutex);
    if (!stored_history(pad))
        g_object_set_qdata_full(G_OBJECT(pad), history_quark(), new LinkHistory,
                                [](gpointer history) { delete static_cast<LinkHistory *>(history); });
    LinkHistory &history = *stored_history(pad);
    history.memory = memory;
    history.frames++;
    history.dmabuf_frames += memory == "dmabuf" ? 1 : 0;
    history.last_frame_time = gst_util_get_timestamp();
    if (cpu_work)
        history.cpu_work = cpu_work;
}

std::optional<LinkHistory> history_of(GstPad *pad)
{
    const std::lock_guard lock(history_mutex);
    const LinkHistory *history = stored_history(pad);
    return history ? std::optional(*history) : std::nullopt;
}

void forget_links_from(GstElement *element)
{
    const auto forget = [](GstElement *, GstPad *pad, gpointer) -> gboolean {
        const std::lock_guard lock(history_mutex);
        g_object_set_qdata(G_OBJECT(pad), history_quark(), nullptr);
        return TRUE;
    };
    gst_element_foreach_src_pad(element, forget, nullptr);
}

} // namespace gstcl
