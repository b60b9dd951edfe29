# Debian's Python uses Debian's GStreamer, so it cannot load a library that was built for another.
if typelib.length() == 0 or gst_dep.get_variable('prefix') != '/usr'
  subdir_done()
endif

foreach name, program : {'python': 'test_python.py', 'python-of-conda-forge': 'on-conda-forge'}
  test(name, files(program), env: test_env + python_env, depends: [gstopencl, typelib], suite: 'hosts', timeout: 600)
endforeach
