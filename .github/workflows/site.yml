# Builds the site from site.toml, offers it as a ZIP, and publishes it if Pages is switched on.
name: Site

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions: {}

concurrency: site

jobs:
  build:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: read
    outputs:
      pages: ${{ steps.pages.outcome }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - name: See whether Pages is switched on
        id: pages
        uses: actions/configure-pages@v6
        continue-on-error: true
      - run: pip install .
      - name: Make the site
        run: rosacea export site/ --config site.toml --address "$ADDRESS"
        env:
          ADDRESS: ${{ steps.pages.outputs.base_url }}
      - name: Offer it as site.zip
        uses: actions/upload-artifact@v7
        with:
          name: site
          path: site/
      - uses: actions/upload-pages-artifact@v5
        if: steps.pages.outcome == 'success'
        with:
          path: site/

  publish:
    needs: build
    if: needs.build.outputs.pages == 'success'
    runs-on: ubuntu-latest
    permissions:
      id-token: write
      pages: write
    environment:
      name: github-pages
      url: ${{ steps.published.outputs.page_url }}
    steps:
      - id: published
        uses: actions/deploy-pages@v5
