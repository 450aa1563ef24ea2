# The project's own checks. A change to a site's settings alone does not need them.
name: Checks

on:
  push:
    branches: [main]
    paths-ignore: [site.toml, "logo.*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - run: sudo apt-get update && sudo apt-get install -y nginx poppler-utils fonts-roboto
      - run: make lint
      - run: make test
