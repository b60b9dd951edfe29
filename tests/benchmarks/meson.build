libyuv_dep = cpp.find_library('yuv', has_headers: 'libyuv/scale.h', required: false)

measure = executable('measure',
  'driver_meter.cpp',
  'feed.cpp',
  'floors.cpp',
  'job.cpp',
  'measure.cpp',
  'pipelines.cpp',
  libyuv_dep.found() ? 'libyuv_peer.cpp' : [],
  cpp_args: ['-DCL_TARGET_OPENCL_VERSION=120', libyuv_dep.found() ? '-DHAVE_LIBYUV' : []],
  dependencies: [test_support_dep, opencl_dep, libyuv_dep, dl_dep, threads_dep],
  # The plugin's OpenCL calls are to reach driver_meter.cpp first.
  export_dynamic: true)

print_kernels = executable('print-kernels', 'print_kernels.cpp', dependencies: core_dep)

# Shows that the benchmark runs and that its pixels are right. The times of such small frames mean nothing.
test('benchmark', files('benchmark.py'),
  args: ['--measure', measure, '--parts', 'speed', 'streams', 'zoom', 'walls', 'timestamp', 'deinterlacing', 'start',
         find_program('oclgrind', required: false).found() ? 'counts' : [],
         '--jobs', '^YUY2 1080p to (NV12 720p|tensor)|^a wall of 4|^interlaced NV12',
         '--shrink', '8', '--rounds', '1', '--seconds', '0.01',
         '--svg', meson.current_build_dir() / 'smoke.svg'],
  env: test_env, depends: gstopencl, suite: 'benchmark', timeout: 300)
