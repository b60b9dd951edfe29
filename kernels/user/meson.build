kernel_files += files(
  'copy.cl',
  'pixel_stubs.cl',
  'pixels.cl',
)
