grader_flags: sum
accept_score: 0
