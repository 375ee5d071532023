on_reject: continue
range: -inf +inf
grader_flags: ignore_sample
