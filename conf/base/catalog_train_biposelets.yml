flic:
  type: unposed.pipelines.datasets.PathDataset
  filepath: ${globals:datasets.flic}
  metadata: {kedro-viz: {layer: raw}}

piw:
  type: unposed.pipelines.datasets.PathDataset
  filepath: ${globals:datasets.piw}
  metadata: {kedro-viz: {layer: raw}}

mpii:
  type: unposed.pipelines.datasets.PathDataset
  filepath: ${globals:datasets.mpii}
  metadata: {kedro-viz: {layer: raw}}

inria:
  type: unposed.pipelines.datasets.PathDataset
  filepath: ${globals:datasets.inria}
  metadata: {kedro-viz: {layer: raw}}

"{run}.pairs_and_flow":
  type: unposed.pipelines.datasets.FrameStoreDataset
  filepath: data/04_feature/${globals:prefix}{run}
  metadata: {kedro-viz: {layer: feature}}

"{run}.subpose_crops":
  type: pandas.ParquetDataset
  filepath: data/05_model_input/${globals:prefix}{run}/subpose_crops.parquet
  metadata: {kedro-viz: {layer: model_input}}

"{run}.centroids":
  type: pandas.CSVDataset
  filepath: data/05_model_input/${globals:prefix}{run}/centroids.csv
  metadata: {kedro-viz: {layer: model_input}}

"{run}.negatives":
  type: pandas.ParquetDataset
  filepath: data/05_model_input/${globals:prefix}{run}/negatives.parquet
  metadata: {kedro-viz: {layer: model_input}}

"{run}.network_checkpoint":
  type: unposed.pipelines.datasets.PathDataset
  filepath: data/06_models/checkpoints/${globals:prefix}{run}.safetensors
  metadata: {kedro-viz: {layer: model_input}}

"{run}.network":
  type: unposed.pipelines.datasets.ModelDataset
  filepath: data/06_models/${globals:prefix}{run}_network
  metadata: {kedro-viz: {layer: models}}

"{run}.weighted_model":
  type: unposed.pipelines.datasets.ModelDataset
  filepath: data/06_models/${globals:prefix}{run}
  metadata: {kedro-viz: {layer: models}}

"{run}.candidate_pairs":
  type: unposed.pipelines.datasets.FilesDataset
  filepath: data/07_model_output/${globals:prefix}{run}_candidates
  metadata: {kedro-viz: {layer: model_output}}

"{run}.stitched_poses":
  type: unposed.pipelines.datasets.FilesDataset
  filepath: data/07_model_output/${globals:prefix}{run}
  metadata: {kedro-viz: {layer: model_output}}

"{run}.clusters":
  type: matplotlib.MatplotlibDataset
  filepath: data/08_reporting/${globals:prefix}{run}/clusters.png
  metadata: {kedro-viz: {layer: reporting}}

"{run}.pck_curves":
  type: matplotlib.MatplotlibDataset
  filepath: data/08_reporting/${globals:prefix}{run}/pck.png
  metadata: {kedro-viz: {layer: reporting}}

"{run}.pcp_curves":
  type: matplotlib.MatplotlibDataset
  filepath: data/08_reporting/${globals:prefix}{run}/pcp.png
  metadata: {kedro-viz: {layer: reporting}}

"{run}.pcp_table":
  type: pandas.CSVDataset
  filepath: data/08_reporting/${globals:prefix}{run}/table.csv
  metadata: {kedro-viz: {layer: reporting}}

"{run}.scores":
  type: json.JSONDataset
  filepath: data/08_reporting/${globals:prefix}{run}/scores.json
  metadata: {kedro-viz: {layer: reporting}}

"{run}.metrics":
  type: json.JSONDataset
  filepath: data/08_reporting/${globals:prefix}{run}/metrics.json
  metadata: {kedro-viz: {layer: reporting}}

"{run}.learning_curve":
  type: pandas.CSVDataset
  filepath: data/08_reporting/${globals:prefix}{run}/learning_curve.csv
  metadata: {kedro-viz: {layer: reporting}}

"{run}.report":
  type: unposed.pipelines.datasets.PageDataset
  filepath: data/08_reporting/${globals:prefix}{run}/report.html
  metadata: {kedro-viz: {layer: reporting}}
