kernel_files += files(
  'fields.cl',
  'one_sample.cl',
  'samples.cl',
  'unpack.cl',
)
