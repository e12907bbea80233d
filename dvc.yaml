# Each stage runs one tag of a Kedro pipeline. DVC does not see conf/local, so every stage names its environment.
vars:
  - conf/base/globals.yml

stages:
  track:
    cmd: kedro run --env base --pipelines train_template --tags track
    deps: [data/01_raw, src/unposed]
    params:
      - conf/base/parameters_train_template.yml: [template.starter, template.large]
    outs:
      - data/02_intermediate/clips.json
      - data/02_intermediate/sample: {persist: true}
      - data/03_primary/tracks

  adapt:
    cmd: kedro run --env base --pipelines train_template --tags adapt
    deps: [data/03_primary/tracks, src/unposed]
    params:
      - conf/base/parameters_train_template.yml: [template.recipe, template.body, template.adaptation, template.paper]
    outs:
      - data/04_feature/template
      - data/05_model_input/template
      - data/06_models/template
      - data/08_reporting/template/learning_curve.csv

  predict:
    cmd: kedro run --env base --pipelines train_template --tags predict
    deps: [data/02_intermediate/clips.json, data/06_models/template, src/unposed]
    outs:
      - data/07_model_output/template
      - data/08_reporting/template/overlays
      - data/08_reporting/template/trajectories.png

  evaluate:
    cmd: kedro run --env base --pipelines train_template --tags evaluate
    deps: [data/01_raw, data/06_models/template, data/07_model_output/template, src/unposed]
    outs:
      - data/08_reporting/template/scores.json
      - data/08_reporting/template/metrics.json
      - data/08_reporting/template/report.html

  biposelet_network:
    cmd: kedro run --env base --pipelines train_biposelets --tags network
    deps: [data/01_raw, src/unposed]
    params:
      - conf/base/parameters_train_biposelets.yml: [biposelets.dataset, biposelets.training]
      - conf/base/globals.yml: [datasets]
    outs:
      - data/04_feature/biposelets
      - data/05_model_input/biposelets
      - data/06_models/biposelets_network
      - data/08_reporting/biposelets/clusters.png
      - data/08_reporting/biposelets/learning_curve.csv

  biposelet_detect:
    cmd: kedro run --env base --pipelines train_biposelets --tags detect
    deps: [data/04_feature/biposelets, data/06_models/biposelets_network, src/unposed]
    params:
      - conf/base/parameters_train_biposelets.yml: [biposelets.svm, biposelets.detection]
    outs:
      - data/06_models/biposelets
      - data/07_model_output/biposelets
      - data/07_model_output/biposelets_candidates
      - data/08_reporting/biposelets/scores.json
      - data/08_reporting/biposelets/metrics.json
      - data/08_reporting/biposelets/table.csv
      - data/08_reporting/biposelets/pck.png
      - data/08_reporting/biposelets/pcp.png
      - data/08_reporting/biposelets/report.html

  # The stages below exist only while rebuild_starter or full_protocol, in conf/base/globals.yml, is not empty.
  starter:
    foreach: ${rebuild_starter}
    do:
      cmd: kedro run --env base --pipelines build_starter
      deps:
        - src/unposed/template/bodies
        - src/unposed/template/figures
        - src/unposed/template/heatmaps.py
        - src/unposed/template/large_network.py
        - src/unposed/template/network.py
        - src/unposed/template/replay.py
        - src/unposed/template/starter.py
      params:
        - conf/base/parameters_build_starter.yml: [starter]
      outs: [data/06_models/starter]

  human36m_crops:
    foreach: ${full_protocol}
    do:
      cmd: kedro run --env ${item} --pipelines human36m --tags ingest
      deps: ["${datasets.human36m}", src/unposed/sources/human36m.py, src/unposed/template/paper/human36m.py]
      params:
        - conf/base/parameters_human36m.yml: [human36m]
      outs:
        # Kept between runs, so that an interrupted ingest resumes.
        - data/04_feature/human36m_train: {persist: true}
        - data/04_feature/human36m_test: {persist: true}

  human36m_row:
    matrix:
      env: ${full_protocol}
      row: [baseline, mse, arms_down, mse_arms_down, mse_arms_down_flip, coarse_to_fine, full, constrained, default_recipe]
    cmd: kedro run --env ${item.env} --pipelines human36m --tags ${item.row}
    deps: [data/04_feature/human36m_train, data/04_feature/human36m_test, src/unposed/template, src/unposed/training]
    params:
      - conf/base/parameters_train_template.yml: [template.paper, template.adaptation]
      - conf/${item.env}/parameters.yml: [template]
    outs:
      - data/06_models/${item.env}_human36m/${item.row}
      - data/08_reporting/${item.env}_human36m/rows/${item.row}

  human36m_table:
    foreach: ${full_protocol}
    do:
      cmd: kedro run --env ${item} --pipelines human36m --tags table
      deps: ["data/08_reporting/${item}_human36m/rows"]
      outs: ["data/08_reporting/${item}_human36m/table.csv"]

  thesis:
    matrix:
      env: ${full_protocol}
      test: [piw, mpii, human36m]
    cmd: kedro run --env ${item.env} --pipelines thesis_${item.test}
    deps: [src/unposed/biposelets, src/unposed/sources, src/unposed/training]
    params:
      - conf/base/parameters_train_biposelets.yml: [biposelets.training, biposelets.svm, biposelets.detection]
      - conf/base/globals.yml: [datasets]
      - conf/${item.env}/parameters.yml: [biposelets]
    outs:
      - data/06_models/${item.env}_thesis_${item.test}
      - data/07_model_output/${item.env}_thesis_${item.test}
      - data/08_reporting/${item.env}_thesis_${item.test}

metrics:
  - data/08_reporting/template/metrics.json
  - data/08_reporting/biposelets/metrics.json

plots:
  - data/08_reporting/template/learning_curve.csv: {x: step, y: loss, title: Adapting the starter}
  - data/08_reporting/biposelets/learning_curve.csv: {x: step, y: loss, title: Learning biposelets}
  - data/08_reporting/template/trajectories.png
  - data/08_reporting/biposelets/clusters.png
  - data/08_reporting/biposelets/pck.png
  - data/08_reporting/biposelets/pcp.png
