starter_checkpoint:
  type: unposed.pipelines.datasets.PathDataset
  filepath: data/06_models/checkpoints/starter.safetensors
  metadata: {kedro-viz: {layer: model_input}}

rebuilt_starter:
  type: unposed.pipelines.datasets.ModelDataset
  filepath: data/06_models/starter
  half: true
  metadata: {kedro-viz: {layer: models}}
