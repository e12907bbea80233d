version: 1
disable_existing_loggers: false

formatters:
  plain:
    format: "%(message)s"

handlers:
  console:
    class: logging.StreamHandler
    formatter: plain

loggers:
  kedro:
    level: WARNING
  kedro.pipeline.node:
    level: INFO
  unposed:
    level: INFO

root:
  handlers: [console]
