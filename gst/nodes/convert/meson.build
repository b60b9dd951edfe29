core_sources += files(
  'colour.cpp',
  'colour_chain.cpp',
  'launches.cpp',
  'operations.cpp',
  'pass.cpp',
  'read.cpp',
  'sample.cpp',
  'step.cpp',
  'steps.cpp',
  'tap_tables.cpp',
  'wide_passes.cpp',
  'write.cpp',
)
