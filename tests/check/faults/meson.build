fault_deps = [test_support_dep, test_driver_dep, threads_dep]

# The guest's tests use these too.
fault_checks_dep = declare_dependency(
  link_with: static_library('fault-checks', 'checks.cpp', 'waiting.cpp', dependencies: fault_deps),
  dependencies: fault_deps)

faults = executable('faults', 'bad_buffers.cpp', 'empty_pools.cpp', 'held_frames.cpp', 'lifetimes.cpp', 'limits.cpp',
  'main.cpp', 'walls.cpp', dependencies: fault_checks_dep)
# `endurance` has the tests that do less under a sanitizer, and so also run without. The longest test starts first, so
# that it does not run on alone at the end.
foreach name : ['bad-buffers', 'empty-pools', 'held-frames', 'lifetimes', 'limits', 'walls']
  test(name, faults, env: test_env + {'CK_RUN_CASE': name}, depends: [gstopencl, test_driver_layer],
    suite: ['faults'] + (name == 'lifetimes' ? ['endurance'] : []), timeout: 600,
    priority: name == 'lifetimes' ? 10 : 0)
endforeach

test('short-soak', executable('soak', 'soak.cpp', dependencies: fault_checks_dep),
  args: ['--frames=10000'] + (get_option('b_sanitize') == 'none' ? [] : ['--ignore-memory']),
  env: test_env, depends: gstopencl, suite: ['faults', 'endurance'], timeout: 600)

test('threads', executable('threads', 'threads.cpp', dependencies: fault_checks_dep),
  env: test_env, depends: gstopencl, suite: 'threads', timeout: 600)
