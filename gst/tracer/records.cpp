// SPDX-License-Identifier: LGPL-2.1-or-later
#include "tracer/records.hpp"

#include "support/text.hpp"
#include "tracer/copies.hpp"
#include "tracer/links.hpp"

namespace gstcl {
namespace {

// Takes the iterator. The application may add and remove objects meanwhile.
template <typename Object>
std::vector<Owned<Object>> all_items_of(GstIterator *iterator)
{
    std::vector<Owned<Object>> items;
    const auto keep = [](const GValue *item, gpointer kept) {
        static_cast<decltype(items) *>(kept)->emplace_back(static_cast<Object *>(g_value_dup_object(item)));
    };
    while (gst_iterator_foreach(iterator, keep, &items) == GST_ITERATOR_RESYNC) {
        items.clear();
        gst_iterator_resync(iterator);
    }
    gst_iterator_free(iterator);
    return items;
}

std::string object_name(gpointer object)
{
    return take_string(gst_object_get_name(GST_OBJECT_CAST(object)));
}

// As a launch line has it.
std::string element_and_pad_name(GstElement *element, GstPad *pad)
{
    return concat(object_name(element), ".", object_name(pad));
}

// Null if the element or the pad has none.
Owned<GstStructure> stats_property_of(gpointer object)
{
    GstStructure *stats = nullptr;
    if (g_object_class_find_property(G_OBJECT_GET_CLASS(object), "stats"))
        g_object_get(object, "stats", &stats, nullptr);
    return Owned<GstStructure>(stats);
}

bool copies_at(GstElement *element, GstPad *pad)
{
    if (!is_our_element(element))
        return false;
    Owned<GstStructure> stats = stats_property_of(pad);
    if (!stats)
        stats = stats_property_of(element);
    const char *field = GST_PAD_IS_SINK(pad) ? "input-path" : "output-path";
    return stats && g_strcmp0(gst_structure_get_string(stats.get(), field), "copy") == 0;
}

// The element's own pad that a source pad's frames reach, into and out of any bins. Null if there is none.
Owned<GstPad> receiving_pad_of(GstPad *source_pad)
{
    Owned<GstPad> pad(gst_pad_get_peer(source_pad));
    while (pad && GST_IS_PROXY_PAD(pad.get())) {
        const Owned<GstPad> other_side(GST_PAD_CAST(gst_proxy_pad_get_internal(GST_PROXY_PAD(pad.get()))));
        pad.reset(other_side ? gst_pad_get_peer(other_side.get()) : nullptr);
    }
    return pad;
}

class RecordList {
public:
    explicit RecordList(GstBin *pipeline) : pipeline_(object_name(pipeline)) { add_bin(pipeline); }

    std::vector<Owned<GstStructure>> take() { return std::move(records_); }

private:
    void add_bin(GstBin *bin)
    {
        // GStreamer sorts from the sinks to the sources.
        const auto elements = all_items_of<GstElement>(gst_bin_iterate_sorted(bin));
        for (auto element = elements.rbegin(); element != elements.rend(); ++element) {
            if (GST_IS_BIN(element->get()))
                add_bin(GST_BIN_CAST(element->get()));
            else
                add_element(element->get());
        }
    }

    void add_element(GstElement *element)
    {
        if (is_our_element(element)) {
            for (const Owned<GstPad> &pad : all_items_of<GstPad>(gst_element_iterate_sink_pads(element)))
                add_stats("opencl-pad", "pad", element_and_pad_name(element, pad.get()), pad.get());
            add_stats("opencl-element", "element", object_name(element), element);
        }
        for (const Owned<GstPad> &pad : all_items_of<GstPad>(gst_element_iterate_src_pads(element)))
            add_link(element, pad.get());
    }

    void add_stats(const char *kind, const char *field, const std::string &name, gpointer object)
    {
        const Owned<GstStructure> stats = stats_property_of(object);
        if (!stats)
            return;
        GstStructure *record = add_record(kind, field, name);
        for (int i = 0; i < gst_structure_n_fields(stats.get()); i++) {
            const char *stat = gst_structure_nth_field_name(stats.get(), i);
            gst_structure_set_value(record, stat, gst_structure_get_value(stats.get(), stat));
        }
    }

    void add_link(GstElement *sender, GstPad *pad)
    {
        const std::optional<LinkHistory> history = history_of(pad);
        const Owned<GstPad> peer = receiving_pad_of(pad);
        const Owned<GstElement> receiver(peer ? gst_pad_get_parent_element(peer.get()) : nullptr);
        if (!history || !receiver)
            return;
        GstStructure *record = add_record("opencl-link", "from", element_and_pad_name(sender, pad));
        gst_structure_set(record, "to", G_TYPE_STRING, element_and_pad_name(receiver.get(), peer.get()).c_str(),
                          "memory", G_TYPE_STRING, history->memory.c_str(), nullptr);
        gst_structure_set(record, "frames", G_TYPE_UINT64, history->frames, "dmabuf-frames", G_TYPE_UINT64,
                          history->dmabuf_frames, nullptr);
        gst_structure_set(record, "last-frame-age", G_TYPE_UINT64,
                          guint64{gst_util_get_timestamp() - history->last_frame_time}, nullptr);

        const auto blame = [record](GstElement *element, const char *how) {
            gst_structure_set(record, "copied-by", G_TYPE_STRING, object_name(element).c_str(), "how", G_TYPE_STRING,
                              how, nullptr);
        };
        // If both ends copy, the sender is named, since its copy is often the reason for the receiver's.
        if (history->cpu_work)
            blame(sender, history->cpu_work);
        else if (copies_at(sender, pad))
            blame(sender, "from-device");
        else if (copies_at(receiver.get(), peer.get()))
            blame(receiver.get(), "to-device");
    }

    GstStructure *add_record(const char *kind, const char *field, const std::string &name)
    {
        return records_
            .emplace_back(gst_structure_new(kind, "pipeline", G_TYPE_STRING, pipeline_.c_str(), field, G_TYPE_STRING,
                                            name.c_str(), nullptr))
            .get();
    }

    std::string pipeline_;
    std::vector<Owned<GstStructure>> records_;
};

} // namespace

std::vector<Owned<GstStructure>> records_of(GstBin *pipeline)
{
    return RecordList(pipeline).take();
}

} // namespace gstcl
