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
requirements = python3,kivy,numpy,bitlex
p4a.local_recipes = recipes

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
# For backend="tflite":
# android.gradle_dependencies = com.google.ai.edge.litert:litert:1.4.1
