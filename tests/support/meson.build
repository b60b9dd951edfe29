support_deps = [gst_video_dep, gst_allocators_dep, gst_check_dep, opencl_dep, dl_dep]
support_includes = include_directories('..')

test_support_dep = declare_dependency(
  link_with: static_library('test-support',
    'fields.cpp',
    'frames.cpp',
    'harness.cpp',
    'overlays.cpp',
    'picture.cpp',
    'reference.cpp',
    'reference_colour.cpp',
    'reference_fields.cpp',
    'reference_filter.cpp',
    'reference_grading.cpp',
    'reference_layers.cpp',
    'reference_raw.cpp',
    'reference_warp.cpp',
    'run_suite.cpp',
    'wall.cpp',
    include_directories: support_includes,
    dependencies: support_deps),
  link_args: '-Wl,--wrap=gst_check_run_suite',
  include_directories: support_includes,
  dependencies: support_deps)

# A build that joins whole targets, as tools/test does, also joins the gst-check programs that run in the same stages.
joins_tests = get_option('unity') == 'on' and get_option('unity_size') >= 100
join_command = [find_program('join.py'), '@INPUT@']
joined_main = files('joined_main.cpp')
