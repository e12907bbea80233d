# A key with no value keeps the package's default. docs/settings.md lists every key and its default.
template:
  recipe: default  # or paper
  starter:  # the folder of a model to start from, in place of the packaged starter
  large: false  # true lets the large model track the clips, and so teach the starter
  body:  # its template file, if that is not the human one
  adaptation:
    learning_rate:
    least_confidence:
    loop:
      steps:
      minutes:
      seed:
  paper:
    row:  # of the paper's Table 2
    preset:  # small trains in minutes on a CPU
    loop:
      steps:
      minutes:
      seed:
