name: CI
on:
  push: {branches: [main]}
  pull_request:
  workflow_call:
permissions: {contents: read}

jobs:
  image:
    strategy:
      matrix:
        include:
          - {runner: ubuntu-24.04, arch: amd64}
          - {runner: ubuntu-24.04-arm, arch: arm64}
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
        with: {persist-credentials: false}
      - run: rustup default 1.95
      - run: |
          image=$(docker load --quiet --input "$(release/image.py)")
          docker run --rm --read-only --cap-drop ALL "${image#Loaded image: }" check --demo --fail-on critical
      - uses: actions/upload-artifact@v4
        with: {name: "image-${{ matrix.arch }}", path: dist}

  test:
    needs: image
    # Not in a container: real nodes need namespaces and cgroups of their own.
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        kubernetes: ["1.29", "1.34"]
    env:
      KUBEGAP_KUBERNETES: ${{ matrix.kubernetes }}
      KUBEGAP_IMAGE: ${{ github.workspace }}/dist/kubegap-image-amd64.tar
    steps:
      - uses: actions/checkout@v4
        with: {persist-credentials: false}
      - uses: actions/download-artifact@v4
        with: {name: image-amd64, path: dist}
      - run: rustup default 1.95 && rustup component add rustfmt clippy
      - run: sudo --preserve-env env "PATH=$PATH" "HOME=$HOME" bash .ci/run

  dockerfile:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with: {persist-credentials: false}
      - run: docker build --tag kubegap .
      - run: docker run --rm --read-only --cap-drop ALL kubegap check --demo --fail-on critical
