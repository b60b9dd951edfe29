test('launch-lines', files('test_launch_lines.py'), env: test_env, depends: gstopencl, suite: 'docs', timeout: 600)
