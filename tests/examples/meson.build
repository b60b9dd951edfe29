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
    depends: example_targets, suite: 'examples', timeout: 1200, priority: test_class == 'InTheGuest' ? 50 : 0)
endforeach

# The codecs are slow to load, so only this test sees them.
nvr_plugin_dir = meson.current_build_dir() / 'nvr-plugins'
run_command('mkdir', '-p', nvr_plugin_dir, check: true)
foreach name : ['libav', 'matroska', 'rtp', 'rtpmanager', 'rtsp', 'udp', 'videoparsersbad', 'x264']
  run_command('ln', '-sf', gst_dep.get_variable('pluginsdir') / 'libgst@0@.so'.format(name), nvr_plugin_dir, check: true)
endforeach
test('nvr', files('test_nvr.py'), depends: gstopencl, suite: 'examples', timeout: 600,
  env: test_env + {'GST_PLUGIN_SYSTEM_PATH': stock_plugin_dir + ':' + nvr_plugin_dir,
                   'GST_REGISTRY': meson.current_build_dir() / 'nvr-registry.bin'})
