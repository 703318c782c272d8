# CUDA releases. `driver` is the one that shipped with the first release of that minor version; a
# bare number is a driver branch. The compilers are the newest that its last update accepts, and
# `msvc` is a range of _MSC_VER.
sources:
  minor-compatibility: https://docs.nvidia.com/deploy/cuda-compatibility/minor-version-compatibility.html
  nvcc: NVIDIA's nvcc and crt packages on PyPI (host_config.h and the list of targets)
  release-notes: https://docs.nvidia.com/cuda/cuda-toolkit-release-notes/ (through copies of its table)
  spack: https://github.com/spack/spack-packages/blob/1e8cf059e35d/repos/spack_repo/builtin/build_systems/cuda.py
  uv: https://github.com/astral-sh/uv/blob/26a9dd4b2125/crates/uv-torch/src/backend.rs

# The oldest driver on which any release of a major version runs, PTX and new driver calls apart.
minor_compatibility:
  - {major: 11, driver: {linux: "450.80.02", windows: "452.39"}, confidence: secondary, sources: [minor-compatibility, uv]}
  - {major: 12, driver: {linux: "525.60.13", windows: "528.33"}, confidence: secondary, sources: [minor-compatibility, uv]}
  - {major: 13, driver: {linux: "580", windows: "580"}, confidence: secondary, sources: [minor-compatibility, uv]}

releases:
  - version: "9.0"
    driver: {linux: "384.81", windows: "385.54"}
    capabilities: 30 32 35 37 50 52 53 60 61 62 70 72
    max_gcc: 6
    confidence: secondary
    sources: [release-notes, spack]
  - version: "9.1"
    driver: {linux: "390.46", windows: "391.29"}
    capabilities: 30 32 35 37 50 52 53 60 61 62 70 72
    max_gcc: 6
    confidence: secondary
    sources: [release-notes, spack]
  - version: "9.2"
    driver: {linux: "396.26", windows: "397.44"}
    capabilities: 30 32 35 37 50 52 53 60 61 62 70 72
    max_gcc: 7
    confidence: secondary
    sources: [release-notes, spack]
  - version: "10.0"
    driver: {linux: "410.48", windows: "411.31"}
    capabilities: 30 32 35 37 50 52 53 60 61 62 70 72 75
    max_gcc: 7
    confidence: secondary
    sources: [release-notes, spack]
  - version: "10.1"
    driver: {linux: "418.39", windows: "418.96"}
    capabilities: 30 32 35 37 50 52 53 60 61 62 70 72 75
    max_gcc: 8
    confidence: secondary
    sources: [release-notes, spack]
  - version: "10.2"
    driver: {linux: "440.33", windows: "441.22"}
    capabilities: 30 32 35 37 50 52 53 60 61 62 70 72 75
    max_gcc: 8
    confidence: secondary
    sources: [release-notes, spack]
  - version: "11.0"
    driver: {linux: "450.36.06", windows: "451.22"}
    capabilities: 35 37 50 52 53 60 61 62 70 72 75 80
    max_gcc: 9
    confidence: secondary
    sources: [release-notes, spack]
  - version: "11.1"
    driver: {linux: "455.23", windows: "456.38"}
    capabilities: 35 37 50 52 53 60 61 62 70 72 75 80 86
    max_gcc: 10
    confidence: secondary
    sources: [release-notes, spack]
  - version: "11.2"
    driver: {linux: "460.27.03", windows: "460.82"}
    capabilities: 35 37 50 52 53 60 61 62 70 72 75 80 86
    max_gcc: 10
    confidence: secondary
    sources: [release-notes, spack]
  - version: "11.3"
    driver: {linux: "465.19.01", windows: "465.89"}
    capabilities: 35 37 50 52 53 60 61 62 70 72 75 80 86
    max_gcc: 10
    confidence: secondary
    sources: [release-notes, spack]
  - version: "11.4"
    driver: {linux: "470.42.01", windows: "471.11"}
    capabilities: 35 37 50 52 53 60 61 62 70 72 75 80 86 87
    max_gcc: 11
    confidence: secondary
    sources: [release-notes, spack]
  - version: "11.5"
    driver: {linux: "495.29.05", windows: "496.04"}
    capabilities: 35 37 50 52 53 60 61 62 70 72 75 80 86 87
    max_gcc: 11
    confidence: secondary
    sources: [release-notes, spack]
  - version: "11.6"
    driver: {linux: "510.39.01", windows: "511.23"}
    capabilities: 35 37 50 52 53 60 61 62 70 72 75 80 86 87
    max_gcc: 11
    confidence: secondary
    sources: [release-notes, spack]
  - version: "11.7"
    driver: {linux: "515.43.04", windows: "516.01"}
    capabilities: 35 37 50 52 53 60 61 62 70 72 75 80 86 87
    max_gcc: 11
    max_clang: 13
    msvc: [1910, 1939]
    visual_studio: 2017-2022
    confidence: secondary
    sources: [release-notes, nvcc]
  - version: "11.8"
    driver: {linux: "520.61.05", windows: "520.06"}
    capabilities: 35 37 50 52 53 60 61 62 70 72 75 80 86 87 89 90
    max_gcc: 11
    max_clang: 14
    msvc: [1910, 1939]
    visual_studio: 2017-2022
    confidence: secondary
    sources: [release-notes, nvcc]
  - version: "12.0"
    driver: {linux: "525.60.13", windows: "527.41"}
    capabilities: 50 52 53 60 61 62 70 72 75 80 86 87 89 90
    max_gcc: 12
    max_clang: 14
    msvc: [1910, 1939]
    visual_studio: 2017-2022
    confidence: secondary
    sources: [release-notes, nvcc]
  - version: "12.1"
    driver: {linux: "530.30.02", windows: "531.14"}
    capabilities: 50 52 53 60 61 62 70 72 75 80 86 87 89 90
    max_gcc: 12
    max_clang: 15
    msvc: [1910, 1939]
    visual_studio: 2017-2022
    confidence: secondary
    sources: [release-notes, nvcc]
  - version: "12.2"
    driver: {linux: "535.54.03", windows: "536.25"}
    capabilities: 50 52 53 60 61 62 70 72 75 80 86 87 89 90
    max_gcc: 12
    max_clang: 15
    msvc: [1910, 1939]
    visual_studio: 2017-2022
    confidence: secondary
    sources: [release-notes, nvcc]
  - version: "12.3"
    driver: {linux: "545.23.06", windows: "545.84"}
    capabilities: 50 52 53 60 61 62 70 72 75 80 86 87 89 90
    max_gcc: 12
    max_clang: 15
    msvc: [1910, 1939]
    visual_studio: 2017-2022
    confidence: secondary
    sources: [release-notes, nvcc]
  - version: "12.4"
    driver: {linux: "550.54.14", windows: "551.61"}
    capabilities: 50 52 53 60 61 62 70 72 75 80 86 87 89 90
    max_gcc: 13
    max_clang: 17
    msvc: [1910, 1949]
    visual_studio: 2017-2022
    confidence: secondary
    sources: [release-notes, nvcc]
  - version: "12.5"
    driver: {linux: "555.42.02", windows: "555.85"}
    capabilities: 50 52 53 60 61 62 70 72 75 80 86 87 89 90
    max_gcc: 13
    max_clang: 17
    msvc: [1910, 1949]
    visual_studio: 2017-2022
    confidence: secondary
    sources: [release-notes, nvcc]
  - version: "12.6"
    driver: {linux: "560.28.03", windows: "560.76"}
    capabilities: 50 52 53 60 61 62 70 72 75 80 86 87 89 90
    max_gcc: 13
    max_clang: 18
    msvc: [1910, 1949]
    visual_studio: 2017-2022
    confidence: secondary
    sources: [release-notes, nvcc]
  - version: "12.8"
    driver: {linux: "570.26", windows: "570.65"}
    capabilities: 50 52 53 60 61 62 70 72 75 80 86 87 89 90 100 101 120
    max_gcc: 14
    max_clang: 19
    msvc: [1910, 1949]
    visual_studio: 2017-2022
    confidence: secondary
    sources: [release-notes, nvcc]
  - version: "12.9"
    driver: {linux: "575.51.03", windows: "576.02"}
    capabilities: 50 52 53 60 61 62 70 72 75 80 86 87 89 90 100 101 103 120 121
    max_gcc: 14
    max_clang: 19
    msvc: [1910, 1949]
    visual_studio: 2017-2022
    confidence: secondary
    sources: [release-notes, nvcc]
  - version: "13.0"
    driver: {linux: "580.65.06", windows: "580"}
    capabilities: 75 80 86 87 88 89 90 100 103 110 120 121
    max_gcc: 15
    max_clang: 20
    msvc: [1920, 1949]
    visual_studio: 2019-2022
    confidence: secondary
    sources: [release-notes, nvcc]
  - version: "13.1"
    driver: {linux: "590.44.01", windows: "590"}
    capabilities: 75 80 86 87 88 89 90 100 103 110 120 121
    max_gcc: 15
    max_clang: 21
    msvc: [1920, 1949]
    visual_studio: 2019-2022
    confidence: secondary
    sources: [release-notes, nvcc]
  - version: "13.2"
    driver: {linux: "595.45.04", windows: "595"}
    capabilities: 75 80 86 87 88 89 90 100 103 110 120 121
    max_gcc: 15
    max_clang: 21
    msvc: [1920, 1959]
    visual_studio: 2019-2026
    confidence: secondary
    sources: [release-notes, nvcc]
  - version: "13.3"
    driver: {linux: "610.43.02", windows: "610"}
    capabilities: 75 80 86 87 88 89 90 100 103 110 120 121
    max_gcc: 15
    max_clang: 21
    msvc: [1920, 1959]
    visual_studio: 2019-2026
    confidence: secondary
    sources: [release-notes, nvcc]
  - version: "13.4"
    driver: {linux: "615", windows: "615"}
    capabilities: 75 80 86 87 88 89 90 100 103 107 110 120 121
    max_gcc: 16
    max_clang: 22
    msvc: [1920, 1959]
    visual_studio: 2019-2026
    confidence: secondary
    sources: [release-notes, nvcc]
  - version: "13.5"
    driver: {linux: "620", windows: "620"}
    capabilities: 75 80 86 87 88 89 90 100 103 107 110 120 121
    max_gcc: 16
    max_clang: 22
    msvc: [1920, 1959]
    visual_studio: 2019-2026
    confidence: secondary
    sources: [release-notes, nvcc]
