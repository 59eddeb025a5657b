# docs/android.md says what of this has run.
name: Android

on:
  push:
    branches: [main]
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}

jobs:
  apk:
    strategy:
      fail-fast: false
      matrix:
        # Each builds one of the phones' ABIs, and the emulator's.
        include:
          - name: app
            folder: app
            archs: arm64-v8a,x86_64
            use: org.bitlex.app --field describe --query guitar --shows stringed
          - name: new-project
            folder: build/notes
            archs: armeabi-v7a,x86_64
            use: org.example.app_notes --field Try --query "tooth doctor" --shows dentist --hides milk
    name: apk (${{ matrix.name }})
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: "17"
      - name: Install buildozer, and what reads the emulator's screen
        run: |
          sudo apt-get update
          sudo apt-get install -y autoconf automake autopoint cmake gettext libffi-dev libltdl-dev \
            libncurses-dev libssl-dev libtinfo6 libtool pkg-config unzip zip zlib1g-dev tesseract-ocr
          python -m pip install "buildozer==1.6.*" setuptools .
      - if: matrix.name == 'new-project'
        run: bitlex app --new ${{ matrix.folder }}
      - name: Build the APK
        working-directory: ${{ matrix.folder }}
        env:
          APP_ANDROID_ARCHS: ${{ matrix.archs }}
        run: |
          sed -i '/^\[app\]$/a android.accept_sdk_license = True' buildozer.spec
          buildozer android debug
          rm -rf .buildozer ~/.buildozer # the emulator needs the room
      - uses: actions/upload-artifact@v5
        with:
          name: apk-${{ matrix.name }}
          path: ${{ matrix.folder }}/bin/*.apk
          if-no-files-found: error
      - name: Let the emulator use KVM
        run: |
          echo 'KERNEL=="kvm", GROUP="kvm", MODE="0666", OPTIONS+="static_node=kvm"' |
            sudo tee /etc/udev/rules.d/99-kvm4all.rules
          sudo udevadm control --reload-rules
          sudo udevadm trigger --name-match=kvm
      - uses: reactivecircus/android-emulator-runner@v2
        with:
          api-level: 35
          target: google_apis
          arch: x86_64
          profile: pixel_6
          script: python tests/android/emulator.py ${{ matrix.folder }}/bin/*.apk ${{ matrix.use }}
      - uses: actions/upload-artifact@v5
        if: ${{ !cancelled() }}
        with:
          name: emulator-${{ matrix.name }}
          path: build/emulator

  wheels:
    runs-on: ubuntu-24.04 # which has the Android SDK. cibuildwheel sets up KVM itself
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install "cibuildwheel==4.*"
      - run: python -m cibuildwheel --platform android --config-file .github/cibuildwheel.toml
      - uses: actions/upload-artifact@v5
        with:
          name: wheels-android
          path: wheelhouse/*.whl
          if-no-files-found: error
