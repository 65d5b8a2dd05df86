- id: grainline
  name: grainline check
  description: Says which numbers the staged change will alter or break.
  entry: grainline hook git
  language: script
  pass_filenames: false
  # pre-commit does not count deleted files. The hook itself passes over commits that touch no input.
  always_run: true
