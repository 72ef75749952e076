# Hooks for pre-commit. Both need srtctl in PATH: see docs/ci.md.
- id: srtctl-ci
  name: srtctl ci
  description: Check recipes, matrix rows and the performance changelog against the base branch.
  entry: srtctl ci
  args: [--base, origin/main]
  language: system
  pass_filenames: false
  always_run: true
- id: srtctl-validate
  name: srtctl validate
  description: Compile and lint the recipes that a commit touches.
  entry: srtctl validate
  language: system
  files: ^recipes/.*\.ya?ml$
