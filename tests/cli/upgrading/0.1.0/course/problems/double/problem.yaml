name: Double
type: scoring
validator_flags: float_tolerance 1e-6
limits:
  memory: 256
  output: 2
  code: 16
  compilation_time: 50
