# The trace format, its validation, and importers of other forms.

zonekit_folder_library(zonekit_trace . zonekit_support zstd)
zonekit_folder_library(zonekit_import import zonekit_trace zonekit_results z)
