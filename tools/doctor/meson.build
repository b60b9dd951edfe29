if get_option('tools').disabled()
  subdir_done()
endif

# A shared plugin is found through the registry, so that the self-test runs what pipelines would.
doctor = executable('gst-opencl-doctor',
  'bench.cpp', 'benchmark.cpp', 'machine.cpp', 'main.cpp', 'precompile.cpp', 'report.cpp',
  'self_test.cpp', 'timing.cpp', 'tune.cpp',
  cpp_args: plugin_arguments,
  dependencies: [core_dep, gst_allocators_dep, get_option('default_library') == 'static' ? gstopencl_dep : []],
  install: true)
