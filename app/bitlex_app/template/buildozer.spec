# Build with: buildozer android debug
[app]
title = My notes
package.name = app_name
package.domain = org.example
version = 0.1

source.dir = .
# Any other kind of file is left out of the APK. These cover your own tables and classifiers.
source.include_exts = py,kv,png,blx,tflite
source.exclude_dirs = bin,recipes,venv
# The recipe pins what the pip stage installs: see its constraints.txt.
requirements = python3,kivy,numpy,bitlex
# The bundled files that go into the APK. Add starter for the starter classifier, dictionary for
# bitlex.Dictionary, and a pack such as es-1 for each language that the app loads.
bitlex.assets = english-2
p4a.local_recipes = recipes
p4a.commit = v2026.05.09

icon.filename = icon.png
presplash.filename = splash.png
android.presplash_color = #4338CA
orientation = portrait,landscape
fullscreen = 0

android.archs = arm64-v8a,armeabi-v7a
android.api = 34
android.minapi = 24
android.ndk_api = 24
android.allow_backup = False
# From API 36, Back reaches Kivy as a key only with this.
android.extra_manifest_application_arguments = manifest_attributes.txt
# For backend="tflite":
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
