grading: custom
grader_flags: 70
