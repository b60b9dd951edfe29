kernel_files += files(
  'fields.cl',
  'samples.cl',
)
