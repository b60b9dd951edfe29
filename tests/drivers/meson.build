opencl_headers_dep = opencl_dep.partial_dependency(compile_args: true, includes: true)

test_driver_layer = shared_module('test-driver',
  'layer/buffers.cpp',
  'layer/descriptors.cpp',
  'layer/execution.cpp',
  'layer/faults.cpp',
  'layer/identity.cpp',
  'layer/images.cpp',
  'layer/imports.cpp',
  'layer/layer.cpp',
  'layer/ledger.cpp',
  'layer/personality.cpp',
  cpp_args: '-DCL_TARGET_OPENCL_VERSION=300',
  dependencies: [opencl_headers_dep, threads_dep],
  gnu_symbol_visibility: 'hidden',
  # The loader may close its layers at exit, before PoCL's last callback.
  link_args: '-Wl,-z,nodelete',
  override_options: ['optimization=0'])
layer_path_arg = '-DTEST_DRIVER_LAYER="@0@"'.format(test_driver_layer.full_path())

# For tests that call use_driver(). They also need `depends: test_driver_layer`.
test_driver_dep = declare_dependency(
  link_with: static_library('test-driver-control', 'driver.cpp', cpp_args: layer_path_arg),
  include_directories: include_directories('..'),
  dependencies: dl_dep)

test('emulation',
  executable('emulation', 'emulation.cpp',
    cpp_args: ['-DCL_TARGET_OPENCL_VERSION=300', '-DCL_USE_DEPRECATED_OPENCL_1_2_APIS'],
    dependencies: [test_driver_dep, gst_check_dep, opencl_dep]),
  depends: test_driver_layer, env: test_env, suite: 'drivers', timeout: 120)

driver_rig_dep = declare_dependency(
  link_with: static_library('driver-rig', 'rig.cpp', dependencies: [test_driver_dep, test_support_dep]),
  dependencies: [test_driver_dep, test_support_dep])
driver_test_depends = [test_driver_layer, gstopencl]
# PoCL would compile each kernel again for each personality's work-group size.
driver_env = test_env + {'POCL_WORK_GROUP_SPECIALIZATION': '0'}

driver_tests = ['personalities', 'paths', 'pools', 'imports', 'lifetimes', 'devices', 'cache', 'live',
  'compilers', 'textures']
joined = []
if joins_tests
  sources = []
  foreach name : driver_tests
    sources += name + '.cpp'
  endforeach
  joined = static_library('joined-drivers',
    configure_file(input: sources, output: 'joined_drivers.cpp', command: join_command, capture: true),
    dependencies: driver_rig_dep)
endif
foreach name : driver_tests
  test(name,
    executable(name, joins_tests ? joined_main : name + '.cpp',
      cpp_args: joins_tests ? '-DTEST_NAMESPACE=@0@_tests'.format(name) : [],
      link_with: joined, dependencies: driver_rig_dep),
    depends: driver_test_depends, env: driver_env, suite: 'drivers', timeout: 900)
endforeach
test('failures', executable('failures', 'failures.cpp', dependencies: driver_rig_dep),
  depends: driver_test_depends, env: driver_env, suite: 'faults', timeout: 900)

subdir('tiles')
subdir('vendor')

if is_variable('doctor')
  test('doctor', find_program('python3'),
    args: [files('doctor.py'), doctor, test_driver_layer, vendor_link_dir],
    depends: driver_test_depends + vendor_library, env: driver_env, suite: 'drivers', timeout: 600)
endif
