gst_app_dep = dependency('gstreamer-app-1.0', version: gst_version, include_type: 'system',
  required: get_option('tests'))
gst_check_dep = dependency('gstreamer-check-1.0', version: gst_version, include_type: 'system',
  required: get_option('tests'))
gtest_dep = dependency('gtest_main', include_type: 'system', required: get_option('tests'))
if not (gst_app_dep.found() and gst_check_dep.found() and gtest_dep.found())
  subdir_done()
endif

# The tests see only these of the installed plugins: scanning them all takes seconds, and minutes under emulation.
stock_plugins = [
  'analyticsoverlay', 'app', 'autoconvert', 'autodetect', 'bayer', 'compositor', 'coreelements', 'coretracers', 'debug', 'debugutilsbad',
  'deinterlace', 'imagefreeze', 'interlace', 'isomp4', 'jpeg', 'kms', 'multifile', 'nvcodec', 'pango', 'playback', 'png',
  'rawparse', 'tensordecoders', 'typefindfunctions', 'unixfd', 'video4linux2', 'videobox', 'videoconvert', 'videoconvertscale',
  'videocrop', 'videofilter', 'videorate', 'videoscale', 'videotestsrc',
]
stock_plugin_dir = meson.current_build_dir() / 'stock-plugins'
run_command('mkdir', '-p', stock_plugin_dir, check: true)
foreach name : stock_plugins
  plugin_file = gst_dep.get_variable('pluginsdir') / 'libgst@0@.so'.format(name)
  if import('fs').exists(plugin_file)
    run_command('ln', '-sf', plugin_file, stock_plugin_dir, check: true)
  endif
endforeach

# PoCL takes seconds for each program, so all build folders share what it has compiled.
pocl_cache_dir = run_command('printenv', 'POCL_CACHE_DIR', check: false).stdout().strip()
if pocl_cache_dir == ''
  pocl_cache_dir = meson.project_source_root() / 'build-cache' / 'pocl'
endif

test_env = {
  'CK_DEFAULT_TIMEOUT': '300',
  'GST_OPENCL_CACHE_DIR': '',
  'GST_PLUGIN_PATH': meson.project_build_root() / 'gst',
  'GST_PLUGIN_SYSTEM_PATH': stock_plugin_dir,
  'GST_REGISTRY': meson.current_build_dir() / 'registry.bin',
  # The installed scanner cannot load a plugin that was built with a sanitizer.
  'GST_REGISTRY_FORK': 'no',
  'POCL_CACHE_DIR': pocl_cache_dir,
  'TEST_DETECTOR_RECIPES': meson.project_source_root() / 'docs' / 'detections.md',
}
# Meson has malloc() fill what it returns, which makes PoCL's compiler a third slower. The runs on a newer GStreamer than
# the system's keep that check, since they find their programs compiled.
if gst_dep.get_variable('prefix') == '/usr' or gst_dep.version().version_compare('< 1.22')
  test_env += {'MALLOC_PERTURB_': '0'}
endif
if gst_dep.get_variable('prefix') != '/usr'
  # A plugin reached through a link no longer finds its libraries relative to itself.
  test_env += {'LD_LIBRARY_PATH': gst_dep.get_variable('libdir')}
  # conda-forge's libgstcheck 1.20 exports a clock_gettime() that stands still.
  test_env += gst_dep.version().version_compare('< 1.22') ? {'LD_PRELOAD': 'libc.so.6'} : {}
endif

# With these, PyGObject finds the build's typelib, its library and its overrides.
python_env = {
  'GI_TYPELIB_PATH': meson.project_build_root() / 'bindings',
  'LD_LIBRARY_PATH': meson.project_build_root() / 'gst',
  'PYTHONPATH': meson.project_source_root() / 'bindings',
}

# PoCL reads its library of built-in functions, for half a second, in each process that compiles.
one_process = {'CK_FORK': 'no'}

subdir('sanitizers')
subdir('support')
subdir('unit')
subdir('drivers')
subdir('check')
subdir('drivers/reruns')
subdir('library')
subdir('hosts')
subdir('python')
subdir('peers')
subdir('vm')
subdir('benchmarks')
subdir('packaging')
subdir('docs')
subdir('examples')
subdir('fuzz')
