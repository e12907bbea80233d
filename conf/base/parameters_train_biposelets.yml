# A key with no value keeps the package's default. docs/settings.md lists every key and its default.
biposelets:
  dataset: generated  # or own (data/01_raw/videos with data/01_raw/labels.csv), piw, mpii, human36m
  training:
    preset:  # light, or paper
    types:
    loop:
      steps:
      minutes:
      seed:
  svm:
    enabled:
  detection:
    candidates:
    stitching:
