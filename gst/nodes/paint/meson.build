core_sources += files(
  'canvas.cpp',
  'fill.cpp',
  'layer_drawer.cpp',
  'layers.cpp',
  'likely_changes.cpp',
  'masks.cpp',
  'pixelate.cpp',
)
