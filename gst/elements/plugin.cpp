// SPDX-License-Identifier: LGPL-2.1-or-later
#include "elements/plugin.hpp"

#include "metas/mapping_meta.hpp"
#include "metas/result_meta.hpp"
#include "support/log.hpp"
#include "support/unwinder.hpp"
#include "tracer/tracer.hpp"

#include <dlfcn.h>
#include <gst/video/video.h>

GST_ELEMENT_REGISTER_DECLARE(clconvertscale);
GST_ELEMENT_REGISTER_DECLARE(clconvert);
GST_ELEMENT_REGISTER_DECLARE(clscale);
GST_ELEMENT_REGISTER_DECLARE(cltensor);
GST_ELEMENT_REGISTER_DECLARE(clkernel);
GST_ELEMENT_REGISTER_DECLARE(clcompositor);
GST_ELEMENT_REGISTER_DECLARE(cldeinterlace);
GST_ELEMENT_REGISTER_DECLARE(clmetamux);

// Has the registry read the plugin anew when the library with this function changes.
static void depend_on_library_of(GstPlugin *plugin, void *function)
{
    Dl_info found = {};
    if (dladdr(function, &found) == 0)
        return;
    g_autofree gchar *path = g_canonicalize_filename(found.dli_fname, nullptr);
    g_autofree gchar *folder = g_path_get_dirname(path);
    g_autofree gchar *name = g_path_get_basename(path);
    gst_plugin_add_dependency_simple(plugin, nullptr, folder, name, GST_PLUGIN_DEPENDENCY_FLAG_NONE);
}

// No OpenCL call is made here: a broken driver must not take the registry down with it.
gboolean gst_opencl_private_init_plugin(GstPlugin *plugin)
{
    gstcl::log_category();
    gstcl::make_own_exceptions_safe();
    gstcl::mapping_meta_info();
    gstcl::register_result_meta();
    // The elements are in this library, and their formats are those that GStreamer's video library knows.
    depend_on_library_of(plugin, reinterpret_cast<void *>(&depend_on_library_of));
    depend_on_library_of(plugin, reinterpret_cast<void *>(&gst_video_format_get_info));
    return GST_ELEMENT_REGISTER(clconvertscale, plugin) && GST_ELEMENT_REGISTER(clconvert, plugin) &&
           GST_ELEMENT_REGISTER(clscale, plugin) && GST_ELEMENT_REGISTER(cltensor, plugin) &&
           GST_ELEMENT_REGISTER(clkernel, plugin) && GST_ELEMENT_REGISTER(clcompositor, plugin) &&
           GST_ELEMENT_REGISTER(cldeinterlace, plugin) && GST_ELEMENT_REGISTER(clmetamux, plugin) &&
           gstcl::register_tracer(plugin);
}
