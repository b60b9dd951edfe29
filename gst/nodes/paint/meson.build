core_sources += files(
  'canvas.cpp',
  'fill.cpp',
  'layer_drawer.cpp',
  'layers.cpp',
  'likely_changes.cpp',
  'mask_painter.cpp',
  'mask_table.cpp',
  'masks.cpp',
)
