max_score: 60
score_aggregation: sum
require_pass: secret/a
args: ["--fast"]
output_validator_args: ["loose"]
