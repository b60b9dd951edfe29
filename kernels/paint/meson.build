kernel_files += files(
  'blend.cl',
  'canvas.cl',
  'fill.cl',
  'masks.cl',
)
