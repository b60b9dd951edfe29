core_sources += files(
  'stages.cpp',
  'steps.cpp',
)
