analytics_dep = dependency('gstreamer-analytics-1.0', include_type: 'system', required: false)

check_dep = declare_dependency(
  link_with: static_library('expect', 'expect.cpp', dependencies: test_support_dep),
  compile_args: analytics_dep.found() ? ['-DHAVE_GST_ANALYTICS'] : [],
  dependencies: [test_support_dep, gst_app_dep, analytics_dep])

# `check` needs few OpenCL programs, so it is cheap to run again under sanitizers and on other drivers. A program that is
# in both suites has the test cases `general` for `check` and `sweeps` for `pixels`.
check_suites = {
  'bayer': 'pixels',
  'blocks': 'pixels',
  'buffers': 'check',
  'changes': 'check',
  'colour': 'both',
  'compositor': 'both',
  'crop': 'pixels',
  'detections': 'check',
  'detector_recipes': 'check',
  'formats': 'pixels',
  'geometry': 'pixels',
  'input_sizes': 'both',
  'kernels': 'check',
  'mask_shapes': 'both',
  'masks': 'both',
  'metamux': 'check',
  'metamux_places': 'check',
  'metas': 'check',
  'negotiation': 'check',
  'neighbours': 'check',
  'overlays': 'check',
  'pitfalls': 'pixels',
  'properties': 'pixels',
  'random_changes': 'check',
  'reference': 'pixels',
  'stock_chains': 'check',
  'stock_compositor': 'check',
  'switching': 'check',
  'tensor': 'check',
  'unlikely_values': 'check',
  'user_kernel': 'check',
  'user_memory': 'check',
}
joined = {}
foreach library, suites : joins_tests ? {'check': ['check', 'both'], 'pixels': ['pixels']} : {}
  sources = []
  foreach name, suite : check_suites
    sources += suite in suites ? name + '.cpp' : []
  endforeach
  joined_library = static_library('joined-' + library,
    configure_file(input: sources, output: 'joined_@0@.cpp'.format(library), command: join_command, capture: true),
    dependencies: check_dep)
  foreach suite : suites
    joined += {suite: joined_library}
  endforeach
endforeach

check_executables = {
  'deinterlace': executable('deinterlace', 'deinterlace.cpp', 'deinterlace_streams.cpp', dependencies: check_dep),
  'warps': executable('warps', 'warps.cpp', 'warp_followers.cpp', dependencies: [check_dep, api_dep]),
}
foreach name, suite : check_suites
  check_executables += {name: executable(name, joins_tests ? joined_main : name + '.cpp',
    cpp_args: joins_tests ? '-DTEST_NAMESPACE=@0@_tests'.format(name) : [],
    link_with: joined.get(suite, []), dependencies: check_dep)}
endforeach

foreach name, program : check_executables
  suite = check_suites.get(name, 'both')
  if name == 'formats'
    foreach shard : ['1', '2']
      test('formats-' + shard, program, suite: [suite, 'formats'], env: test_env + one_process + {'TEST_SHARD': shard + '/2'},
        depends: gstopencl, timeout: 900, priority: 10)
    endforeach
  elif suite == 'both'
    test(name, program, suite: 'check', env: test_env + {'CK_RUN_CASE': 'general'}, depends: gstopencl, timeout: 600)
    test(name + '-sweeps', program, suite: 'pixels', env: test_env + one_process + {'CK_RUN_CASE': 'sweeps'},
      depends: gstopencl, timeout: 600)
  else
    # The suite `formats` has the pixel tests whose results depend on GStreamer's version.
    test(name, program, suite: name in ['pitfalls', 'properties', 'reference'] ? [suite, 'formats'] : suite,
      env: test_env + (suite == 'pixels' ? one_process : {}), depends: gstopencl, timeout: 600)
  endif
endforeach

subdir('faults')
