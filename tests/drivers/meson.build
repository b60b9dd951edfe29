test_driver_layer = shared_module('test-driver',
  'layer/buffers.cpp',
  'layer/descriptors.cpp',
  'layer/execution.cpp',
  'layer/faults.cpp',
  'layer/identity.cpp',
  'layer/imports.cpp',
  'layer/layer.cpp',
  'layer/ledger.cpp',
  'layer/personality.cpp',
  cpp_args: '-DCL_TARGET_OPENCL_VERSION=300',
  dependencies: [opencl_dep.partial_dependency(compile_args: true, includes: true), threads_dep],
  gnu_symbol_visibility: 'hidden',
  # The loader may close its layers at exit, before PoCL's last callback.
  link_args: '-Wl,-z,nodelete',
  override_options: ['optimization=0'])

# For tests that call use_driver(). They also need `depends: test_driver_layer`.
test_driver_dep = declare_dependency(
  link_with: static_library('test-driver-control', 'driver.cpp',
    cpp_args: '-DTEST_DRIVER_LAYER="@0@"'.format(test_driver_layer.full_path())),
  include_directories: include_directories('..'),
  dependencies: dl_dep)

test('emulation',
  executable('emulation', 'emulation.cpp',
    cpp_args: ['-DCL_TARGET_OPENCL_VERSION=300', '-DCL_USE_DEPRECATED_OPENCL_1_2_APIS'],
    dependencies: [test_driver_dep, gst_check_dep, opencl_dep]),
  depends: test_driver_layer, env: test_env, suite: 'drivers', timeout: 120)
