kernel_files += files(
  'codes.cl',
  'filter.cl',
  'fisheye.cl',
  'map.cl',
  'neighbours.cl',
  'neighbours_by_lane.cl',
  'neighbours_by_pixel.cl',
  'pinhole.cl',
  'places.cl',
  'two_taps.cl',
  'wide.cl',
)
