starter:
  body:  # a template file, in place of the human one
  training:
    loop:
      steps:
      minutes:
      seed:
