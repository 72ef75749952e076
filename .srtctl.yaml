# Where `srtctl matrix`, `changelog` and `ci` find the example matrix.
master_configs: [recipes/matrix/master.yaml]
runners: recipes/matrix/runners.yaml
recipes: recipes/matrix/multi-node
single_node_recipes: recipes/matrix/single-node
changelog: changelog/perf-changelog.yaml
