name: Test

on:
  push:
    branches-ignore: [colab]
  pull_request:
  schedule:
    - cron: "17 3 1 * *"

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: make cpu-torch
      - run: make test

  # Fresh installs take the newest packages, so this is what notices the world moving on.
  release:
    if: github.event_name == 'schedule'
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0 # the released chapters come from the history
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: make cpu-torch
      - run: sudo apt-get update && sudo apt-get install -y webkit2gtk-driver xvfb
      - run: make test-release
