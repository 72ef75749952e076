# Copy this to .github/workflows/, and set the repository variable SRTCTL_URL to a tarball that
# launchers/build-portable made.
name: srtctl
on: pull_request
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0  # The check needs the commit at which the branch left its base.
      - name: Install srtctl
        env:
          SRTCTL_URL: ${{ vars.SRTCTL_URL }}
        run: |
          set -o pipefail
          mkdir "$RUNNER_TEMP/srtctl"
          curl --fail --silent --show-error --location "${SRTCTL_URL:?set this repository variable}" |
            tar --extract --gzip --strip-components 1 --directory "$RUNNER_TEMP/srtctl"
          echo "$RUNNER_TEMP/srtctl/bin" >>"$GITHUB_PATH"
      - name: Check the pull request
        env:
          PR_NUMBER: ${{ github.event.pull_request.number }}
        run: srtctl ci --base "origin/$GITHUB_BASE_REF" --pr-number "$PR_NUMBER" --repo "$GITHUB_REPOSITORY"
