gmmlib_dep = dependency('igdgmm', include_type: 'system', required: false)
tiles_libyuv_dep = meson.get_compiler('cpp').find_library('yuv', has_headers: 'libyuv/convert.h', required: false)
if not (gmmlib_dep.found() and tiles_libyuv_dep.found())
  test('tiles', find_program('sh'), args: ['-c', 'echo "It needs gmmlib and libyuv."; exit 77'], suite: 'drivers')
  subdir_done()
endif

# The suite `formats` runs on the newest GStreamer too, where tiles are negotiated in another way.
test('tiles',
  executable('tiles', 'gmm.cpp', 'mock_va.cpp', 'tiles.cpp',
    dependencies: [driver_rig_dep, api_dep, gmmlib_dep, tiles_libyuv_dep]),
  depends: driver_test_depends, env: driver_env, suite: ['drivers', 'formats'], timeout: 600)
