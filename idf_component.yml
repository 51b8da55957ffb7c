version: "0.1.0"
description: "A zone allocator over fast and slow pools, and drop-ins for DOOM's z_zone.c"
license: "MIT"
tags:
  - allocator
  - psram
  - doom
dependencies:
  idf: ">=5.0"
files:
  exclude:
    - "bench/**/*"
    - "tests/**/*"
    - "tools/**/*"
    - "traces/**/*"
