core_sources += files(
  'frame_spec.cpp',
  'kernel_spec.cpp',
  'plan.cpp',
  'planner.cpp',
  'resource.cpp',
  'test_frame.cpp',
)
