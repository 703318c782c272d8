# Why a package or an extension did not build. These signatures are tried on the root of a failure,
# in their order.
causes:
  - id: build-dependency-missing
    class: environment
    summary: The build needs a package, a program or a library's headers that it does not find.
    why: >-
      A package without a wheel for this Python is built on your machine. Its setup script needs its
      own tools, and with --no-build-isolation the installer does not fetch them.
    reinstall_helps: true
    steps:
      - do: Install what the message names, then install {package|the package} again.
      - &or-a-wheel
        do: Or avoid the build. A newer release of {package|the package}, or an older Python, may have a wheel.

  - id: extension-compile-error
    class: environment
    summary: The compiler stopped on an error in the source of a package or an extension.
    why: >-
      Source code compiles only with the Python, torch, CUDA toolkit and compiler of its time. The
      first error is the real one. The later ones, and "Error compiling objects", follow from it.
    reinstall_helps: null
    only_a_place: true
    steps:
      - do: Install a prebuilt wheel of {package|the package}, or a newer release of it. Old source often does not compile with a new Python, torch or compiler.
      - do: Otherwise build it with the versions that its instructions name, or correct the source at the quoted line.

  - id: build-failed
    class: environment
    summary: A package could not be built from its source.
    why: The installer found no wheel for this Python and system, so it ran the package's own build. What fails later in the log usually follows from that.
    reinstall_helps: null
    only_a_place: true
    steps:
      - do: Fix what the quoted line reports, and build again.
      - *or-a-wheel

  - id: msbuild-cuda-integration-missing
    class: environment
    summary: The CUDA toolkit is installed, but Visual Studio lacks its build integration.
    why: CMake's Visual Studio generator compiles CUDA through files that the toolkit's installer copies only into a Visual Studio that is already there, and not into the Build Tools.
    reinstall_helps: null
    steps:
      - do: Copy the files in the toolkit's extras\visual_studio_integration\MSBuildExtensions to Visual Studio's MSBuild\Microsoft\VC\v170\BuildCustomizations (v160 for 2019). Then build again.
      - do: Or use the Ninja generator, which does not need them. Set CMAKE_GENERATOR=Ninja in the x64 Native Tools prompt.

signatures:
  - name: build-finds-no-torch
    stages: [build]
    line: "No module named 'torch'|(?i:(please install|requires|unable to import) (py)?torch\\b)"
    strength: failure
    causes: [torch-missing]
    summary: The build of {package|the package} imports torch, and does not find it. The installer builds in an empty environment, even if you have torch.
    steps:
      - do: Install torch first, if this environment has none.
        resolve: []
      - do: Then install the build's tools.
        run: python -m pip install setuptools wheel packaging psutil ninja
      - do: Then install {package} with --no-build-isolation, so that its build sees your torch.
        run: python -m pip install {requirement} --no-build-isolation
      - do: Then run the same install with --no-build-isolation, so that the build sees your torch.
        absent: [requirement]
      - do: envcheck can compile it for you, with these steps and a CUDA compiler. Run `envcheck install --build {requirement|FOLDER}`.
    source: pip 23.2 and uv, building a package whose setup.py imports torch
    sample: "  File \"/tmp/pip-install-a/b/setup.py\", line 20, in <module>\nModuleNotFoundError: No module named 'torch'"
    near_miss: "  File \"/srv/train.py\", line 20, in <module>\nModuleNotFoundError: No module named 'torch'"

  - name: build-needs-old-setuptools
    stages: [build]
    line: "No module named 'pkg_resources'"
    strength: failure
    causes: [build-dependency-missing]
    summary: The build of {package|the package} imports pkg_resources, which new releases of setuptools no longer have.
    steps:
      - do: Use a newer release of {package|the package}, if there is one. Otherwise install an older setuptools.
        run: python -m pip install setuptools<81 wheel
      - &without-isolation
        do: Then install {package} with --no-build-isolation, so that its build sees what you installed.
        run: python -m pip install {requirement} --no-build-isolation
      - &same-without-isolation
        do: Then run the same install with --no-build-isolation, so that the build sees what you installed.
        absent: [requirement]
    source: setuptools' notice that pkg_resources is removed after 80
    sample: "  File \"setup.py\", line 5, in <module>\nModuleNotFoundError: No module named 'pkg_resources'"
    near_miss: "  File \"setup.py\", line 5, in <module>\nModuleNotFoundError: No module named 'numpy'"

  - name: source-predates-python
    stages: [build]
    line: "no attribute '(ImpImporter|SafeConfigParser|getargspec)'|No module named '(imp|distutils[\\w.]*)'|Cannot import 'setuptools.build_meta'|longintrepr\\.h|\\b(PyFrameObject|_PyCFrame|PyThreadState|PyLongObject|_PyLong_\\w+|_PyInterpreterFrame|ob_digit|tp_print|_Py[A-Z]\\w+|PyUnicode_(AS_UNICODE|GET_SIZE|FromUnicode))\\b|ForwardRef._evaluate|KeyError: '__version__'|no attribute 'cython_sources'|AttributeError: cython_sources"
    strength: failure
    confidence: likely
    causes: [no-wheel-for-python]
    summary: This release of {package|the package} is older than your Python. It has no wheel for it, and its source does not build with it.
    steps:
      - do: Ask for a newer release of {package|the package}, or remove its pin. If you need this one, make an environment with an older Python.
    source: what Python 3.11 to 3.13 removed from the standard library and the C interface
    sample: "  File \"/tmp/a/setuptools/build_meta.py\", line 5, in run_setup\nAttributeError: module 'pkgutil' has no attribute 'ImpImporter'"
    near_miss: "  File \"setup.py\", line 5, in <module>\nAttributeError: module 'os' has no attribute 'uname'"

  - name: build-lacks-its-usual-tools
    stages: [build]
    line: "No module named '(?<module>packaging|wheel|psutil|ninja|setuptools)'|invalid command 'bdist_wheel'"
    strength: failure
    causes: [build-dependency-missing]
    summary: The build of {package|the package} needs {module|wheel}, and does not find it.
    steps:
      - do: Install the tools that such builds use. With --no-build-isolation, the installer does not fetch them.
        run: python -m pip install setuptools packaging wheel psutil ninja
      - *without-isolation
      - *same-without-isolation
    source: the imports of flash-attn's setup.py
    sample: "  File \"/tmp/pip-install-a/b/setup.py\", line 12, in <module>\nModuleNotFoundError: No module named 'packaging'"
    near_miss: "  File \"/srv/app.py\", line 12, in <module>\nModuleNotFoundError: No module named 'packaging'"

  - name: build-lacks-a-module
    stages: [build]
    line: "No module named '(?<module>\\w+)'"
    strength: failure
    causes: [build-dependency-missing]
    summary: The build of {package|the package} imports {module}, and does not find it.
    steps:
      - do: Install it first.
        run: python -m pip install {distribution} setuptools wheel
      - do: Install the package that has the module {module} first.
        absent: [distribution]
      - *without-isolation
      - *same-without-isolation
    source: pip, building a package whose setup.py imports another
    sample: "  File \"setup.py\", line 2, in <module>\nModuleNotFoundError: No module named 'Cython'"
    near_miss: "  File \"app.py\", line 2, in <module>\nModuleNotFoundError: No module named 'Cython'"

  - name: compiler-was-killed
    stages: [build]
    line: 'Killed( signal terminated| \(program|$)|died due to signal 9|exit code 137|virtual memory exhausted|out of memory allocating|out of heap space|LLVM ERROR: out of memory|error: out of memory'
    strength: failure
    causes: [host-memory-exhausted]
    summary: The compiler was stopped, because the machine ran out of RAM.
    steps:
      - do: Set MAX_JOBS=1 or 2 (for CMake, CMAKE_BUILD_PARALLEL_LEVEL), and build again. Each compiler that runs at the same time can take several gigabytes.
      - do: Or give the build more memory, in the batch job's request or in the limits of Docker or WSL2. A prebuilt wheel needs no compiler.
    source: gcc's message when the kernel ends cc1plus
    sample: "gcc: fatal error: Killed signal terminated program cc1plus"
    near_miss: "gcc: fatal error: no input files"

  - name: build-lacks-a-compiler
    stages: [build]
    line: 'command .\S*\b(gcc|g\+\+|cc|c\+\+|cl\.exe|clang). failed: (No such file|None)|(execute|directory:) .\S*\b(gcc|g\+\+|cc|c\+\+)\x27|\b(gcc|g\+\+|cc|c\+\+): (command )?not found|Unknown compiler\(s\)|CMAKE_C(XX)?_COMPILER (not set|could be found)|linker `(cc|link\.exe)` not found|cannot execute .{1,3}cc1plus|trying to exec .cc1plus|no acceptable C compiler|Unable to find vcvarsall|compatible Visual Studio installation|Running\s+.nmake|(?s:Generator\s+NMake)|Could not (find|parse) .*vswhere'
    strength: failure
    causes: [host-compiler-missing]
    summary: The build of {package|the package} needs a C or C++ compiler, and finds none.
    steps:
      - do: First try a newer release of {package|the package}, or an older Python. If there is a wheel, nothing is compiled.
      - do: Otherwise install gcc and g++ (on Debian and Ubuntu, build-essential).
        os: linux
      - do: Otherwise install the Visual Studio Build Tools with "Desktop development with C++", and work in their x64 Native Tools prompt.
        os: windows
    source: the messages of setuptools, Meson, CMake and Cargo
    sample: "error: command 'gcc' failed: No such file or directory\nERROR: Failed building wheel for a"
    near_miss: "error: command 'gcc' failed with exit code 1"

  - name: build-lacks-rust
    stages: [build]
    line: "can't find Rust compiler|Cargo, the Rust package manager|Rust not found"
    strength: failure
    causes: [build-dependency-missing]
    summary: This release of {package|the package} has no wheel for your Python, and building it needs Rust.
    steps:
      - do: Ask for a newer release of {package|the package}, or use an older Python. One with a wheel needs no Rust.
      - do: Otherwise install Rust with rustup, and open a new terminal.
    source: the messages of setuptools-rust and maturin
    sample: "error: can't find Rust compiler\nERROR: Failed building wheel for tokenizers"
    near_miss: "error: could not compile `tokenizers`"

  - name: build-lacks-a-program
    stages: [build, install]
    line: '(?i)(^|: )(?<tool>[\w.+-]+): (command )?not found$|Cannot find command .(?<tool_2>\w+)|\b(?<tool_3>pg_config|mysql_config|pkg-config|cmake|ninja|swig|gfortran)( executable)? (must be installed|is required|not found|is not installed)|command .(?<tool_4>[\w.-]+). failed: (No such file|None)|No such file or directory: .(?<tool_5>cmake|ninja|git|make|swig|pkg-config)\x27|build program corresponding to .(?<tool_7>Ninja)|^.(?<tool_6>[\w.-]+). is not recognized as'
    strength: failure
    causes: [build-dependency-missing]
    summary: The build runs the program {tool}, and does not find it.
    steps:
      - do: Install {tool}, check that it is on PATH, and try again.
      - do: Or avoid the build. A newer release of {package}, or an older Python, may have a wheel.
    source: the messages of shells and setup scripts
    sample: "RuntimeError: CMake must be installed to build dlib\nERROR: Failed building wheel for dlib"
    near_miss: "bash: conda: command not found"

  - name: build-lacks-python-headers
    stages: [build]
    line: 'Python\.h.{0,3}(:|file not found)|pyconfig\.h.?:'
    strength: failure
    causes: [build-dependency-missing]
    summary: The compiler does not find Python's headers.
    steps:
      - do: Install the headers of this Python, such as the system's package python{python|3}-dev or python3-devel. Then build again.
        os: linux
      - do: An embedded Python has no include and libs folders. Copy them from a full Python of the same version, or use a prebuilt wheel.
        os: windows
    source: gcc, compiling an extension without python3-dev
    sample: "a.c:9:10: fatal error: Python.h: No such file or directory"
    near_miss: "a.c:9:10: fatal error: hdf5.h: No such file or directory"

  - name: build-lacks-the-windows-sdk
    stages: [build]
    line: 'C1083.*\x27(io|corecrt|basetsd|stdio|crtdefs|windows|assert)\.h\x27|LNK1158|LNK1104.*(kernel32|ucrt)'
    strength: failure
    causes: [host-compiler-missing]
    summary: The compiler is there, but the Windows SDK is not.
    steps:
      - do: Add the Windows SDK in the Visual Studio Installer, and work in the x64 Native Tools prompt.
    source: MSVC's error C1083 for the SDK's headers
    sample: "C:\\a\\pyconfig.h(59): fatal error C1083: Cannot open include file: 'io.h': No such file or directory"
    near_miss: "a.c(5): fatal error C1083: Cannot open include file: 'portaudio.h': No such file or directory"

  - name: build-lacks-a-header
    stages: [build]
    line: 'error: (?<header>[\w./+-]+): No such file|C1083.*: \x27(?<header_2>[\w./\\+-]+)\x27|error: \x27(?<header_3>[\w./+-]+)\x27 file not found|cannot open source file .(?<header_4>[\w./+-]+)|cannot find -l(?<header_5>[\w.+-]+)|Could NOT find (?<header_6>\w+)|configuration file provided by\s+"(?<header_7>\w+)|ERROR: Dependency .?(?<header_8>\w+)|LNK1(104|181).* \x27(?<header_9>[\w.]+)\x27'
    strength: failure
    causes: [build-dependency-missing]
    summary: The build of {package|the package} needs {header}, and does not find it.
    steps:
      - do: On Debian and Ubuntu it is in the package {system_package}. Install that, and build again.
      - do: Install the development package of the library that has {header} (its name usually ends in -dev or -devel), and build again.
        absent: [system_package]
      - do: If the file belongs to a folder of the project that is empty, fetch the submodules.
        run: git submodule update --init --recursive
        absent: [requirement, system_package]
      - *or-a-wheel
    source: the messages of gcc, clang, MSVC, ld, CMake and Meson
    sample: "g.c:1:10: fatal error: hdf5.h: No such file or directory"
    near_miss: "g.c:1:10: error: expected ';'"

  - name: source-lacks-an-include
    stages: [build]
    line: '(?<name>\b(u?int(8|16|32|64|ptr)_t|FLT_MAX|FLT_MIN|DBL_MAX|numeric_limits|runtime_error))\b.{0,6}(is undefined|was not declared|has not been declared|does not name a type|is not a member|undeclared)|(has no member|unknown type name|undeclared identifier) .{1,3}(?<name_2>u?int(8|16|32|64|ptr)_t|FLT_MAX|numeric_limits)'
    strength: failure
    confidence: likely
    causes: [extension-compile-error]
    summary: The source uses {name} without including <{include}>. Older compilers included that header by themselves, and newer ones do not.
    reinstall_helps: false
    steps:
      - do: "Add the line `#include <{include}>` at the top of the file that the error names, and build again."
    source: https://gcc.gnu.org/gcc-13/porting_to.html
    sample: "csrc/grid.h(12): error: identifier \"uint32_t\" is undefined"
    near_miss: "csrc/grid.h(12): error: identifier \"tmp\" is undefined"

  - name: source-predates-torch
    stages: [build]
    line: 'error.*(DeprecatedTypeProperties|\b(at|c10|torch)::\w+.*(has no member|is not a member|has not been declared)|namespace "(at|c10|torch)[\w:]*" has no member|is not a member of .{1,3}(at|c10|torch)\b)'
    strength: failure
    confidence: likely
    causes: [extension-compile-error]
    summary: The source of {package|the extension} was written for another release of torch than the installed one.
    steps:
      - do: Use a release of {package|the extension} that supports your torch, or make an environment with the torch that its instructions name.
      - do: If the error names DeprecatedTypeProperties, replace .type() with .scalar_type() in the AT_DISPATCH call on that line.
    source: torch's headers, which change in each release
    sample: "ms_deform_attn_cuda.cu(69): error: no suitable conversion function from \"const at::DeprecatedTypeProperties\" to \"c10::ScalarType\" exists"
    near_miss: "a.cu(69): error: expected a \";\""

  - name: toolkit-header-does-not-compile
    stages: [build]
    line: '(?i)(cuda|nvidia)[^(]*include[\\/]+(cub|thrust)[\\/][^(]*\(\d+\): error'
    strength: failure
    confidence: likely
    causes: [extension-compile-error]
    summary: The first error is in the CUDA toolkit's own CUB or Thrust headers, which do not compile with this compiler or this source.
    steps:
      - do: Use a newer toolkit of the same CUDA major version as torch, and build again from an empty build folder.
      - do: Or, if the package reads it, set CUB_HOME to a copy of another release of CUB.
    source: nvcc's errors in the headers of CUDA 11.6 on Windows, as commonly reported
    sample: "C:/CUDA/v11.6/include\\cub/device/dispatch/dispatch_segmented_sort.cuh(338): error: invalid combination of type specifiers"
    near_miss: "D:/proj/csrc/sort.cu(338): error: invalid combination of type specifiers"

  - name: cuda-check-finds-a-cpu-torch
    stages: [build]
    line: "TypeError: expected string or bytes-like object|'NoneType' object has no attribute 'split'"
    frame: 'cpp_extension\.py in _check_cuda_version'
    strength: failure
    causes: [cpu-only-build]
    means: The build compares the toolkit with torch.version.cuda, and that is None.
    source: "torch 2.1, utils/cpp_extension.py"
    sample: "  File \"/env/site-packages/torch/utils/cpp_extension.py\", line 383, in _check_cuda_version\nTypeError: expected string or bytes-like object"
    near_miss: "  File \"setup.py\", line 3, in <module>\nTypeError: expected string or bytes-like object"

  - name: sklearn-is-another-name
    stages: [build]
    needs: [sklearn-refused]
    cites: [sklearn-refused]
    strength: failure
    causes: [requirement-invalid]
    summary: The package is named scikit-learn. The one named sklearn only fails, to say so.
    steps:
      - do: Write scikit-learn for sklearn in the command or the requirements.
    source: the setup.py of sklearn on PyPI
    sample: "The 'sklearn' PyPI package is deprecated, use 'scikit-learn'\n[end of output]"
    near_miss: "The 'sklearn' PyPI package is deprecated, use 'scikit-learn'"

  - name: compiler-stopped
    stages: [build]
    line: '^\S.*(:\d+|\(\d+(,\d+)?\) ?): (fatal |catastrophic )?error|\.pyx:\d|error LNK|undefined reference|error\[E0|ptxas'
    unless: meson\.build
    strength: symptom
    causes: [extension-compile-error]
    summary: The source of {package|the extension} does not compile here. This is the compiler's first error; the later ones follow from it.
    source: the messages of gcc, clang, nvcc, MSVC, Cython and rustc
    sample: "csrc/grid.cu(41): error: expected a \";\""
    near_miss: "csrc/grid.cu(41): warning #177-D: variable \"tmp\" was declared but never referenced"

  - name: build-output-is-hidden
    stages: [build]
    line: 'Failed (building|to build)|did not run successfully|exited-with-error|errored out|\.\.\. error|status .error|generation-failed|Error compiling objects|build stopped|failed with exit|returned non-zero|Could not build|Error building extension'
    strength: symptom
    causes: [build-failed]
    summary: The build of {package|a package} failed, and the log does not have the build's own error.
    steps:
      - do: Run the install again with -v, keep all of its output, and give that to `envcheck explain`.
        run: python -m pip install -v {requirement}
      - do: Run the same command again with -v, keep all of its output (add `> build.log 2>&1`), and give that to `envcheck explain`.
        absent: [requirement]
    source: pip's summary of a failed build
    sample: "  ERROR: Failed building wheel for pointops"
    near_miss: "  Building wheel for pointops (setup.py) ... done"

  - name: build-stopped
    stages: [build]
    strength: symptom
    causes: [build-failed]
    summary: The build of {package|a package} failed. envcheck does not know this message.
    source: the shape of a build's output
    sample: "  File \"setup.py\", line 9, in <module>\nKeyError: 'name'"
    near_miss: "  File \"train.py\", line 9, in <module>\nKeyError: 'name'"
