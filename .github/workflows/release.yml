# A tag such as v1.2.3 makes a draft release with the downloads. Run by hand, this only builds them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v6
      - run: scripts/test -DMAPC_WERROR=ON

  linux:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v6
      - run: scripts/package
      - uses: actions/upload-artifact@v6
        with:
          name: linux
          path: |
            build-packages/mapc_*.deb
            build-packages/mapc-*.tar.gz
          if-no-files-found: error

  windows:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v6
      - run: scripts/build-windows
      - uses: actions/upload-artifact@v6
        with:
          name: windows
          path: build-windows/mapc-*.zip
          if-no-files-found: error

  try-windows:
    needs: windows
    runs-on: windows-latest
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: windows
      - shell: bash
        run: |
          7z x mapc-*.zip
          "$(find . -name mapc.exe)" build "$(find . -name cloister.vmf)"

  macos:
    # Earlier versions have no std::from_chars for doubles.
    runs-on: macos-26
    steps:
      - uses: actions/checkout@v6
      - name: Get vcpkg
        run: |
          git clone https://github.com/microsoft/vcpkg "$RUNNER_TEMP/vcpkg"
          echo "VCPKG_ROOT=$RUNNER_TEMP/vcpkg" >>"$GITHUB_ENV"
      - run: cmake --preset vcpkg -DCMAKE_OSX_DEPLOYMENT_TARGET=26.0
      - run: cmake --build --preset vcpkg
      - run: tests/install cmake build-vcpkg
      - run: cpack --preset vcpkg
      - uses: actions/upload-artifact@v6
        with:
          name: macos
          path: build-vcpkg/mapc-*.tar.gz
          if-no-files-found: error

  release:
    # macOS is waited for, but does not hold back the others.
    if: ${{ !cancelled() && github.ref_type == 'tag' && needs.test.result == 'success' && needs.linux.result == 'success' && needs.try-windows.result == 'success' }}
    needs: [test, linux, try-windows, macos]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - run: |
          sha256sum mapc* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" mapc* SHA256SUMS --draft --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
