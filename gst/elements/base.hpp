// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "elements/job.hpp"

#include <gst/base/gstbasetransform.h>

namespace gstcl {
class Transform;
}

// The abstract base class of all the plugin's elements.
struct GstClTransform {
    GstBaseTransform parent;
    gstcl::Transform *transform;
};

struct GstClTransformClass {
    GstBaseTransformClass parent;
    const gstcl::Job *job;
};

GType gst_cl_transform_get_type();

namespace gstcl {

struct ElementDescription {
    const char *long_name;
    const char *classification;
    const char *summary;
    Owned<GstCaps> sink_caps;
    Owned<GstCaps> source_caps;
};

// Call first in a subclass's class_init. The job must live as long as the process.
void set_up_element(GstClTransformClass *klass, const Job &job, const ElementDescription &description);

} // namespace gstcl

// Defines and registers an element that adds no fields of its own. `oriented` says whether it has video-direction.
#define GST_CL_DEFINE_ELEMENT(TypeName, type_name, factory, oriented)                                                  \
    typedef GstClTransform TypeName;                                                                                   \
    typedef GstClTransformClass TypeName##Class;                                                                       \
    G_DEFINE_TYPE_WITH_CODE(TypeName, type_name, gst_cl_transform_get_type(),                                          \
                            if (oriented) G_IMPLEMENT_INTERFACE(GST_TYPE_VIDEO_DIRECTION, nullptr))                    \
    static void type_name##_init(TypeName *) {}                                                                        \
    GST_ELEMENT_REGISTER_DEFINE(factory, #factory, GST_RANK_NONE, type_name##_get_type())
