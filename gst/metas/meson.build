plugin_sources += files(
  'mapping_meta.cpp',
  'metas.cpp',
  'navigation.cpp',
  'orientation_tags.cpp',
  'overlay_forwarding.cpp',
  'region_alignment.cpp',
  'result_meta.cpp',
)
