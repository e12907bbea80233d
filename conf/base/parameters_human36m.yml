# The rows take their settings from `template`.
human36m:
  all_takes: false  # true adds the numbered takes, which the authors' filter leaves out
