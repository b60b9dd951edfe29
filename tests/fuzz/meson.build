fuzzing = ['-fsanitize=fuzzer,address,undefined', '-fno-sanitize-recover=undefined']
if cpp.get_id() != 'clang' or not cpp.has_header('fuzzer/FuzzedDataProvider.h')
  # Never built. It tells clang-tidy how these files compile.
  static_library('fuzz-targets', 'cache_file.cpp', 'cube_file.cpp', 'device_selector.cpp', 'frame_layout.cpp',
    'kernel_signature.cpp', 'map_file.cpp', dependencies: [core_dep, gst_allocators_dep], build_by_default: false,
    override_options: ['unity=off'])
  subdir_done()
endif

# Each target compiles its own copy of the parser, as libFuzzer needs it instrumented.
parsers = {
  'cache_file': ['opencl/binary_cache.cpp', 'dmabuf/fd.cpp'],
  'cube_file': ['image/cube_file.cpp', 'image/lut.cpp'],
  'device_selector': ['opencl/device_choice.cpp'],
  'frame_layout': ['memory/frame_format.cpp', 'memory/modifiers.cpp', 'image/format_probe.cpp', 'image/frame_layout.cpp',
    'image/geometry.cpp', 'image/pixel_format.cpp'],
  'kernel_signature': ['nodes/user/code.cpp', 'nodes/user/numbers.cpp', 'nodes/user/program_text.cpp'],
  'map_file': ['image/geometry.cpp', 'image/npy.cpp', 'image/pixel_map.cpp'],
}
foreach name, parser : parsers
  sources = [name + '.cpp']
  foreach path : parser
    sources += files('..' / '..' / 'gst' / path)
  endforeach
  target = executable('fuzz-' + name, sources, kernel_sources,
    include_directories: core_includes,
    dependencies: [gst_dep, gst_video_dep, gst_allocators_dep, drm_dep, opencl_dep],
    cpp_args: fuzzing,
    link_args: fuzzing,
    build_by_default: false)
  # Each run on a kernel's text compiles regular expressions, which takes as long as thirty of another target's.
  runs = name == 'kernel_signature' ? '-runs=3000' : '-runs=40000'
  test('fuzz-' + name, target, args: ['-seed=1', runs, '-max_len=512', '-len_control=0', '-verbosity=0'],
    suite: 'fuzz', env: test_env + {'ASAN_OPTIONS': 'detect_leaks=0'}, timeout: 300)
endforeach
