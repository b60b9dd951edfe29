if examples.keys().length() == 0
  subdir_done()
endif

example_targets = [gstopencl]
foreach name, target : examples
  example_targets += target
endforeach

foreach name, test_class : {'examples': 'OnTheHost', 'examples-in-guest': 'InTheGuest'}
  test(name, files('test_examples.py'), args: [meson.project_build_root() / 'examples', test_class],
    env: test_env, depends: example_targets, suite: 'examples', timeout: 600)
endforeach
