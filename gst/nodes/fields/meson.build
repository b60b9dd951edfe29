core_sources += files(
  'deinterlacer.cpp',
  'deinterlacing.cpp',
  'field_examination.cpp',
  'field_launches.cpp',
)
