core_includes = include_directories('.', '..' / 'kernels')
core_libraries = [gst_dep, gst_video_dep, opencl_dep, drm_dep, dl_dep, threads_dep]

# What needs no GstBuffer. The doctor and the unit tests use it too.
core = static_library('gstopencl-core',
  files(
    'dmabuf/fd.cpp', 'dmabuf/fence.cpp', 'dmabuf/heap.cpp', 'dmabuf/mapping.cpp',
    'opencl/api.cpp', 'opencl/binary_cache.cpp', 'opencl/device.cpp', 'opencl/device_choice.cpp',
    'opencl/device_list.cpp', 'opencl/device_memory.cpp', 'opencl/import.cpp', 'opencl/programs.cpp',
    'opencl/trials.cpp',
    'plan/colour.cpp', 'plan/filter.cpp', 'plan/format_probe.cpp', 'plan/frame_layout.cpp', 'plan/geometry.cpp',
    'plan/line_reuse.cpp', 'plan/pixel_format.cpp', 'plan/plan.cpp', 'plan/user_function.cpp',
    'render/arguments.cpp', 'render/program_source.cpp', 'render/renderer.cpp', 'render/tap_tables.cpp',
    'render/tuning.cpp'),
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

gstopencl = library('gstopencl',
  files(
    'elements/base.cpp', 'elements/bus.cpp', 'elements/caps_styles.cpp', 'elements/converters.cpp',
    'elements/engine.cpp', 'elements/kernel.cpp', 'elements/mapping_meta.cpp', 'elements/metas.cpp',
    'elements/plugin.cpp', 'elements/properties.cpp', 'elements/settings.cpp', 'elements/size_fixation.cpp',
    'elements/stock_properties.cpp', 'elements/stream.cpp', 'elements/tensor.cpp', 'elements/tensor_caps.cpp',
    'elements/transform.cpp', 'elements/video_caps.cpp',
    'memory/allocation.cpp', 'memory/allocator.cpp', 'memory/binder.cpp', 'memory/frame_format.cpp',
    'memory/import_cache.cpp', 'memory/policy.cpp', 'memory/pool.cpp', 'memory/staging.cpp'),
  objects: core.extract_all_objects(recursive: false),
  cpp_args: plugin_arguments,
  include_directories: core_includes,
  dependencies: plugin_libraries,
  gnu_symbol_visibility: 'inlineshidden',
  # Instances of the standard library's templates would be exported too.
  link_args: ['-Wl,--version-script=' + meson.current_source_dir() / 'exports.map'],
  link_depends: 'exports.map',
  install: true,
  install_dir: get_option('libdir') / 'gstreamer-1.0')
gstopencl_dep = declare_dependency(link_with: gstopencl, dependencies: plugin_libraries)
