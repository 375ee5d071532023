problem_format_version: 2025-09
name: Copy
uuid: 00000000-0000-4000-8000-000000000000
type: scoring
limits:
  time_limit: 2
