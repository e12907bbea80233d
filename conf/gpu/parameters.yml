# A GPU learns far faster than cores can paint, so each figure is shown many times.
starter:
  training:
    early_steps: 0
    learning_rate: 0.001
    thaw: true
    showings: 16
    loop:
      steps: 8000
      batch_size: 2048
      compile: gpu
