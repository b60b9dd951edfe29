core_sources += files(
  'deinterlacer.cpp',
  'deinterlacing.cpp',
  'field_nodes.cpp',
  'field_tests.cpp',
)
