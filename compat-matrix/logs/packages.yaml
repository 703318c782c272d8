# Python packages that do not fit each other, or this Python.
causes:
  - id: companion-version-mismatch
    class: environment
    summary: torchvision or torchaudio comes from a different release or CUDA variant than torch.
    why: Their compiled parts load only with the torch that they were built for. Installing or upgrading one alone breaks the set.
    reinstall_helps: true
    survivable: true
    plan_given: [driver-known, gpu-identified]
    rests_on: [torch]
    steps:
      - do: Install torch and its companions together, from one index.
        resolve: []

  - id: extension-abi-mismatch
    class: environment
    summary: A compiled extension was built for another torch than the one installed.
    why: torch's C++ interface changes with every release, so an extension fits one version, CUDA variant and C++ ABI.
    reinstall_helps: true
    survivable: true
    steps:
      - do: Uninstall the extension that the error names, and install its wheel for exactly this torch and CUDA version. torch itself can stay.
      - do: If there is no such wheel, build it with pip's --no-build-isolation and --no-cache-dir, so that it compiles against the installed torch.

  - id: numpy-abi-mismatch
    class: environment
    summary: A compiled module was built for another NumPy than the one installed.
    why: Modules built for NumPy 1 do not load with NumPy 2. That includes torch before 2.3, and on Windows before 2.4.1.
    reinstall_helps: true
    survivable: true
    steps:
      - do: With NumPy 2 installed, go back to NumPy 1, or upgrade the module that fails.
        run: python -m pip install numpy<2
      - do: If NumPy 1 is installed already, the module was built for a newer one. Upgrade NumPy instead.

  - id: mkl-symbol-missing
    class: environment
    summary: This conda build of torch needs a symbol that MKL 2024.1 and later no longer have.
    why: The builds on the pytorch channel accept any MKL, so a new environment gets one that is too new.
    reinstall_helps: true
    ruled_out_by: [cuda-works, cuda-unavailable]
    steps:
      - do: Install an older MKL. torch can stay.
        run: conda install mkl=2024.0

  - id: no-wheel-for-python
    class: environment
    summary: The requested version has no wheel for this Python or platform on the index that was asked.
    why: >-
      Each release has wheels for a few 64-bit Pythons only. A version with a suffix such as +cu118
      is on PyTorch's own index, and nowhere else.
    reinstall_helps: true
    steps:
      - do: Install it from an index that has a wheel for this Python.
        resolve: []
      - do: If no index has one, make an environment with a Python that has a wheel, or ask for a release that supports yours. Upgrading pip will not help.

  - id: executable-stack
    class: environment
    summary: This build asks for an executable stack, which newer glibc versions refuse.
    why: Some old builds of torch and other libraries were linked with that flag by accident.
    reinstall_helps: true
    steps:
      - do: Install a newer release of the package, or clear the flag with `patchelf --clear-execstack` on the library that the error names.

  - id: glibc-too-old
    class: environment
    summary: The system's C library is older than the one that this package was built with.
    why: A wheel that was built on a newer Linux uses functions that an older glibc lacks. glibc cannot be upgraded by itself.
    reinstall_helps: true
    steps:
      - do: Install an older release of the package that the error names, build it from source, or use a container with a newer Linux.

  - id: torch-missing
    class: environment
    summary: torch is not installed in the Python that ran this.
    why: Each environment has its own packages, and pip builds a package in an empty one unless told otherwise.
    reinstall_helps: true
    follows_install: true
    steps:
      - do: If pip was building another package, add --no-build-isolation, so that the build sees your torch.
      - do: Otherwise find the environment that has torch. If none does, this gives the command to install it.
        run: envcheck check --all-envs

signatures:
  - name: companion-cuda-differs
    says: [PyTorch and torchvision were compiled with different CUDA, PyTorch and TorchAudio were compiled with different CUDA]
    strength: failure
    causes: [companion-version-mismatch]
    source: "torchvision 0.29, extension.py; https://github.com/numz/sd-wav2lip-uhq/issues/103"
    sample: "RuntimeError: Detected that PyTorch and torchvision were compiled with different CUDA major versions."
    near_miss: "PyTorch and torchvision were installed."

  - name: torchvision-operators-absent
    says: ["operator torchvision::nms does not exist", "No such operator torchvision::", Couldn't load custom C++ ops, "module 'torchvision' has no attribute 'extension'", "Could not run 'torchvision::", "'torchvision' object has no attribute 'nms'", "No such operator torchaudio::", "'torchaudio' object has no attribute", "meta kernel directly to the operator 'torchvision::"]
    unless: arguments from the .(MPS|XLA|Meta|Quantized)
    strength: failure
    causes: [companion-version-mismatch]
    source: "torchvision 0.29, extension.py; https://github.com/pytorch/pytorch/issues/157648"
    sample: "RuntimeError: operator torchvision::nms does not exist"
    near_miss: "AttributeError: module 'torchvision' has no attribute 'transform'"

  - name: companion-calls-a-newer-torch
    says: ["Error: module 'torch", "Error: No module named 'torch.", "Error: cannot import name"]
    before: -packages torch(vision|audio) [\w.]+\.py .{0,220}
    after: (\.|hasnoattribute|\w+fromtorch[.(]|(ao|_)[\w.])
    unless: (module|from) .torch(vision|audio)
    confidence: likely
    strength: symptom
    causes: [companion-version-mismatch]
    source: "torchvision 0.29, _meta_registrations.py; https://github.com/pytorch/audio/issues/878; https://github.com/pytorch/vision/issues/5887"
    sample: "  File \"/env/site-packages/torchvision/_meta_registrations.py\", line 163\nAttributeError: module 'torch.library' has no attribute 'register_fake'"
    near_miss: "  File \"/proj/ops.py\", line 163\nAttributeError: module 'torch.library' has no attribute 'register_fake'"

  - name: companion-symbol-absent
    says: ["undefined symbol:"]
    before: torch(vision|audio)[\w.-]*\.so[\d.]*:?
    unless: image Python extension
    not_before: pythonextension:[\w.-]*:?
    strength: failure
    causes: [companion-version-mismatch]
    source: https://github.com/camenduru/sdxl-colab/issues/22
    sample: "OSError: /env/site-packages/torchaudio/lib/libtorchaudio.so: undefined symbol: _ZN2at4_ops9fft_irfft4callERKNS_6TensorE"
    near_miss: "OSError: /env/site-packages/xformers/_C.so: undefined symbol: _ZN2at4_ops9fft_irfft4callERKNS_6TensorE"

  - name: torchtext-has-ended
    says: ["undefined symbol:", Could not load this library, Could not find module]
    line: torchtext\S*\.(so|pyd)
    strength: failure
    causes: [extension-abi-mismatch]
    summary: torchtext was built for another torch than the one installed. Its last release, 0.18, is for torch 2.3.
    steps:
      - do: Remove torchtext from the program, or make an environment with torch 2.3 and torchtext 0.18. No release fits a newer torch.
    source: torchtext's releases on PyPI
    sample: "OSError: /env/site-packages/torchtext/lib/libtorchtext.so: undefined symbol: _ZN5torch3jit17parseSchemaOrNameERKSs"
    near_miss: "OSError: /env/site-packages/torchaudio/lib/libtorchaudio.so: undefined symbol: _ZN5torch3jit17parseSchemaOrNameERKSs"

  - name: companion-library-not-loaded
    says: [Could not load this library, Could not find module, WinError 127, WinError 126]
    line: (?i)libtorchaudio\.|_torchaudio|torchvision.(_C|image)\.
    unless: image Python extension|ffmpeg
    strength: symptom
    causes: [companion-version-mismatch]
    source: "torch 2.16.0, _ops.py"
    sample: "OSError: Could not load this library: /env/site-packages/torchaudio/lib/libtorchaudio.so"
    near_miss: "OSError: Could not load this library: /env/site-packages/foo/libfoo.so"

  - name: companion-procedure-absent
    says: [WinError 127, DLL load failed]
    needs: [in-companion]
    strength: symptom
    causes: [companion-version-mismatch]
    source: "torch 2.16.0, _ops.py"
    sample: "  File \"C:\\env\\torchaudio\\_extension\\utils.py\", line 60, in _load_lib\nOSError: [WinError 127] The specified procedure could not be found"
    near_miss: "OSError: [WinError 127] The specified procedure could not be found"

  - name: image-extension-not-loaded
    says: [Failed to load image Python extension]
    unless: libjpeg\.so|libpng\d*\.so|libjpeg\.\d
    strength: aside
    causes: [companion-version-mismatch]
    means: Only torchvision.io is lost so far, but operators such as nms may fail too.
    source: https://github.com/NixOS/nixpkgs/issues/162286
    sample: "UserWarning: Failed to load image Python extension: /env/torchvision/image.so: undefined symbol: _ZN3c105ErrorC2ENS_14SourceLocationESs"
    near_miss: "UserWarning: Failed to load image Python extension: libjpeg.so.9: cannot open shared object file"

  - name: companion-pin-broken
    says: [requires torch==, has requirement torch==, depends on torch==, is incompatible with torch==]
    before: torch(vision|audio|text)(==)?\d[\w.+]*
    strength: notice
    causes: [companion-version-mismatch]
    source: "pip's dependency check"
    sample: "torchvision 0.15.2+cu118 requires torch==2.0.1, but you have torch 2.1.0 which is incompatible."
    near_miss: "vllm 0.6.0 requires torch==2.4.0, but you have torch 2.5.0 which is incompatible."

  - name: extension-symbol-absent
    says: ["undefined symbol:", "Symbol not found:"]
    after: _*(z[a-z]{1,4}(2at|3c10|5torch|6caffe2)|z\d+th[a-z]|zn8pybind11\w+2at6tensor|zn8pybind116detail11type_casterin2at|thpvariable|thc[a-z]|aoti_torch|torch_)
    unless: torch(vision|audio|text)\S*\.so|torch/lib/lib\w+\.so
    not_before: pythonextension:[\w.-]*:?
    absent: [companion-symbol-absent, parts-of-torch-differ]
    strength: failure
    causes: [extension-abi-mismatch]
    means: The extension is {owner}.
    source: https://github.com/ayulockin/neurips-llm-efficiency-challenge/issues/12
    sample: "ImportError: /env/flash_attn_2_cuda.cpython-310-x86_64-linux-gnu.so: undefined symbol: _ZN3c104cuda9SetDeviceEi"
    near_miss: "ImportError: /env/google/_message.so: undefined symbol: _ZN6google8protobuf8internal"

  - name: extension-lacks-a-standard-symbol
    says: ["undefined symbol: _ZNSt", "undefined symbol: _ZNKSt", "undefined symbol: _ZSt"]
    before: (cuda|_c|_ext)\.cpython[\w-]*\.so:?
    strength: failure
    causes: [extension-abi-mismatch, host-compiler-unsupported]
    means: The symbol is of the C++ library, so the extension came from another compiler than the rest.
    test: If it came as a wheel, take the one for this torch's C++ ABI. If it was compiled here, the compiler is newer than the environment's libstdc++.
    source: "libstdc++'s exported symbols"
    sample: "ImportError: /proj/_C.cpython-38-x86_64-linux-gnu.so: undefined symbol: _ZNSt15__exception_ptr13exception_ptr9_M_addrefEv"
    near_miss: "ImportError: /env/grpc/cygrpc.cpython-38-x86_64-linux-gnu.so: undefined symbol: _ZSt28__throw_bad_array_new_lengthv"

  - name: extension-finds-no-torch
    says: ["libc10.so: cannot open", "libtorch.so: cannot open", "libtorch_cpu.so: cannot open", "libtorch_python.so: cannot open", "libcaffe2.so: cannot open", "libcaffe2_gpu.so: cannot open"]
    unless: image Python extension
    strength: symptom
    confidence: likely
    causes: [extension-abi-mismatch]
    means: It says the same if the extension is imported before torch, so try `import torch` first.
    source: "torchvision 0.29, _C.so, which links to these"
    sample: "ImportError: libc10.so: cannot open shared object file: No such file or directory"
    near_miss: "libc10.so => /env/torch/lib/libc10.so"

  - name: source-for-an-older-torch
    says: ["THC/THC.h: No such file", "TH/TH.h: No such file", "THC/THCNumerics.cuh: No such file", "AT_CHECK' was not declared", "identifier \"AT_CHECK\" is undefined", "identifier \"THCudaCheck\" is undefined", torch.utils.ffi is deprecated]
    strength: failure
    causes: [extension-abi-mismatch]
    means: Its source uses parts of torch that have since been removed.
    steps:
      - do: Use a newer version of the extension, or make an environment with the torch that its instructions name.
    source: "torch 2.16.0 and 2.5.1, whose include folders lack these"
    sample: "fatal error: THC/THC.h: No such file or directory"
    near_miss: "fatal error: Python.h: No such file or directory"

  - name: extension-procedure-absent
    says: [WinError 127, Could not find module, Could not load this library]
    needs: [in-extension]
    strength: symptom
    causes: [extension-abi-mismatch]
    source: "torch 2.16.0, _ops.py"
    sample: "  File \"C:\\env\\torch_scatter\\__init__.py\", line 16\nOSError: [WinError 127] The specified procedure could not be found"
    near_miss: "OSError: [WinError 127] The specified procedure could not be found"

  - name: torch-entry-point-absent
    says: [could not be located in the dynamic link library, 于动态链接库]
    before: '@(c10|at|torch)@ .{0,280}'
    strength: symptom
    causes: [extension-abi-mismatch, companion-version-mismatch]
    prefer: {companion-file: companion-version-mismatch}
    test: See which package holds the file that the message names.
    source: "Windows' loader, with the names that torch's DLLs export"
    sample: "The procedure entry point ?dtype@TensorOptions@c10@@QEBA could not be located in the dynamic link library C:\\env\\xformers\\_C.pyd"
    near_miss: "The procedure entry point OPENSSL_sk_new could not be located in the dynamic link library libssl-1_1-x64.dll"

  - name: extension-for-another-cuda
    says: [were compiled with different CUDA]
    unless: (?i)torch(vision|audio)
    line: PyTorch and \w+ were
    strength: failure
    causes: [extension-abi-mismatch]
    source: https://github.com/rusty1s/pytorch_sparse/issues/86
    sample: "RuntimeError: Detected that PyTorch and torch_sparse were compiled with different CUDA versions."
    near_miss: "RuntimeError: Detected that PyTorch and torchvision were compiled with different CUDA versions."

  - name: xformers-for-another-torch
    says: [xFormers can't load C++/CUDA extensions, Skipping import of cpp extensions due to incompatible torch version]
    line: (?i)^.*?(?<provider>xformers|torchao)|^
    strength: notice
    causes: [extension-abi-mismatch, cpu-only-build]
    test: Compare the two versions in the message. If yours ends in +cpu, torch is at fault; otherwise the extension is.
    source: https://github.com/open-mmlab/PIA/issues/30
    sample: "WARNING[XFORMERS]: xFormers can't load C++/CUDA extensions. xFormers was built for:\n    PyTorch 2.1.2+cu121 with CUDA 1201 (you have 2.0.1+cu118)"
    near_miss: "Using xFormers cross attention"

  - name: extension-operators-absent
    says: [xFormers wasn't build with CUDA support, "'_OpNamespace' '_C' object has no attribute", "No such operator xformers::"]
    strength: symptom
    causes: [extension-abi-mismatch, cpu-only-build]
    means: The extension's compiled part did not load.
    test: Print torch.version.cuda. None means a CPU build of torch; otherwise the extension does not match it.
    source: https://github.com/Engineer-of-Stuff/stable-diffusion-paperspace/issues/85
    sample: "`cutlassF` is not supported because:\n    xFormers wasn't build with CUDA support"
    near_miss: "`cutlassF` is not supported because:\n    dtype=torch.float64"

  - name: extension-dll-not-loaded
    says: [DLL load failed while importing]
    after: (_ext|_c:|flash_attn|\w+_cuda|exllama|awq_|_qattn|_fused)
    line: (?i)^.*importing (?<provider>\w+)|^
    absent: [importing-torch, in-companion]
    strength: symptom
    causes: [extension-abi-mismatch, cuda-library-missing]
    test: Import torch first, then the extension. If it loads now, it only lacked torch's DLLs; if not, it was built for another torch.
    source: https://github.com/Wan-Video/Wan2.1/issues/47
    sample: "ImportError: DLL load failed while importing flash_attn_2_cuda: The specified procedure could not be found."
    near_miss: "ImportError: DLL load failed while importing _ssl: The specified module could not be found."

  - name: numpy-banner
    says: [A module that was compiled using NumPy 1.x cannot be run in, _ARRAY_API not found]
    absent: [torch-goes-on-without-numpy]
    strength: symptom
    causes: [numpy-abi-mismatch]
    source: https://github.com/pawansharmaaaa/Lip_Wise/issues/20
    sample: "AttributeError: _ARRAY_API not found"
    near_miss: "UserWarning: Failed to initialize NumPy: No module named 'numpy'"

  - name: torch-goes-on-without-numpy
    says: ["Failed to initialize NumPy: _ARRAY_API not found"]
    strength: notice
    confidence: certain
    causes: [numpy-abi-mismatch]
    source: torch, csrc/utils/tensor_numpy.cpp
    sample: "UserWarning: Failed to initialize NumPy: _ARRAY_API not found"
    near_miss: "UserWarning: Failed to initialize NumPy: No module named 'numpy'"

  - name: numpy-is-older
    says: [module compiled against API version, module was compiled against NumPy C-API version]
    strength: failure
    causes: [numpy-abi-mismatch]
    summary: A compiled module was built for a newer NumPy than the one installed.
    steps:
      - do: Upgrade NumPy. This stays with NumPy 1, which the other compiled modules here were built for.
        run: python -m pip install --upgrade numpy<2
      - do: If the message remains, the module needs NumPy 2. Upgrade to that, or install an older release of the module.
    source: "NumPy 2, _core/include/numpy/__multiarray_api.h"
    sample: "RuntimeError: module compiled against API version 0x10 but this version of numpy is 0xe"
    near_miss: "RuntimeError: module compiled against ABI version 0x1000009 but this version of numpy is 0x2000000"

  - name: numpy-refused
    says: [module compiled against ABI version, numpy.dtype size changed, numpy.ndarray size changed, numpy.ufunc size changed, numpy.core.multiarray failed to import, numpy.core._multiarray_umath failed to import, numpy._core.multiarray failed to import, "Error: Numpy is not available", Could not infer dtype of numpy.float32, Could not infer dtype of numpy.float64, Could not infer dtype of numpy.int64, Could not infer dtype of numpy.uint8, "expected np.ndarray (got np.ndarray)", numpy.core.umath failed to import, "expected np.ndarray (got numpy.ndarray)"]
    unless: RuntimeWarning
    strength: failure
    causes: [numpy-abi-mismatch]
    source: "NumPy 2, _core/include/numpy/__multiarray_api.h; torch 2.16.0, lib/libtorch_python.so; https://github.com/pytorch/pytorch/issues/131668"
    sample: "ValueError: numpy.dtype size changed, may indicate binary incompatibility. Expected 96 from C header, got 88 from PyObject"
    near_miss: "RuntimeWarning: numpy.ufunc size changed, may indicate binary incompatibility."

  - name: mkl-symbol-absent
    says: [iJIT_NotifyEvent, iJIT_IsProfilingActive, iJIT_GetNewMethodID]
    strength: failure
    causes: [mkl-symbol-missing]
    source: https://github.com/open-mmlab/mmpretrain/issues/1900
    sample: "ImportError: /env/torch/lib/libtorch_cpu.so: undefined symbol: iJIT_NotifyEvent"
    near_miss: "Intel MKL JIT enabled"

  - name: pip-finds-no-wheel
    says: [Could not find a version that satisfies the requirement, No matching distribution found for, Unable to find installation candidates for, there is no version of]
    after: (torch(vision|audio|text)?|xformers|paddlepaddle-gpu|tensorflow(-gpu)?|jaxlib|onnxruntime-gpu|triton)($|[^\w-]|\d|error|note|warning|you|could|nomatch)
    strength: failure
    causes: [no-wheel-for-python]
    absent: [index-unreachable]
    source: https://github.com/Verg-Avesta/CounTR/issues/46
    sample: "ERROR: Could not find a version that satisfies the requirement torch (from versions: none)"
    near_miss: "ERROR: Could not find a version that satisfies the requirement torchfoo (from versions: none)"

  - name: wheel-for-another-platform
    says: [has no wheels with a matching, have no wheels with a matching, doesn't have a source distribution or wheel for the current platform, is not a supported wheel on this platform, no wheels are available with a matching]
    before: (torch(vision|audio)?|tensorflow|jaxlib|onnxruntime[-_]gpu)[-=<(\d].{0,170}
    strength: failure
    causes: [no-wheel-for-python]
    source: "https://github.com/astral-sh/uv/issues/8344; https://github.com/astral-sh/uv/issues/10843"
    sample: "Because torch==1.12.0+cu113 has no wheels with a matching Python ABI tag (e.g., `cp311`)"
    near_miss: "Because pyqt5-qt5==5.15.17 has no wheels with a matching platform tag"

  - name: conda-finds-no-build
    says: [packages are not available from current channels, to be incompatible with the existing python installation]
    after: .{0,120} -(py)?torch(vision|audio)?[=\[-]
    strength: failure
    causes: [no-wheel-for-python]
    source: https://github.com/vt-vl-lab/3d-photo-inpainting/issues/120
    sample: "PackagesNotFoundError: The following packages are not available from current channels:\n\n  - pytorch==1.4.0"
    near_miss: "PackagesNotFoundError: The following packages are not available from current channels:\n\n  - opencv-python"

  - name: conda-build-needs-another-python
    says: [requires python]
    before: package (py)?torch(vision|audio)?-\d[\w.+-]*
    strength: failure
    causes: [no-wheel-for-python]
    source: "libmamba's report of an unsatisfiable request"
    sample: "  - package pytorch-1.12.1-py3.10_cpu_0 requires python >=3.10,<3.11.0a0, but none of the providers can be installed"
    near_miss: "  - package pyqt-5.9.2-py37_2 requires python >=3.7,<3.8.0a0"

  - name: mamba-finds-no-build
    says: [does not exist (perhaps a typo or a missing channel)]
    before: (py)?torch(vision|audio)?[=\d][\w.=+]*
    strength: failure
    causes: [no-wheel-for-python]
    source: "libmamba's report of an unsatisfiable request"
    sample: "└─ pytorch ==0.9 does not exist (perhaps a typo or a missing channel)."
    near_miss: "└─ opencv-python does not exist (perhaps a typo or a missing channel)."

  - name: pip-fell-back-to-an-ancient-torch
    says: [No module named 'tools.nnwrap', PyTorch does not currently provide packages for PyPI]
    strength: failure
    causes: [no-wheel-for-python]
    means: With no wheel that fits, pip took the source archive of torch 0.1.2.
    source: https://github.com/pytorch/pytorch/issues/37126
    sample: "    ModuleNotFoundError: No module named 'tools.nnwrap'"
    near_miss: "ModuleNotFoundError: No module named 'tools'"

  - name: glibc-version-absent
    says: [version `GLIBC_2.]
    after: \d+ notfound\(requiredby [\w.-]* (torch|cuda|nvidia|flash_attn|triton|jax|tensorflow|onnxruntime|bitsandbytes)
    strength: failure
    causes: [glibc-too-old]
    source: "glibc's loader"
    sample: "ImportError: /lib64/libc.so.6: version `GLIBC_2.32' not found (required by /env/flash_attn_2_cuda.so)"
    near_miss: "node: /lib64/libc.so.6: version `GLIBC_2.28' not found (required by node)"

  - name: executable-stack-refused
    says: [cannot enable executable stack]
    strength: failure
    causes: [executable-stack]
    source: https://github.com/conda-forge/pytorch-cpu-feedstock/issues/350
    sample: "ImportError: libtorch_cpu.so: cannot enable executable stack as shared object requires: Invalid argument"
    near_miss: "ld: warning: foo.o: missing .note.GNU-stack section implies executable stack"
