// SPDX-License-Identifier: LGPL-2.1-or-later
// GStreamer's analytics library, which came with 1.24. The plugin neither links it nor includes its headers, so that a
// build on an older GStreamer reads analytics metas on a newer one. A buffer can have such a meta only once another
// plugin has loaded the library.
#pragma once

#include <gst/gst.h>

#include <vector>

namespace gstcl {

// GstAnalyticsMtd: one entry of an analytics meta, such as a detected object, a class or a track.
struct AnalyticsEntry {
    guint id = 0;
    GstMeta *meta = nullptr;
};

// The start of GstAnalyticsMtdImpl, whose address is an entry's type.
struct AnalyticsKind {
    const char *name;
    gboolean (*transform)(GstBuffer *to, AnalyticsEntry *entry, GstBuffer *from, GQuark type, gpointer data);
};

// GstAnalyticsRelationMetaInitParams.
struct AnalyticsCapacity {
    gsize entries;
    gsize bytes;
};

struct AnalyticsLibrary {
    GstMeta *(*add_meta)(GstBuffer *, AnalyticsCapacity *);
    gboolean (*iterate)(GstMeta *, gpointer *state, const AnalyticsKind *, AnalyticsEntry *);
    const AnalyticsKind *(*kind_of)(const AnalyticsEntry *);
    gsize (*size_of)(const AnalyticsEntry *);
    gpointer (*data_of)(GstMeta *, guint id);
    gpointer (*add_entry)(GstMeta *, const AnalyticsKind *, gsize size, AnalyticsEntry *);
    int (*relation)(GstMeta *, guint first, guint second);
    gboolean (*relate)(GstMeta *, int types, guint first, guint second);

    const AnalyticsKind *object_kind;
    GQuark (*object_label)(const AnalyticsEntry *);
    gboolean (*object_box)(const AnalyticsEntry *, gint *x, gint *y, gint *w, gint *h, gfloat *confidence);
    gboolean (*add_object)(GstMeta *, GQuark, gint x, gint y, gint w, gint h, gfloat confidence, AnalyticsEntry *);

    // The rest came after 1.24, and are null where this GStreamer lacks them.
    gboolean (*turned_object_box)(const AnalyticsEntry *, gint *x, gint *y, gint *w, gint *h, gfloat *radians,
                                  gfloat *confidence);
    gboolean (*add_turned_object)(GstMeta *, GQuark, gint x, gint y, gint w, gint h, gfloat radians, gfloat confidence,
                                  AnalyticsEntry *);

    const AnalyticsKind *segmentation_kind;
    GstBuffer *(*segmentation_mask)(const AnalyticsEntry *, gint *x, gint *y, guint *w, guint *h);
    gsize (*segment_count)(const AnalyticsEntry *);
    guint (*segment_id)(const AnalyticsEntry *, gsize index);
    gboolean (*add_segmentation)(GstMeta *, GstBuffer *mask, int type, gsize count, guint *ids, gint x, gint y, guint w,
                                 guint h, AnalyticsEntry *);

    const AnalyticsKind *tensor_kind;
};

// Returns 0 until the library has been loaded.
GType analytics_meta_api();

// Call these two only for a buffer that has an analytics meta.
const AnalyticsLibrary &analytics();
// With a null kind, all of them.
std::vector<AnalyticsEntry> entries_of(GstMeta *meta, const AnalyticsKind *kind = nullptr);

// A buffer has several if it has passed decoders that each add their own.
std::vector<GstMeta *> analytics_metas_on(GstBuffer *buffer);

} // namespace gstcl
