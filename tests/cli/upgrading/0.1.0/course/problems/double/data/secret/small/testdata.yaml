on_reject: break
accept_score: 30
reject_score: 0
range: 0 30
grader_flags: min
output_validator_flags: case_sensitive
