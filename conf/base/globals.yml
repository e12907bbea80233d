# Where the public datasets are unpacked. docs/papers.md says how to get each.
datasets:
  human36m: data/external/human36m
  flic: data/external/FLIC-full
  piw: data/external/poses_in_the_wild_public
  mpii: data/external/mpii
  inria: data/external/INRIAPerson

# Set to [paper], and `dvc repro` also runs the papers' experiments, with the settings in conf/paper.
full_protocol: []

# Set to [human], and `dvc repro` also rebuilds the starter.
rebuild_starter: []

# Starts the names of an environment's outputs, so that environments do not replace each other's.
prefix: ""
