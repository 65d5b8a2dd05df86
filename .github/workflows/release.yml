name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  package:
    strategy:
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: "25"
      - run: mvn -B -ntp verify
      - run: launcher/release/package
      - name: Try the archive that holds its own Java
        run: |
          mkdir "$RUNNER_TEMP/unpacked"
          tar -xzf target/release/grainline-*-"$(uname -m)".tar.gz -C "$RUNNER_TEMP/unpacked"
          cd "$RUNNER_TEMP"
          # This path exists only if the tag is the version in pom.xml.
          "unpacked/grainline-${GITHUB_REF_NAME#v}/grainline" demo
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: target/release/*

  publish:
    needs: package
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        # Each platform also made the archive without Java. One is kept.
        run: |
          mkdir all
          for file in */*.tar.gz */*.whl; do mv "$file" all/; done
          cd all
          sha256sum -- *.tar.gz *.whl >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ./*
