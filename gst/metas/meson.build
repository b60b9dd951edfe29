plugin_sources += files(
  'analytics_library.cpp',
  'detections.cpp',
  'mapping_meta.cpp',
  'metas.cpp',
  'moved_detections.cpp',
  'movement.cpp',
  'navigation.cpp',
  'orientation_tags.cpp',
  'overlay_forwarding.cpp',
  'region_alignment.cpp',
  'result_meta.cpp',
  'segmentation.cpp',
)
