name: Publish

# A release starts as a draft. Its wheels go to PyPI, where they can never be replaced, only once it is published.
on:
  release:
    types: [published]

permissions:
  contents: read

jobs:
  wheels:
    runs-on: ubuntu-latest
    environment: pypi
    permissions:
      contents: read
      id-token: write
    steps:
      - name: Fetch the release's wheels
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release download "$GITHUB_REF_NAME" --pattern '*.whl' --dir dist
      - uses: pypa/gh-action-pypi-publish@release/v1
