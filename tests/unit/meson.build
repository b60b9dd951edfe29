unit = executable('unit',
  'binary_cache.cpp', 'colour.cpp', 'cube_file.cpp', 'device_choice.cpp', 'dmabuf.cpp', 'filter.cpp', 'formats.cpp',
  'geometry.cpp', 'plan.cpp', 'kernel_cache.cpp', 'user_code.cpp',
  dependencies: [core_dep, gtest_dep])
test('unit', unit, suite: 'unit', env: test_env, timeout: 120)
test('kernel-names', find_program('kernel_names.py'), suite: 'unit')
