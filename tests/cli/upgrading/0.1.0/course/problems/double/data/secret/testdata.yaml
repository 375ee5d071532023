range: 0 inf
grader_flags: sum accept_if_any_accepted
