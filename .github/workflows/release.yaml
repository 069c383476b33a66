# A tag vX.Y.Z becomes a draft release with the images that CI built, the binaries, the chart, a krew manifest and checksums.
# The image is also pushed, if the repository has the variables IMAGE (with its registry) and REGISTRY_USER, and the
# secret REGISTRY_TOKEN.
name: Release
on:
  push: {tags: ["v*"]}
permissions: {contents: read}

jobs:
  test:
    uses: ./.github/workflows/ci.yaml

  # Linked with musl on Linux. The image's static glibc would load a workstation's name service plugins, made for another.
  binary:
    strategy:
      matrix:
        include:
          - {runner: ubuntu-24.04, platform: linux-amd64, target: x86_64-unknown-linux-musl}
          - {runner: ubuntu-24.04-arm, platform: linux-arm64, target: aarch64-unknown-linux-musl}
          - {runner: macos-26, platform: darwin-arm64, target: aarch64-apple-darwin}
          - {runner: macos-26-intel, platform: darwin-amd64, target: x86_64-apple-darwin}
    runs-on: ${{ matrix.runner }}
    env:
      PLATFORM: ${{ matrix.platform }}
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
        with: {persist-credentials: false}
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update && sudo apt-get install --yes musl-tools
          echo CC=musl-gcc >> "$GITHUB_ENV"
      - run: |
          rustup default 1.95
          rustup target add "$TARGET"
          cargo build --release --locked --bin kubegap --target "$TARGET"
          test "$("target/$TARGET/release/kubegap" --version)" = "kubegap ${GITHUB_REF_NAME#v}"
          mkdir dist
          tar -czf "dist/kubegap-$PLATFORM.tar.gz" LICENSE -C "target/$TARGET/release" kubegap
      - uses: actions/upload-artifact@v4
        with: {name: "${{ matrix.platform }}", path: dist}

  publish:
    needs: [test, binary]
    runs-on: ubuntu-24.04
    permissions: {contents: write}
    env:
      IMAGE: ${{ vars.IMAGE }}
    steps:
      - uses: actions/checkout@v4
        with: {persist-credentials: false}
      - uses: actions/download-artifact@v4
        with: {path: dist, merge-multiple: true}
      - name: Push the image, and point the chart at it
        if: vars.IMAGE != ''
        env:
          REGISTRY_USER: ${{ vars.REGISTRY_USER }}
          REGISTRY_TOKEN: ${{ secrets.REGISTRY_TOKEN }}
        run: |
          tag="$IMAGE:${GITHUB_REF_NAME#v}"
          docker login "${IMAGE%%/*}" --username "$REGISTRY_USER" --password-stdin <<< "$REGISTRY_TOKEN"
          for arch in amd64 arm64; do
            docker load --input "dist/kubegap-image-$arch.tar"
            docker tag "kubegap:${GITHUB_REF_NAME#v}" "$tag-$arch"
            docker push "$tag-$arch"
          done
          docker buildx imagetools create --tag "$tag" "$tag-amd64" "$tag-arm64"
          sed -i "s|^  repository: kubegap$|  repository: $IMAGE|" deploy/chart/values.yaml
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          helm package deploy/chart --destination dist
          home="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
          release/krew.py dist --homepage "$home" --downloads "$home/releases/download/$GITHUB_REF_NAME" > dist/gap.yaml
          (cd dist && sha256sum -- * > ../SHA256SUMS)
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes dist/* SHA256SUMS
