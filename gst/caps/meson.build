plugin_sources += files(
  'caps_styles.cpp',
  'field_caps.cpp',
  'framing.cpp',
  'hdr_caps.cpp',
  'measured_size.cpp',
  'overlay_caps.cpp',
  'size_fixation.cpp',
  'size_offers.cpp',
  'tensor_caps.cpp',
  'video_caps.cpp',
  'warp_framing.cpp',
)
