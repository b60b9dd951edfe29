project('app', 'cpp', default_options: ['cpp_std=c++20'])

gstopencl_dep = subproject('gst-opencl',
  default_options: ['default_library=static', 'tests=disabled', 'examples=disabled', 'tools=disabled'],
).get_variable('gstopencl_dep')

executable('app', 'main.cpp', dependencies: [gstopencl_dep, dependency('gstreamer-check-1.0')])
