project('gst-opencl', 'cpp',
  version: '0.2.0',
  license: 'LGPL-2.1-or-later',
  meson_version: '>= 0.61',
  default_options: ['cpp_std=c++20', 'buildtype=debugoptimized', 'warning_level=2'])

cpp = meson.get_compiler('cpp')
# C structs of GStreamer and Linux are meant to be filled in part.
add_project_arguments('-Wno-missing-field-initializers', language: 'cpp')
if not get_option('unwinder-repair')
  add_project_arguments('-DGSTCL_NO_UNWINDER_REPAIR', language: 'cpp')
endif

gst_version = '>= 1.20'
gst_dep = dependency('gstreamer-1.0', version: gst_version, include_type: 'system')
gst_base_dep = dependency('gstreamer-base-1.0', version: gst_version, include_type: 'system')
gst_video_dep = dependency('gstreamer-video-1.0', version: gst_version, include_type: 'system')
gst_allocators_dep = dependency('gstreamer-allocators-1.0', version: gst_version, include_type: 'system')
# NXP's driver package has the library and the headers, and no pkg-config file.
opencl_dep = dependency('OpenCL', include_type: 'system', required: false)
if not opencl_dep.found()
  opencl_dep = cpp.find_library('OpenCL', has_headers: 'CL/cl.h')
endif
drm_dep = dependency('libdrm', include_type: 'system')
dl_dep = cpp.find_library('dl', required: false)
threads_dep = dependency('threads')

subdir('kernels')
subdir('gst')
subdir('bindings')
subdir('tools/doctor')
subdir('examples')
subdir('tests')
