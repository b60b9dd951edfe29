kernel_files += files(
  'demosaic.cl',
  'differences.cl',
  'gray_world.cl',
  'green.cl',
  'levels.cl',
  'linear.cl',
  'samples.cl',
)
