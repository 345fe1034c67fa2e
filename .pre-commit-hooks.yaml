- id: traceaudit
  name: traceaudit
  description: Audit the evidence of inference benchmarks.
  language: golang
  entry: traceaudit check
  args: [.]
  # A changed file is only a reason to run. It is seldom a whole run: its trace, its config and the rest of its sweep
  # may be unchanged, and a file that is no evidence would be an error if it were named.
  pass_filenames: false
  files: (?i)\.(ya?ml|toml|json|jsonl|ndjson|csv|tsv|parquet|arrow|feather|log|txt|gz|tgz|zst|bz2|tar|zip)$
