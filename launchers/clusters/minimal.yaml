# Copy this to srtslurm.yaml, beside your recipes or up to two folders above them.
default_account: benchmarks
default_partition: gpu
# sbatch refuses --segment unless the cluster has a block topology.
use_segment_sbatch_directive: false
