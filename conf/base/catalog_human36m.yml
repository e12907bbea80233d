human36m:
  type: unposed.pipelines.datasets.PathDataset
  filepath: ${globals:datasets.human36m}
  metadata: {kedro-viz: {layer: raw}}

"human36m_{split}_crops":
  type: unposed.pipelines.datasets.FrameStoreDataset
  filepath: data/04_feature/human36m_{split}
  metadata: {kedro-viz: {layer: feature}}

human36m_tracks:
  type: unposed.pipelines.datasets.ResultsDataset
  filepath: data/03_primary/human36m_tracks
  metadata: {kedro-viz: {layer: primary}}

"{row}.row_checkpoint":
  type: unposed.pipelines.datasets.PathDataset
  filepath: data/06_models/checkpoints/${globals:prefix}human36m_{row}.safetensors
  metadata: {kedro-viz: {layer: model_input}}

"{row}.row_model":
  type: unposed.pipelines.datasets.ModelDataset
  filepath: data/06_models/${globals:prefix}human36m/{row}
  metadata: {kedro-viz: {layer: models}}

"human36m_{row}_scores":
  type: json.JSONDataset
  filepath: data/08_reporting/${globals:prefix}human36m/rows/{row}/scores.json
  metadata: {kedro-viz: {layer: reporting}}

"{row}.frame_errors":
  type: pandas.CSVDataset
  filepath: data/08_reporting/${globals:prefix}human36m/rows/{row}/frame_errors.csv
  metadata: {kedro-viz: {layer: reporting}}

"{row}.row_figure":
  type: matplotlib.MatplotlibDataset
  filepath: data/08_reporting/${globals:prefix}human36m/rows/{row}/errors.png
  metadata: {kedro-viz: {layer: reporting}}

human36m_table:
  type: pandas.CSVDataset
  filepath: data/08_reporting/${globals:prefix}human36m/table.csv
  metadata: {kedro-viz: {layer: reporting}}
