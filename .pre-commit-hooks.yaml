- id: grainline
  name: grainline check
  description: Says which numbers the staged change will alter or break.
  entry: grainline hook git
  language: script
  pass_filenames: false
  # pre-commit does not count deleted files. The hook itself passes over commits that touch no input.
  always_run: true
- id: grainline-installed
  name: grainline check
  description: The same with the grainline on the PATH, so that nothing is built.
  entry: grainline hook git
  language: system
  pass_filenames: false
  always_run: true
