name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash -el {0} # a login shell has micromamba's environment

jobs:
  go:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - name: Let Chromium use its sandbox
        if: runner.os == 'Linux'
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: go test -timeout 30m ./...
        env:
          DTREE_FULL: 1

  pack:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: mamba-org/setup-micromamba@v2
      - run: scripts/release --all
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist

  # What was packed on Linux is installed on each real system.
  install:
    needs: pack
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, system: linux-amd64 }
          - { os: ubuntu-24.04-arm, system: linux-arm64 }
          - { os: windows-latest, system: windows-amd64, suffix: .exe }
          - { os: macos-latest, system: darwin-arm64 }
          - { os: macos-15-intel, system: darwin-amd64 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    env:
      PYTHONUTF8: 1
      SYSTEM: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-name: users
          create-args: python=3.12 pip scikit-learn pandas nodejs=24
      - uses: actions/download-artifact@v4
        with:
          name: dist
          path: dist
      - name: Unpack the archive
        run: |
          python -c 'import shutil, sys; shutil.unpack_archive(sys.argv[1])' dist/*-"$SYSTEM".*
          mv sqlite-dtree-*-"$SYSTEM" unpacked
      - name: Run the SQL scripts with sqlrun
        run: go test -v -run TestAReleasedSqlrun ./sqlext
        env:
          DTREE_SQLRUN: ${{ github.workspace }}/unpacked/sqlrun${{ matrix.suffix }}
      - name: Use the wheel
        working-directory: unpacked
        run: |
          python -m pip install --no-index --find-links dist sqlite-dtree
          python examples/python/grades.py
          python examples/python/loans.py
          python ../sqlext/testdata/host_test.py "$(python -c 'import sqlite_dtree; print(sqlite_dtree.loadable_path(), end="")')" host.db
      - name: Use the npm package
        working-directory: unpacked
        run: |
          echo '{}' >package.json
          npm install --offline ./dist/*.tgz
          node examples/node/grades.mjs
