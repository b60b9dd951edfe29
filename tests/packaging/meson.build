one_frame = executable('one-frame', 'one_frame.cpp', dependencies: test_support_dep)

foreach way : ['install', 'deb', 'subproject']
  test(way, files('run'), args: [way, one_frame], env: test_env,
    depends: [gstopencl, typelib, get_variable('doctor', [])], suite: 'packaging', timeout: 900)
endforeach
