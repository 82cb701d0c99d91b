# Publishes the site. In a fork, first enable workflows on the Actions tab. Then, in the settings, set Pages to "GitHub Actions".
# A top-level `tables/` folder adds presets, and `lessons/` your own lessons.
name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read
  pages: write
  id-token: write

concurrency:
  group: pages

jobs:
  publish:
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - id: pages
        uses: actions/configure-pages@v5
      - name: Build
        env:
          BASE_URL: ${{ steps.pages.outputs.base_url }}
        run: |
          options=(--base-url "$BASE_URL" --model HuggingFaceTB/SmolLM2-135M)
          if [ -d tables ]; then options+=(--tables tables); fi
          if [ -d lessons ]; then options+=(--lessons lessons); fi
          python build.py build "${options[@]}"
      - uses: actions/upload-pages-artifact@v3
        with:
          path: site/public
      - id: deployment
        uses: actions/deploy-pages@v4
