max_score: 40
score_aggregation: pass-fail
