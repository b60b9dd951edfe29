kernel_files += files(
  'differences.cl',
  'gray_world.cl',
  'green.cl',
  'levels.cl',
  'linear.cl',
  'samples.cl',
)
