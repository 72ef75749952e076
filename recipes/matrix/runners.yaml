# Where rows can run. Without a cluster file, `matrix apply` takes its settings from the record.
labels:
  cluster:gb200-example: [gb200-example_0]
clusters:
  gb200-example:
    gpus-per-node: 4
    available-cpu-dram-mib: 860_160
    slurm:
      exclusive: true
      srt-slurm:
        segment-directive: false
