if examples.keys().length() == 0
  subdir_done()
endif

example_targets = [gstopencl, typelib, test_driver_layer, get_variable('doctor', [])]
foreach name, target : examples
  example_targets += target
endforeach

foreach name, test_class : {'examples': 'OnTheHost', 'examples-in-guest': 'InTheGuest'}
  test(name, files('test_examples.py'), args: [meson.project_build_root() / 'examples', test_class],
    env: test_env + python_env + {'TEST_DRIVER_LAYER': test_driver_layer.full_path()},
    depends: example_targets, suite: 'examples', timeout: 1200)
endforeach
