# The element tests under each personality. They leave the counters alone, so the layer aborts them at a violation.
foreach personality : ['imx8mp', 'imx8mp-closing', 'mali-g52', 'mali-g610', 'intel', 'strict', 'long-extensions',
                       'unshared', 'discrete']
  foreach name : ['kernels', 'metas'] + {'imx8mp': ['user_kernel'], 'strict': ['user_memory']}.get(personality, [])
    test('@0@-on-@1@'.format(name, personality), check_executables[name],
      depends: driver_test_depends,
      env: driver_env + (name == 'kernels' ? one_process : {}) + {
        # These reruns are about memory, so the discrete GPU may share the others' programs. Oclgrind runs its own kind.
        'GST_OPENCL_KERNELS': 'mobile',
        'OCL_ICD_VENDORS': 'pocl.icd',
        'OPENCL_LAYERS': test_driver_layer.full_path(),
        'TEST_DRIVER': personality,
        'TEST_DRIVER_FATAL': '1',
      },
      suite: 'drivers', timeout: 600)
  endforeach
endforeach

on_compiler = find_program('compiler')
# Oclgrind miscomputes the vectors of booleans that its optimiser makes of these tests' fast kernels. Without the
# optimiser it is right, but slow.
with_masks = ','.join(['bayer_to_rgb', 'directional_bayer_to_cosited_chroma', 'packed_bayer_developed_to_semi_planar',
  'tone_map_and_both_kinds_of_lut', 'deinterlacing'])
foreach kind : ['portable', 'cpu', 'mobile', 'desktop']
  kind_env = test_env + one_process + {'GST_OPENCL_KERNELS': kind}
  test('@0@-kernels-on-oclgrind'.format(kind), on_compiler, args: ['oclgrind', check_executables['kernels']],
    depends: gstopencl, env: kind_env + (kind == 'portable' ? {} : {'GST_CHECKS_IGNORE': with_masks}),
    suite: 'compilers', timeout: 900)
  if kind in ['cpu', 'mobile']
    test('@0@-kernels-on-oclgrind-unoptimised'.format(kind), on_compiler,
      args: ['oclgrind', check_executables['kernels'], '-cl-opt-disable'],
      depends: gstopencl, env: kind_env + {'GST_CHECKS': with_masks}, suite: 'compilers', timeout: 900)
  endif
endforeach
test('mobile-kernels-on-rusticl', on_compiler, args: ['rusticl', check_executables['kernels']],
  depends: gstopencl, env: test_env + {'GST_OPENCL_KERNELS': 'mobile'}, suite: 'compilers', timeout: 900)

# The sweeps of the pixel tests, on the kernels that a board's GPU gets. Oclgrind also checks each access to memory.
mobile_env = test_env + one_process + {'GST_OPENCL_KERNELS': 'mobile'}
foreach shard : ['1', '2']
  test('mobile-formats-@0@-on-oclgrind'.format(shard), on_compiler, args: ['oclgrind', check_executables['formats']],
    depends: gstopencl, env: mobile_env + {'TEST_SHARD': shard + '/2'}, suite: 'compilers', timeout: 900, priority: 10)
endforeach
test('mobile-crop-on-oclgrind', on_compiler, args: ['oclgrind', check_executables['crop']],
  depends: gstopencl, env: mobile_env, suite: 'compilers', timeout: 900)
# Its frames are too large for an interpreter.
test('mobile-geometry', check_executables['geometry'], depends: gstopencl, env: mobile_env, suite: 'compilers',
  timeout: 900)
test('mobile-blocks', check_executables['blocks'], depends: gstopencl, env: mobile_env, suite: 'compilers', timeout: 900)
