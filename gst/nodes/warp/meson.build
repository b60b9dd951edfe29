core_sources += files(
  'stage.cpp',
  'warps.cpp',
)
