# The guest runs this machine's own programs, the doctor among them, on Debian's amd64 kernel.
if meson.is_cross_build() or host_machine.cpu_family() != 'x86_64' or get_option('tools').disabled()
  subdir_done()
endif

guest_tests = executable('guest-tests',
  'camera.cpp', 'cpu_access.cpp', 'fences.cpp', 'heaps.cpp', 'kernel.cpp', 'live_changes.cpp',
  'main.cpp', 'producers.cpp',
  'restarts.cpp', 'television.cpp', 'tracer.cpp', 'two_cameras.cpp', 'zero_copy.cpp',
  cpp_args: '-DSTOCK_PLUGIN_FOLDER="@0@"'.format(gst_dep.get_variable('pluginsdir')),
  link_with: static_library('cpu-access', '../../gst/dmabuf/cpu_access.cpp', include_directories: core_includes,
    dependencies: [gst_dep, drm_dep]),
  dependencies: [fault_checks_dep, drm_dep],
  export_dynamic: true)
launch_lines = executable('launch-lines', 'launch_lines.cpp', dependencies: test_support_dep)
warm_up = executable('warm-up', 'warm_up.cpp', dependencies: fault_checks_dep)

# v4l2src and kmssink know DMA_DRM from 1.26 on. A build for such a version runs that group unless told otherwise.
guest_env = test_env + {'TEST_DRIVER_LAYER': test_driver_layer.full_path(), 'LAUNCH_LINES': launch_lines.full_path()}
if gst_dep.version().version_compare('>= 1.26')
  guest_env += {'CK_RUN_CASE': 'dma-drm'}
elif gst_dep.version().version_compare('< 1.22')
  # The V4L2 encoder that goes with this version records its padding as part of the picture. This recipe has none.
  guest_env += {'TEST_RECORDING': 'sensor'}
endif

test('guest', find_program('suite'), args: [meson.current_build_dir(), doctor], env: guest_env,
  depends: [gstopencl, test_driver_layer, guest_tests, launch_lines, warm_up], suite: 'vm', priority: 100, timeout: 2400)
