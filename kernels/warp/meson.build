kernel_files += files(
  'codes.cl',
  'fisheye.cl',
  'map.cl',
  'pinhole.cl',
  'places.cl',
  'two_taps.cl',
  'wide.cl',
)
