// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include "settings/live_settings.hpp"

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
    const gstcl::Settings *defaults;
    gstcl::LiveSettings::Copy copy_settings;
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

PropertyInstaller set_up_element(GstClTransformClass *klass, const Settings *defaults, LiveSettings::Copy copy,
                                 const ElementDescription &description);

// Call first in a subclass's class_init, and install the element's own properties with the result.
template <typename ElementSettings>
PropertyInstaller set_up_element(GstClTransformClass *klass, const ElementSettings &defaults,
                                 const ElementDescription &description)
{
    // The class keeps the defaults, and lives as long as the process.
    return set_up_element(klass, new ElementSettings(defaults), LiveSettings::copy_as<ElementSettings>, description);
}

// GstVideoDirection and GstColorBalance.
void add_picture_interfaces(GType type);

} // namespace gstcl

// Defines and registers an element that adds no fields of its own.
#define GST_CL_DEFINE_ELEMENT(TypeName, type_name, factory, has_picture_properties)                                    \
    typedef GstClTransform TypeName;                                                                                   \
    typedef GstClTransformClass TypeName##Class;                                                                       \
    G_DEFINE_TYPE_WITH_CODE(TypeName, type_name, gst_cl_transform_get_type(),                                          \
                            if (has_picture_properties) gstcl::add_picture_interfaces(g_define_type_id);)              \
    static void type_name##_init(TypeName *) {}                                                                        \
    GST_ELEMENT_REGISTER_DEFINE(factory, #factory, GST_RANK_NONE, type_name##_get_type())
