# Debian's Python, for which the libraries are built, uses Debian's GStreamer.
if gst_dep.get_variable('prefix') != '/usr' or get_option('b_sanitize') != 'none'
  subdir_done()
endif

throwing_module = shared_module('throws', 'throws.cpp')

foreach name, test_class : {'neighbours': 'Neighbours', 'forks': 'Forks', 'remedies': 'Remedies', 'ranks': 'Ranks'}
  test(name, files('test_hosts.py'), args: test_class, env: test_env + {'THROWING_MODULE': throwing_module.full_path()},
    depends: [gstopencl, throwing_module], suite: 'hosts', timeout: 600)
endforeach
test('tracer', files('test_tracer.py'), env: test_env, depends: gstopencl, suite: 'hosts', timeout: 600)
