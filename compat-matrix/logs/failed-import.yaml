# Why a program did not import or start. These signatures are tried on the root of a failure, in
# their order.
causes:
  - id: package-missing
    class: environment
    summary: A package that the program imports is not installed in the Python that ran it.
    why: Each environment has its own packages. Either the program's requirements were not installed, or they went into another Python.
    reinstall_helps: true
    survivable: true
    follows_install: true
    steps:
      - do: The log shows {installed} installed before this, so that install most likely went into another Python. Run pip through the very Python that runs the program.
      - do: Install it.
        run: python -m pip install {distribution}
        absent: [tied]
      - do: Install the release of {distribution} that was built for your torch. A plain install can replace torch.
        needs: [tied]
      - do: Install the requirements of {plugin}. Run this in its folder.
        run: python -m pip install -r requirements.txt
        absent: [distribution]
      - do: Install the program's requirements. Run this in the program's folder. A package's name can differ from its module's, so do not guess it.
        run: python -m pip install -r requirements.txt
        absent: [distribution, plugin, caller]
      - do: Install the package that has the module {provider}. The instructions of {caller} name it, often as an extra.
        absent: [distribution]
      - do: If {provider} is a folder of the project itself, run the program from the folder above it, or install the project with `pip install -e .`.
        needs: [script]
        absent: [distribution, plugin]

  - id: package-version-skew
    class: environment
    summary: Two packages are of releases that do not fit each other.
    why: One package uses a name that the installed release of another no longer has, or does not have yet. Installers miss this when the first package sets no limit on the second.
    reinstall_helps: true
    survivable: true
    steps:
      - do: Install a release that still has it.
        run: python -m pip install {older}
        absent: [tied]
      - do: Install {older}, with the torch that goes with it.
        resolve: ["{older}"]
        needs: [tied]
      - do: Or keep this release, and update {user|the program}, or change its code to {instead}.
      - do: Or keep this release, and update {user|the program} to one that supports it.
        needs: [older]
        absent: [instead]
      - do: See whether a package states the version that it needs.
        run: python -m pip check
        absent: [older]
      - do: Install the version of {provider|the package} that {user|the program} names in its requirements. If it names none, update the older of the two.
        absent: [older]

  - id: package-damaged
    class: environment
    summary: A package lacks a part of itself.
    why: An install was interrupted, two releases were written over each other, or the package's compiled part was never built.
    reinstall_helps: true
    survivable: true
    steps:
      - do: Uninstall {provider|the package}, delete what is left of its folder in site-packages, and install it again.

  - id: package-shadowed
    class: environment
    summary: A file or folder of the project is imported in place of an installed package.
    why: Python looks in the script's own folder first.
    reinstall_helps: false
    steps:
      - do: Rename the file or folder that has the name {provider|of the package}, or run the program from another folder.

  - id: extension-not-built
    class: environment
    summary: A package's compiled part is missing.
    why: The package was copied or cloned and never built, its build failed without stopping the install, or it was built for another Python.
    reinstall_helps: true
    survivable: true
    follows_install: true
    steps:
      - do: If you work in a clone of {provider|the package}, leave that folder, or build it there with `pip install -v --no-build-isolation -e .` and read the output.
      - do: Otherwise install the wheel of {provider|the package} that was built for this Python and this torch.

  - id: extension-built-without-cuda
    class: environment
    summary: An extension was built without its CUDA part.
    why: Many setup scripts leave out their .cu files when they see no nvcc or no GPU. The rest builds, and then refers to functions that are not there.
    reinstall_helps: true
    survivable: true
    steps:
      - do: Install the CUDA toolkit (nvcc) of the version in torch.version.cuda, and set CUDA_HOME to it and FORCE_CUDA=1.
      - do: Delete the extension's build/ folder and its .so files, and build it again with --no-build-isolation. torch can stay.

  - id: system-library-missing
    class: environment
    summary: A compiled package needs a library of the system that is not there.
    why: Wheels do not bring the system's common libraries, and small container images and servers lack many of them.
    reinstall_helps: true
    survivable: true
    steps:
      - do: Install {library}. On Debian and Ubuntu it is in the package {system_package}.
      - do: Install the system's package that has {library|the library}. If the file exists, add its folder to LD_LIBRARY_PATH.
        absent: [system_package]
      - do: On a machine with no screen, opencv-python-headless in place of opencv-python needs no such library.
        needs: [in-opencv]

  - id: system-library-too-old
    class: environment
    summary: The C++ library (libstdc++) that was loaded is older than the one that a package was built with.
    why: A process loads only one libstdc++. It is the system's or conda's, whichever comes first, and a package from a newer compiler needs a newer one.
    reinstall_helps: true
    survivable: true
    steps:
      - do: Install a newer libstdc++. With conda, that is `conda install -c conda-forge libstdcxx-ng`; then put the environment's lib folder first in LD_LIBRARY_PATH. Without conda, use the system's newer package, or load a newer gcc module.
      - do: Or build {owner|the package} again on this machine, or install an older release of it.

  - id: compile-unsupported-python
    class: environment
    summary: torch.compile of this torch does not support this version of Python.
    why: torch.compile reads Python's bytecode, so it supports each new Python some releases after the rest of torch.
    reinstall_helps: true
    steps:
      - do: Upgrade torch. This gives the command.
        run: envcheck resolve --upgrade
      - do: Or make an environment with an older Python, or turn torch.compile off in the program.

  - id: windows-code-page
    class: environment
    summary: Python read or wrote UTF-8 text in the Windows code page.
    why: Unless it is told otherwise, Python on Windows uses the system's legacy code page for files and pipes.
    reinstall_helps: false
    steps:
      - do: Set the environment variable PYTHONUTF8=1, and run the program again.

  - id: own-import-failed
    class: code
    summary: An import between the project's own files fails. The packages are not at fault.
    why: The name does not exist in that file, two files import each other, or a file of a package was run as a script.
    reinstall_helps: false
    survivable: true
    steps:
      - do: Check the import in {place|the last frame of the traceback}. If two files import each other, move one import into a function. If it is a relative import, start the program with `python -m`.

  - id: import-failed
    class: environment
    summary: A package failed while it was imported. envcheck does not know this message.
    why: A package runs code when it is imported, before the program uses it. A failure there comes from the package, or from the versions of those that it uses.
    reinstall_helps: null
    survivable: true
    only_a_place: true
    steps:
      - do: Follow the message, if it says what to do. Otherwise see whether the installed versions fit each other.
        run: python -m pip check
      - do: Install the versions that the program's instructions name, in a new environment.

  - id: start-failed
    class: environment
    summary: The server did not start. envcheck does not know this message.
    why: A server reports only that its worker failed. The worker's own exception, further up, is the reason.
    reinstall_helps: null
    only_a_place: true
    steps:
      - do: Fix what the quoted line reports. It is often an option or a model that this release does not support.

  - id: program-failed
    class: code
    summary: The program raised an exception that envcheck does not know as a fault of the GPU or of the packages.
    why: >-
      An exception while a program runs most often comes from its code, its settings or its data.
      envcheck cannot be sure of that, so this is a warning, and no statement that the machine is fine.
    reinstall_helps: false
    only_a_place: true
    steps:
      - do: Start at {place|the last frame of your own code}, and check the values that it passes on.

signatures:
  - name: name-was-removed
    stages: [import, start, run]
    line: "No module named '(?<module>[\\w.]+)'|cannot import name '(?<name>\\w+)' from '(?<module_2>[\\w.]+)'|module '(?<module_3>[\\w.]+)' has no attribute '(?<name_2>\\w+)'|`(?<missing>np\\.\\w+)` was removed|unexpected keyword argument '(?<missing_2>\\w+)'|(?<missing_3>Descriptors can ?not be created)"
    needs: [older]
    strength: failure
    causes: [package-version-skew]
    summary: "{user|The program} needs {older}: it uses `{missing}`, which the installed release no longer has."
    source: the packages' own release notes
    sample: "  File \"/env/site-packages/basicsr/data/degradations.py\", line 8, in <module>\nModuleNotFoundError: No module named 'torchvision.transforms.functional_tensor'"
    near_miss: "ModuleNotFoundError: No module named 'torchvision.transforms.v2'"

  - name: python-removed-it
    stages: [import, start, run]
    line: "No module named '(?<module>imp|cgi|audioop|pyaudioop|imghdr|aifc|pipes|asyncore|telnetlib|lib2to3|crypt)'|(?<module_2>'collections') (has no attribute '[A-Z]|\\()|has no attribute '(?<module_3>getargspec|ImpImporter|SafeConfigParser)'"
    strength: failure
    causes: [package-version-skew]
    summary: "{user|The program} is older than this Python. It uses a part of the standard library that has been removed."
    steps:
      - do: Update {user|the program}, or make an environment with an older Python.
    source: what Python 3.10 to 3.13 removed from the standard library
    sample: "  File \"/env/site-packages/pydub/utils.py\", line 16, in <module>\nModuleNotFoundError: No module named 'pyaudioop'"
    near_miss: "ModuleNotFoundError: No module named 'pyaudio'"

  - name: python-lacks-it
    stages: [import]
    line: "cannot import name '\\w+' from '(typing|enum|datetime|functools|itertools|types)'|No module named '(tomllib|zoneinfo|graphlib)'|TypeError: ('type' object is not subscriptable|unsupported operand type\\(s\\) for \\|: '(type|NoneType|types.GenericAlias)')|^SyntaxError: (invalid syntax|future feature)"
    strength: failure
    confidence: likely
    causes: [package-version-skew]
    summary: "{user|The program} needs a newer Python than the one that ran it."
    steps:
      - do: Make an environment with a newer Python, or install an older release of {user|the program}.
    source: what Python 3.9 to 3.11 added to the language and the standard library
    sample: "  File \"/env/site-packages/tool/a.py\", line 3, in <module>\nTypeError: 'type' object is not subscriptable"
    near_miss: "  File \"train.py\", line 3, in <module>\nTypeError: 'type' object is not subscriptable"

  - name: python-lacks-a-part
    stages: [import]
    line: "No module named '(?<module>_(ssl|lzma|bz2|sqlite3|ctypes|tkinter|curses)|tkinter)'"
    strength: failure
    causes: [system-library-missing]
    summary: This Python was built or packaged without its module {module}. pip cannot add it.
    steps:
      - do: Use a complete Python, such as one from python.org, uv or conda. Or install the system's package for that module (python3-tk for tkinter), and build Python again if you built it yourself.
    source: Python's optional modules
    sample: "ModuleNotFoundError: No module named '_lzma'"
    near_miss: "ModuleNotFoundError: No module named 'lz4'"

  - name: module-is-of-another-system
    stages: [import]
    line: "No module named '(?<module>fcntl|resource|pwd|grp|termios|winreg|msvcrt|winsound)'"
    strength: failure
    causes: [import-failed]
    summary: "{user|The program} imports {module}, which Python does not have on this operating system. pip cannot add it."
    reinstall_helps: false
    steps:
      - do: Run the program on the system that it was written for. On Windows, WSL2 runs programs for Linux.
    source: Python's modules for Unix and for Windows
    sample: "ModuleNotFoundError: No module named 'fcntl'"
    near_miss: "ModuleNotFoundError: No module named 'resources'"

  - name: torch-is-absent
    stages: [import]
    line: "No module named '?torch'?(\n|$)"
    strength: failure
    causes: [torch-missing]
    steps:
      - do: Find the environment that has torch, and activate it.
        run: envcheck check --all-envs
      - do: If none has it, install it.
        resolve: []
    source: Python, importing torch where there is none
    sample: "ModuleNotFoundError: No module named 'torch'"
    near_miss: "ModuleNotFoundError: No module named 'torchvision'"

  - name: torchcodec-is-absent
    stages: [import, start, run]
    line: "(?i)TorchCodec is required|install .?torchcodec|No module named 'torchcodec'|Could not load libtorchcodec"
    strength: failure
    causes: [package-missing]
    summary: torchcodec is not installed, or does not load. torchaudio from 2.9 on, and new releases of datasets, read and write audio through it.
    steps:
      - do: Install the torchcodec release for your torch.
        resolve: [torchcodec]
      - do: Install FFmpeg's shared libraries, if they are missing.
      - do: Or use torch and torchaudio 2.8, which do not need it.
        resolve: ["torch==2.8.0", torchaudio]
    source: "torchaudio 2.9, _torchcodec.py"
    sample: "ImportError: TorchCodec is required for save_with_torchcodec. Please install torchcodec to use this function."
    near_miss: "ImportError: Please install soundfile to use this function."

  - name: own-file-hides-a-package
    stages: [import, run]
    line: "partially initialized module '(?<module>\\w+)'|module '(?<module_2>\\w+)' has no attribute|cannot import name '\\w+' from '(?<module_3>\\w+)'"
    needs: [shadow, distribution]
    strength: failure
    causes: [package-shadowed]
    summary: Your own file {shadow} is imported in place of the package {provider}.
    source: Python's search order
    sample: "  File \"/srv/numpy.py\", line 2, in <module>\nAttributeError: partially initialized module 'numpy' has no attribute 'zeros'"
    near_miss: "  File \"/srv/a.py\", line 2, in <module>\nAttributeError: module 'numpy' has no attribute 'zero'"

  - name: module-is-no-package
    stages: [import]
    line: "No module named '(?<module>[\\w.]+)'; '\\w+' is not a package"
    strength: failure
    confidence: likely
    causes: [package-shadowed]
    summary: A file named {provider}.py is imported in place of the package {provider}.
    source: Python's import system
    sample: "ModuleNotFoundError: No module named 'utils.data'; 'utils' is not a package"
    near_miss: "ModuleNotFoundError: No module named 'utils.data'"

  - name: compiled-module-is-absent
    stages: [import]
    line: "No module named '(?<module>(\\w+\\.)+(_C|_ext|_C_\\w+)|[\\w.]+_cuda)'|cannot import name '(?<name>_C|_ext)' from (partially initialized module )?'(?<module_2>[\\w.]+)'"
    unless: "'torch[.']"
    strength: failure
    causes: [extension-not-built]
    summary: The compiled module {missing} is missing, or was built for another Python.
    source: the usual names of torch's extensions
    sample: "ModuleNotFoundError: No module named 'mmcv._ext'"
    near_miss: "ModuleNotFoundError: No module named 'mmcv.runner'"

  - name: package-lacks-its-own-part
    stages: [import]
    line: &name-is-absent "No module named '(?<module>\\w+\\.[\\w.]+)'|cannot import name '?(?<name>\\w+)'?( from (partially initialized module )?'(?<module_2>[\\w.]+)')?|module '(?<module_3>[\\w.]+)' has no attribute '(?<name_2>\\w+)'"
    unless: partially initialized
    needs: [itself]
    strength: failure
    confidence: likely
    causes: [package-damaged]
    summary: The install of {provider} is incomplete, or mixes the files of two releases. It does not find its own {missing}.
    source: the shape of a traceback
    sample: "  File \"/env/site-packages/scipy/linalg/__init__.py\", line 2, in <module>\nModuleNotFoundError: No module named 'scipy._lib'"
    near_miss: "  File \"/env/site-packages/librosa/__init__.py\", line 2, in <module>\nModuleNotFoundError: No module named 'scipy._lib'"

  - name: package-lacks-what-another-uses
    stages: [import, start, run]
    line: *name-is-absent
    unless: partially initialized
    needs: [caller, provider]
    absent: [itself]
    strength: failure
    confidence: likely
    causes: [package-version-skew]
    summary: The installed releases of {caller} and {provider} do not fit. {caller} uses {missing}, which this {provider} does not have.
    source: the shape of a traceback
    sample: "  File \"/env/site-packages/peft/a.py\", line 3, in <module>\nImportError: cannot import name 'Cache' from 'transformers'"
    near_miss: "  File \"/srv/a.py\", line 3, in <module>\nImportError: cannot import name 'Cache' from 'models' (/srv/models.py)"

  - name: installed-package-lacks-a-name
    stages: [import]
    line: *name-is-absent
    needs: [owner, provider]
    absent: [itself]
    strength: failure
    confidence: likely
    causes: [package-version-skew]
    summary: &written-for "{user|The program} was written for another release of {provider}. The installed one has no {missing}."
    source: the shape of a traceback
    sample: "ImportError: cannot import name 'Agent' from 'tool.agents' (/env/site-packages/tool/agents/__init__.py)"
    near_miss: "ImportError: cannot import name 'Agent' from 'agents' (/srv/agents.py)"

  - name: known-package-lacks-a-name
    stages: [import]
    line: *name-is-absent
    unless: '\.py\)'
    needs: [distribution]
    absent: [itself]
    strength: failure
    confidence: likely
    causes: [package-version-skew]
    summary: *written-for
    source: the shape of a traceback
    sample: "ModuleNotFoundError: No module named 'transformers.modeling_bert'"
    near_miss: "ModuleNotFoundError: No module named 'src.models'"

  - name: module-is-absent
    stages: [import, start]
    line: "No module named '?(?<module>[\\w.]*\\w)|No package metadata was found for (?<module_2>\\w[\\w.-]*)"
    strength: failure
    causes: [package-missing]
    summary: "{user|The program} imports {module}, which is not installed in the Python that ran it."
    source: Python's import system
    sample: "ModuleNotFoundError: No module named 'timm'"
    near_miss: "Could not load the plugin: No module named 'timm'"

  - name: version-is-demanded
    stages: [import, start, run]
    line: '^[\w.]*(Error|Exception|Conflict): (?s:.*?)(?i:(install|requires?|upgrade to|needs?)( -U| --upgrade| the| package)* [`\x27"]?(?<wanted>(?<name>[a-z][\w-]*)(\[\w+\])? ?[<>=]=? ?\d[\w.*]*\w(, ?[<>!]=?\d[\w.]*\w)*)|(?<wanted_2>(?<name_2>[a-z][\w-]*)[<>=!][\d<>=!,.*]+) is required)'
    unless: '(?i)requires? (python|cuda)|^(ValueError|AssertionError).*requires? \w+ [<>=]'
    strength: failure
    causes: [package-version-skew]
    summary: "{user|The program} needs {wanted}, and another release is installed, or none."
    steps:
      - do: Install a release in that range.
        run: python -m pip install {wanted}
        absent: [tied]
      - do: Install a release of {name} in that range that was built for your torch and CUDA version. A plain install can replace torch, or start a long build.
        needs: [tied]
    source: the checks of versions that transformers and OpenMMLab's packages make
    sample: "AssertionError: MMCV==2.2.0 is used but incompatible. Please install mmcv>=2.0.0rc4, <2.2.0."
    near_miss: "ValueError: the model requires batch_size >= 2"

  - name: package-is-demanded
    stages: [import, start]
    line: '^(Import|ModuleNotFound)Error:(?s:.*?)(the package (?<module>\w+) seems to be not installed|requires the (?<module_2>\w+) library but|pip install (-U |--upgrade )?[\x27"]?(?<module_3>[a-zA-Z][\w-]*))'
    unless: 'undefined symbol|DLL load failed|cannot open shared object'
    strength: failure
    confidence: likely
    causes: [package-missing]
    summary: "{user|The program} needs {module}, which is not installed, or is too old."
    steps:
      - do: Install it.
        run: python -m pip install --upgrade {distribution}
        absent: [tied]
      - do: Install what the message names, with the Python that runs the program. In a notebook, then restart the kernel.
    source: transformers 4.40, utils/import_utils.py and modeling_utils.py
    sample: "ImportError: Using a `device_map` requires Accelerate: `pip install accelerate`"
    near_miss: "UserWarning: This is faster with Accelerate: `pip install accelerate`"

  - name: model-is-newer-than-transformers
    stages: [start, run]
    line: Transformers does not recognize this architecture
    strength: failure
    confidence: likely
    causes: [package-version-skew]
    summary: The model is newer than the installed transformers.
    steps:
      - do: Upgrade transformers. If a server such as vLLM loads the model, upgrade that too.
        run: python -m pip install --upgrade transformers
    source: transformers 4.40, models/auto/configuration_auto.py
    sample: "ValueError: The checkpoint has model type `a` but Transformers does not recognize this architecture."
    near_miss: "ValueError: Unrecognized model in a."

  - name: newer-torch-is-demanded
    stages: [import, start, run]
    line: 'upgrade torch to at least v(?<release>\d+\.\d+)'
    strength: failure
    causes: [package-version-skew]
    summary: "{user|The program} needs torch {release} or later for this."
    steps:
      - do: Upgrade torch and its companions.
        resolve: ["torch>={release}"]
    source: transformers 4.52, utils/import_utils.py
    sample: "ValueError: we now require users to upgrade torch to at least v2.6 in order to use the function."
    near_miss: "UserWarning: upgrade torch to at least v2.6"

  - name: program-is-absent
    stages: [start]
    line: '(?<tool>[\w.]+)(: (command )?not found$|\x27 is not recognized)'
    strength: failure
    causes: [package-missing]
    summary: The shell does not find the program {tool}.
    steps:
      - do: Activate the environment that has it. In a batch job, do that in the job's script. This lists the environments.
        run: envcheck check --all-envs
    source: bash, dash and cmd
    sample: "job.sh: line 20: torchrun: command not found"
    near_miss: "job.sh: line 20: module: command not found"

  - name: port-is-taken
    stages: [start, run]
    line: '(?i)address already in use|Errno 10048\]|WinError 10048\]|Cannot find empty port'
    strength: failure
    causes: [start-failed]
    summary: The program did not start, because another process listens on its port.
    reinstall_helps: false
    steps:
      - do: Stop the other process, which is often an earlier run of this program. Or choose another port (for torchrun, with --master_port).
    source: Python's socket and asyncio modules, torch.distributed and Gradio
    sample: "OSError: [Errno 98] Address already in use"
    near_miss: "WARNING: address already in use, trying the next port"

  - name: python-is-broken
    stages: [import]
    line: 'Fatal error in launcher|Fatal Python error: init'
    strength: failure
    confidence: likely
    causes: [package-damaged]
    summary: This environment has lost its Python. It was moved, or its Python was removed.
    steps:
      - do: Unset PYTHONHOME and PYTHONPATH, if they are set. If that does not help, make the environment again.
    source: CPython's start-up, and distlib's launcher
    sample: "Fatal error in launcher: Unable to create process using python.exe"
    near_miss: "Fatal Python error: Aborted"

  - name: cxx-library-is-too-old
    stages: [import, start, run, build]
    line: "version .(GLIBCXX|CXXABI)_[\\d.]+. not found"
    strength: failure
    causes: [system-library-too-old]
    means: The package is {owner}.
    source: glibc's loader
    sample: "ImportError: /lib/libstdc++.so.6: version `CXXABI_1.3.15' not found (required by /env/site-packages/ops/_C.so)"
    near_miss: "ImportError: /lib/libc.so.6: version `GLIBC_2.32' not found"

  - name: c-library-is-too-old
    stages: [import, start, run]
    line: "version .GLIBC_[\\d.]+. not found"
    strength: failure
    causes: [glibc-too-old]
    means: The package is {owner}.
    source: glibc's loader
    sample: "ImportError: /lib64/libc.so.6: version `GLIBC_2.32' not found (required by /env/site-packages/ops/_C.so)"
    near_miss: "node: /lib64/libc.so.6: version `GLIBC_2.28' not found (required by node)"

  - name: library-hidden-from-this-python
    stages: [import, run]
    line: '(?<library>lib(gcc_s|stdc\+\+|z|gomp)\.so[\d.]*): cannot open shared object'
    frame: linuxbrew|/nix/store
    strength: failure
    confidence: likely
    causes: [system-library-missing]
    summary: This Python is from Homebrew or Nix, and does not see the system's libraries, such as {library}.
    steps:
      - do: Use another Python, such as the system's or one from uv, and make the environment again with it.
      - do: Or, with Homebrew, add its own copy of these libraries.
        run: brew install gcc
    source: the loader of Homebrew on Linux, which has a search path of its own
    sample: "  File \"/home/linuxbrew/.linuxbrew/lib/python3.12/site-packages/torch/__init__.py\", line 200, in _load_global_deps\nOSError: libgcc_s.so.1: cannot open shared object file"
    near_miss: "OSError: libgcc_s.so.1: cannot open shared object file"

  - name: library-is-absent
    stages: [import, start, run]
    line: '(?<library>\blib[\w+.-]+\.so[\d.]*): cannot open shared object|(?<library_2>PortAudio|sndfile) library not found'
    unless: 'lib(torch|c10|cu|nv|nccl|bitsandbytes)'
    strength: failure
    causes: [system-library-missing]
    summary: "{caller|A compiled package} needs the system's library {library}, and the loader does not find it."
    source: glibc's loader
    sample: "ImportError: libGL.so.1: cannot open shared object file: No such file or directory"
    near_miss: "ImportError: libcudnn.so.8: cannot open shared object file: No such file or directory"

  - name: own-cuda-function-is-absent
    stages: [import]
    line: 'undefined symbol: _ZN?(\d+[a-zA-Z]\w*?)?\d+\w*?(_cuda|_gpu|Cuda|CUDA|[kK]ernel_?[lL]auncher)\w*?N2at6Tensor'
    strength: failure
    confidence: likely
    causes: [extension-built-without-cuda]
    means: The symbol that it lacks is one of its own CUDA functions.
    source: the naming of CUDA functions in torch's extensions
    sample: "ImportError: /srv/boxops/_C.so: undefined symbol: _Z12overlap_cudaRKN2at6TensorES2_f"
    near_miss: "ImportError: /srv/boxops/_C.so: undefined symbol: PyUnicode_FromFormat"

  - name: compile-refuses-this-python
    stages: [import, start, run]
    line: '(Dynamo|torch\.compile) is not supported on Python|Python 3\.\d+\+ not yet supported for torch\.compile'
    strength: failure
    causes: [compile-unsupported-python]
    source: "torch 2.3, __init__.py"
    sample: "RuntimeError: Dynamo is not supported on Python 3.12+"
    near_miss: "RuntimeError: Dynamo failed to run FX node"

  - name: text-in-the-code-page
    stages: [install, build, import, start, run]
    line: "Unicode(De|En)codeError: '(gbk|cp\\d{3,4}|charmap)' codec"
    strength: failure
    confidence: likely
    causes: [windows-code-page]
    source: PEP 540
    sample: "UnicodeDecodeError: 'gbk' codec can't decode byte 0x94 in position 100: illegal multibyte sequence"
    near_miss: "UnicodeDecodeError: 'utf-8' codec can't decode byte 0xff in position 0: invalid start byte"

  - name: own-name-is-absent
    stages: [import]
    line: 'cannot import name .*\((?<place>[^()]+\.py)\)|attempted relative import'
    absent: [owner, caller]
    strength: failure
    causes: [own-import-failed]
    source: the shape of a traceback
    sample: "ImportError: cannot import name 'Cache' from 'models' (/srv/models.py)"
    near_miss: "ImportError: cannot import name 'Cache' from 'a' (/env/site-packages/a.py)"

  - name: compiled-module-does-not-load
    stages: [import]
    line: 'undefined symbol|DLL load failed|WinError (126|127|193|1114)|Symbol not found|invalid ELF header|file too short|incompatible architecture'
    strength: symptom
    causes: [import-failed]
    summary: A compiled part of {user|a package} does not load. It lacks a library, or was built for other versions of the libraries that are here.
    steps:
      - do: Install Microsoft's current Visual C++ Redistributable, https://aka.ms/vc14/vc_redist.x64.exe.
        os: windows
      - do: Uninstall {user|the package}, and install it again with --no-cache-dir. Take it and the packages that it uses from one source, either pip or conda.
    source: the messages of the loaders of Linux, Windows and macOS
    sample: "ImportError: DLL load failed while importing cv2: The specified module could not be found."
    near_miss: "ImportError: no such thing"

  - name: import-stopped
    stages: [import]
    unless: ^KeyboardInterrupt
    strength: symptom
    causes: [import-failed]
    summary: An import failed in {user|the program}. envcheck does not know this message.
    source: the shape of a traceback
    sample: "  File \"a.py\", line 1, in <module>\n  File \"/env/site-packages/tool/__init__.py\", line 3, in <module>\nKeyError: 'a'"
    near_miss: "  File \"a.py\", line 1, in <module>\n  File \"/env/site-packages/tool/a.py\", line 3, in run\nKeyError: 'a'"

  - name: server-did-not-start
    stages: [start]
    strength: symptom
    causes: [start-failed]
    means: It was raised in {user}.
    source: the last lines of vLLM, uvicorn and gunicorn
    sample: "ValueError: unknown model\nRuntimeError: Engine core initialization failed. See root cause above."
    near_miss: "ValueError: unknown model"

  - name: call-does-not-fit
    stages: [run]
    line: "got an unexpected keyword argument|module '[\\w.]+' has no attribute"
    needs: [user]
    strength: aside
    confidence: certain
    causes: [program-failed]
    summary: The code of {user} uses a name or an argument that does not exist. That is a mistake in the code, or the code was written for another release of the package that it calls.
    steps:
      - do: Check the call at {place|the last frame}. If the code is not yours, install the versions that its requirements name.
    source: the shape of a traceback
    sample: "  File \"train.py\", line 3, in <module>\nTypeError: save() got an unexpected keyword argument 'best'"
    near_miss: "  File \"train.py\", line 3, in <module>\nKeyError: 'best'"

  - name: own-code-raised
    stages: [run]
    unless: &on-request ^(KeyboardInterrupt|SystemExit)
    needs: [script]
    strength: aside
    confidence: certain
    causes: [program-failed]
    summary: The program raised an exception in its own code ({place}). envcheck knows no GPU or installation fault that gives it.
    source: the shape of a traceback
    sample: "  File \"train.py\", line 3, in <module>\nKeyError: 'labels'"
    near_miss: "KeyError: 'labels'"

  - name: package-raised
    stages: [run]
    unless: *on-request
    needs: [caller]
    strength: aside
    confidence: certain
    causes: [program-failed]
    summary: An exception was raised in {caller}. envcheck does not know this message, and cannot say whether the code or the environment is at fault.
    source: the shape of a traceback
    sample: "  File \"/env/site-packages/torch/nn/modules/linear.py\", line 3, in forward\nRuntimeError: mat1 and mat2 shapes cannot be multiplied"
    near_miss: "RuntimeError: mat1 and mat2 shapes cannot be multiplied"
