name: Installers

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      UV_PYTHON: "3.11"
      PYTHONUTF8: "1"
    steps:
      - uses: actions/checkout@v5
      - uses: astral-sh/setup-uv@v7

      - name: Install Qt's system libraries
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y libegl1 libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0

      - name: Install Inno Setup
        if: runner.os == 'Windows'
        run: |
          choco install innosetup --no-progress
          echo 'C:\Program Files (x86)\Inno Setup 6' >> "$GITHUB_PATH"

      - name: Build
        run: uv run --isolated --locked --no-dev --group installer packaging/installer/build.py

      - name: Install the package
        if: runner.os == 'Linux'
        run: |
          sudo apt-get install -y ./dist/*.deb
          echo "PROGRAM=/usr/bin/cortexture" >> "$GITHUB_ENV"

      - name: Run the installer
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          $folder = Join-Path $env:RUNNER_TEMP Cortexture
          Start-Process (Get-Item dist/*.exe).FullName -Wait -ArgumentList /VERYSILENT, /SUPPRESSMSGBOXES, "/DIR=$folder"
          "PROGRAM=$folder\cortexture.exe" >> $env:GITHUB_ENV

      - name: Open the disk image
        if: runner.os == 'macOS'
        run: |
          hdiutil attach dist/*.dmg -mountpoint "$RUNNER_TEMP/image"
          echo "PROGRAM=$RUNNER_TEMP/image/Cortexture.app/Contents/MacOS/cortexture" >> "$GITHUB_ENV"

      - name: Smoke test
        run: uv run --locked packaging/installer/smoke.py "$RUNNER_TEMP/Röntgen" "$PROGRAM"

      - uses: actions/upload-artifact@v4
        with:
          name: cortexture-${{ runner.os }}
          path: dist/
          compression-level: 0
