#!/usr/bin/env bash
#SBATCH --job-name=xcc-fuzz-merge
# Gathers whatever the shards in a folder have done.
set -euo pipefail
stores=("$1"/shard-*/campaign.db)
"$XCC_FUZZ" merge --dir "$1" "${stores[@]%/*}"
"$XCC_FUZZ" report --dir "$1" -o "$1/report.html"
