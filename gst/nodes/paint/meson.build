core_sources += files(
  'layers.cpp',
  'masks.cpp',
  'paint.cpp',
  'painter.cpp',
)
