plugin_sources += files(
  'colour_settings.cpp',
  'converter_config.cpp',
  'converter_settings.cpp',
  'file_value.cpp',
  'live_settings.cpp',
  'mask_settings.cpp',
  'picture_settings.cpp',
  'properties.cpp',
  'raw_settings.cpp',
  'settings.cpp',
  'warp_settings.cpp',
)
