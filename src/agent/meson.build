core_sources += files(
  'dba-agent.c',
  'dba-plain-calls.c',
  'dba-prompt.c',
  'dba-questions.c',
  'dba-review-checks.c',
  'dba-review.c',
  'dba-step.c',
  'dba-transcript.c',
  'dba-trial.c',
)
