# Snakemake 7's profile for Slurm. sbatch takes the partition and account from SBATCH_PARTITION and SBATCH_ACCOUNT.
cluster: >-
  sbatch --parsable --job-name=swathe-{rule} --cpus-per-task={threads} --mem={resources.mem_mb}M
  --time={resources.runtime} --output=logs/slurm-%j.log
cluster-status: job-status
cluster-cancel: scancel
jobs: 200
latency-wait: 60
