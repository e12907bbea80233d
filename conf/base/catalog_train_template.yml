videos:
  type: unposed.pipelines.datasets.PathDataset
  filepath: data/01_raw/videos
  metadata: {kedro-viz: {layer: raw}}

labels:
  type: unposed.pipelines.datasets.PathDataset
  filepath: data/01_raw/labels.csv
  metadata: {kedro-viz: {layer: raw}}

sample_cache:
  type: unposed.pipelines.datasets.PathDataset
  filepath: data/02_intermediate/sample
  metadata: {kedro-viz: {layer: raw}}

clips:
  type: unposed.pipelines.datasets.ClipsDataset
  filepath: data/02_intermediate/clips.json
  metadata: {kedro-viz: {layer: intermediate}}

tracks:
  type: unposed.pipelines.datasets.ResultsDataset
  filepath: data/03_primary/tracks
  metadata: {kedro-viz: {layer: primary}}

crops:
  type: unposed.pipelines.datasets.FrameStoreDataset
  filepath: data/04_feature/${globals:prefix}template
  metadata: {kedro-viz: {layer: feature}}

frame_pairs:
  type: pandas.CSVDataset
  filepath: data/05_model_input/${globals:prefix}template/pairs.csv
  metadata: {kedro-viz: {layer: model_input}}

checkpoint:
  type: unposed.pipelines.datasets.PathDataset
  filepath: data/06_models/checkpoints/${globals:prefix}template.safetensors
  metadata: {kedro-viz: {layer: model_input}}

model:
  type: unposed.pipelines.datasets.ModelDataset
  filepath: data/06_models/${globals:prefix}template
  metadata: {kedro-viz: {layer: models}}

predictions:
  type: unposed.pipelines.datasets.ResultsDataset
  filepath: data/07_model_output/${globals:prefix}template
  metadata: {kedro-viz: {layer: model_output}}

overlays:
  type: unposed.pipelines.datasets.FilesDataset
  filepath: data/08_reporting/${globals:prefix}template/overlays
  metadata: {kedro-viz: {layer: reporting}}

trajectories:
  type: matplotlib.MatplotlibDataset
  filepath: data/08_reporting/${globals:prefix}template/trajectories.png
  metadata: {kedro-viz: {layer: reporting}}

scores:
  type: json.JSONDataset
  filepath: data/08_reporting/${globals:prefix}template/scores.json
  metadata: {kedro-viz: {layer: reporting}}

metrics:
  type: json.JSONDataset
  filepath: data/08_reporting/${globals:prefix}template/metrics.json
  metadata: {kedro-viz: {layer: reporting}}

learning_curve:
  type: pandas.CSVDataset
  filepath: data/08_reporting/${globals:prefix}template/learning_curve.csv
  metadata: {kedro-viz: {layer: reporting}}

report:
  type: unposed.pipelines.datasets.PageDataset
  filepath: data/08_reporting/${globals:prefix}template/report.html
  metadata: {kedro-viz: {layer: reporting}}
