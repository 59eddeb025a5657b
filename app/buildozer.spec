# Build from this folder with: buildozer android debug
[app]
title = bitlex
package.name = app
package.domain = org.bitlex
version.regex = __version__ = "(.*)"
version.filename = ../device/bitlex/__init__.py

source.dir = .
source.include_exts = py,kv,otf,png
source.exclude_dirs = bin,bitlex_cli,bitlex_app/template
source.exclude_patterns = */__pycache__/*
# The recipe installs bitlex with these bundled assets, and compiles the kernel.
# The recipe pins what the pip stage installs: see its constraints.txt.
requirements = python3,kivy,numpy,bitlex
bitlex.assets = english-2,ask,starter,dictionary,es-1,fr-1,de-1,pt-1,ru-1,zh-1,ja-1,hi-1,ar-1
p4a.local_recipes = bitlex_app/template/recipes
p4a.commit = v2026.05.09

icon.filename = bitlex_app/ui/icon.png
presplash.filename = bitlex_app/template/splash.png
android.presplash_color = #4338CA
orientation = portrait,landscape,portrait-reverse,landscape-reverse
fullscreen = 0

android.archs = arm64-v8a,armeabi-v7a
android.api = 34
android.minapi = 24
android.ndk_api = 24
# No permission is asked for, not even INTERNET, and notes stay out of cloud backups.
android.allow_backup = False
# From API 36, Back reaches Kivy as a key only with this.
android.extra_manifest_application_arguments = bitlex_app/template/manifest_attributes.txt
# Other apps may share a text with it.
android.manifest.intent_filters = intent_filters.xml
# For the TFLite back end, and to time a text graph:
# android.gradle_dependencies = com.google.ai.edge.litert:litert:1.4.1

# For Google Play: buildozer --profile play android release
# It is signed with the key in P4A_RELEASE_KEYSTORE, P4A_RELEASE_KEYSTORE_PASSWD,
# P4A_RELEASE_KEYALIAS and P4A_RELEASE_KEYALIAS_PASSWD.
[app@play]
p4a.branch = develop
p4a.commit = HEAD
android.api = 36
android.ndk = 29
android.release_artifact = aab

# Its own folder, or it would reuse what the other python-for-android has built.
[buildozer@play]
build_dir = .buildozer/play
