core_sources = []
plugin_sources = []
foreach folder : ['support', 'dmabuf', 'opencl', 'image', 'plan', 'nodes/convert', 'nodes/warp', 'nodes/raw',
                  'nodes/fields', 'nodes/paint', 'nodes/tiles', 'nodes/user', 'exec', 'memory', 'metas', 'caps', 'ports', 'settings',
                  'elements', 'tracer', 'api']
  subdir(folder)
endforeach

core_includes = include_directories('.', '..' / 'kernels')
core_libraries = [gst_dep, gst_video_dep, opencl_dep, drm_dep, dl_dep, threads_dep]

# What needs no GstBuffer. The doctor and the unit tests use it too.
core = static_library('gstopencl-core',
  core_sources,
  kernel_sources,
  include_directories: core_includes,
  dependencies: core_libraries,
  gnu_symbol_visibility: 'inlineshidden',
  pic: true)
core_dep = declare_dependency(link_with: core, include_directories: core_includes, dependencies: core_libraries)

plugin_arguments = ['-DPACKAGE="@0@"'.format(meson.project_name()), '-DPACKAGE_VERSION="@0@"'.format(meson.project_version())]
if get_option('default_library') == 'static'
  plugin_arguments += '-DGST_PLUGIN_BUILD_STATIC'
endif
plugin_libraries = core_libraries + [gst_base_dep, gst_allocators_dep]

# All the code is in the library, elements included, so that a process has one copy of it and of each device.
api_library = library('gstopencl-1.0',
  plugin_sources,
  objects: core.extract_all_objects(recursive: false),
  include_directories: [core_includes, api_includes],
  dependencies: plugin_libraries,
  gnu_symbol_visibility: 'inlineshidden',
  # Instances of the standard library's templates would be exported too. And GLib cannot forget a type, so the code
  # of one must never be unloaded.
  link_args: ['-Wl,--version-script=' + meson.current_source_dir() / 'exports.map', '-Wl,-z,nodelete'],
  link_depends: 'exports.map',
  version: meson.project_version(),
  install: true)
api_dep = declare_dependency(link_with: api_library, include_directories: api_includes, dependencies: [gst_dep, opencl_dep])
meson.override_dependency('gstreamer-opencl-1.0', api_dep)

# OpenCL is named as a library, because not every system has a pkg-config file for it.
import('pkgconfig').generate(api_library,
  name: 'gstreamer-opencl-1.0',
  description: 'GStreamer buffers for OpenCL kernels, without a copy',
  subdirs: 'gstreamer-1.0',
  requires: 'gstreamer-1.0',
  libraries: '-lOpenCL')

plugin_dir = get_option('prefix') / get_option('libdir') / 'gstreamer-1.0'
if not meson.is_subproject() and not meson.is_cross_build() and plugin_dir != gst_dep.get_variable('pluginsdir')
  message('GStreamer looks for plugins in @0@. Once installed, this one needs GST_PLUGIN_PATH=@1@'.format(
    gst_dep.get_variable('pluginsdir'), plugin_dir))
endif

gstopencl = library('gstopencl', 'plugin.cpp',
  cpp_args: plugin_arguments,
  link_with: api_library,
  dependencies: gst_dep,
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_dir: plugin_dir,
  # So GST_PLUGIN_PATH is all that a prefix outside the dynamic linker's path needs.
  install_rpath: get_option('prefix') == '/usr' ? '' : '$ORIGIN/..')
gstopencl_dep = declare_dependency(link_with: gstopencl, dependencies: [api_dep, plugin_libraries])
