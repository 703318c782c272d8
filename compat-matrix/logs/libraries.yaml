# NVIDIA's libraries: absent, or mixed from two releases.
causes:
  - id: cuda-library-missing
    class: environment
    summary: A CUDA library that the program needs is absent, or not on the loader's path.
    why: >-
      The number in a library's name is its CUDA or cuDNN major version, and no other will do. The
      usual reason is a package that was built for another CUDA than the rest of the environment.
    reinstall_helps: true
    survivable: true
    steps:
      - do: See which copies exist, and which of them would load.
        run: envcheck
      - do: Install the failing package's build for the CUDA that you have, or install the version of the library that it names. Do not link one version's name to another's file.
      - do: If the file exists, add its folder to LD_LIBRARY_PATH (on Windows, PATH), or import torch first, which loads its own copies.

  - id: cuda-library-conflict
    class: environment
    summary: CUDA libraries from two releases are mixed in one process.
    why: >-
      torch brings its own libraries, but LD_LIBRARY_PATH or a second package can put another release's
      copy in front of one of them.
    reinstall_helps: null
    has_fallout: true
    steps:
      - do: Run the program once with LD_LIBRARY_PATH unset (on Windows, with the toolkit off PATH). If that cures it, take the system's CUDA out of that variable.
      - do: If not, the environment holds two releases of NVIDIA's packages. This names the copy that wins.
        run: envcheck

  - id: cudnn-version-conflict
    class: environment
    summary: A cuDNN other than the one that the framework was built with is loaded, wholly or in part.
    why: cuDNN is several libraries that must all be of one version. A system copy on the loader's path can replace some of them.
    reinstall_helps: null
    has_fallout: true
    steps:
      - do: Run the program once with LD_LIBRARY_PATH unset (on Windows, with other cuDNN folders off PATH). If that cures it, take the other cuDNN out of that variable.
      - do: If not, another package replaced the framework's cuDNN. This names the copy that wins.
        run: envcheck

  - id: windows-dll-missing
    class: environment
    summary: A DLL that the framework depends on is absent or out of date, usually the Visual C++ runtime.
    why: >-
      Windows names the DLL that it was loading, not the dependency that it lacks. torch 2.4.0 also
      needs an OpenMP DLL that it does not ship; 2.4.1 does not.
    reinstall_helps: true
    steps:
      - do: Install Microsoft's current Visual C++ Redistributable, https://aka.ms/vc14/vc_redist.x64.exe. Never fetch single DLLs from other sites.
      - do: If the error names fbgemm.dll and torch is 2.4.0, upgrade to 2.4.1 or later.
      - do: If it remains, import torch before other packages, such as PyQt, that bring an older runtime.

  - id: bitsandbytes-binary-missing
    class: environment
    summary: bitsandbytes has no compiled library for this CUDA version.
    why: It loads the library that is named after torch's CUDA version, or after BNB_CUDA_VERSION. A clone of its source has none, and an old release has none for a new CUDA.
    reinstall_helps: true
    survivable: true
    steps:
      - do: Install its current wheel. torch can stay.
        run: python -m pip install --upgrade --no-deps bitsandbytes
      - do: Run the program outside any clone of bitsandbytes, and unset BNB_CUDA_VERSION.

signatures:
  - name: companion-wants-another-runtime
    says: [cannot open shared object file]
    before: libcudart\.so[\d.]*:?
    unless: (?i)dso_loader|image Python extension
    needs: [in-companion]
    strength: failure
    causes: [companion-version-mismatch, cuda-library-missing]
    means: torch loaded, and its companion then asked for another CUDA's runtime.
    test: Compare the number in the library's name with torch.version.cuda. If they differ, the companion is of another variant.
    source: "torchvision 0.29, _C.so, which links to libcudart"
    sample: "  File \"/env/torchaudio/_extension/utils.py\", line 60, in _load_lib\nOSError: libcudart.so.11.0: cannot open shared object file"
    near_miss: "OSError: libcudart.so.11.0: cannot open shared object file"

  - name: library-not-opened
    says: [cannot open shared object file, 无法打开共享对象文件, 无法打开共享目标文件]
    before: lib(cudart|cublas|cudnn|cufft|curand|cusolver|cusparse|cupti|cufile|cutensor|nvrtc|nvjitlink|nvtoolsext|nccl|nvshmem|nvinfer|nvjpeg|nvvm|npp)[\w.-]*\.so[\d.]*:?
    unless: (?i)dso_loader|could not (load dynamic|dlopen) library|image Python extension|NCCL INFO|libnccl-\w+\.so
    not_before: (dlerror|pythonextension):[\w.-]*:?
    strength: failure
    causes: [cuda-library-missing]
    source: https://github.com/stepfun-ai/Step-Audio-EditX/issues/3
    sample: "ImportError: libcudnn.so.8: cannot open shared object file: No such file or directory"
    near_miss: "NCCL INFO NET/Plugin: libnccl-net.so: cannot open shared object file: No such file or directory. Using internal implementation"

  - name: library-not-found
    says:
      - Unable to load any of {libcudnn
      - Could not locate cudnn
      - Could not locate cublas
      - Could not locate zlibwapi.dll
      - Could not load library cudnn_
      - Could not load library cublas
      - Cannot load symbol cudnn
      - Cannot load symbol cublas
      - failed to open libnvrtc-builtins
      - failed to open nvrtc-builtins
      - Unable to load cuDNN
      - Unable to load cuSPARSE
      - Unable to load cuBLAS
      - Unable to load cuSOLVER
      - Unable to load cuPTI
      - Unable to load CUDA. Is it installed
      - CUDNN_STATUS_SUBLIBRARY_LOADING_FAILED
      - Could not find 'cudart64_
      - Could not find 'cudnn64_
      - Cannot load cudnn shared library
      - PTX JIT compiler library not found
      - "Failure finding \"libnvrtc"
      - "Failure finding \"libcu"
      - Unable to load cuFFT
    unless: (?i)undefined symbol|not defined in file|error code 127|error code 1455|libcuda\.so:|Could not load symbol
    strength: symptom
    causes: [cuda-library-missing]
    source: https://github.com/jhj0517/Whisper-WebUI/issues/346
    sample: "Unable to load any of {libcudnn_ops.so.9.1.0, libcudnn_ops.so.9.1, libcudnn_ops.so.9, libcudnn_ops.so}"
    near_miss: "Unable to load any of {libfoo.so.1, libfoo.so}"

  - name: library-not-on-path
    says: [not found in the system path, is not found or cannot be loaded, which is missing. (Error, .dll was not found, ".dll not found", "(or one of its dependencies)", ") that Paddle depends on is not configured correctly"]
    before: (cudart|cublas|cudnn|cufft|curand|cusolver|cusparse|nvrtc|nvjitlink|nccl)[\w.\[\]-]*
    unless: dso_loader|dlerror
    not_before: dlerror:[\w.-]*
    strength: failure
    causes: [cuda-library-missing]
    source: "torch 2.16.0, __init__.py"
    sample: "ValueError: libcublas.so.*[0-9] not found in the system path ['/app']"
    near_miss: "ValueError: ffmpeg not found in the system path"

  - name: onnxruntime-provider-not-loaded
    says: [LoadLibrary failed with error 126, Failed to create CUDAExecutionProvider, CUDA_PATH is set but CUDA wasn, Failed to load library libonnxruntime_providers_cuda]
    line: (?i)onnxruntime|CUDA
    strength: symptom
    causes: [cuda-library-missing]
    means: onnxruntime-gpu brings no CUDA or cuDNN, and needs the major versions that it was built for.
    steps:
      - do: Install the libraries with it, and call onnxruntime.preload_dlls() before the first session (1.21 and later).
        run: python -m pip install --upgrade onnxruntime-gpu[cuda,cudnn]
      - do: "Or put the right versions on the library path yourself. On PyPI, releases up to 1.18 need CUDA 11 and cuDNN 8, and those from 1.19 on need CUDA 12 or later and cuDNN 9. This names them for the installed release."
        run: envcheck
    source: https://github.com/microsoft/onnxruntime/issues/20049
    sample: "FAIL : LoadLibrary failed with error 126 \"\" when trying to load \"onnxruntime_providers_cuda.dll\""
    near_miss: "LoadLibrary failed with error 126: atio6axx.dll"

  - name: tensorflow-skips-gpu
    says: [Cannot dlopen some GPU libraries]
    strength: notice
    causes: [cuda-library-missing]
    source: https://github.com/JdeRobot/BehaviorMetrics/issues/385
    sample: "W gpu_device.cc:1850] Cannot dlopen some GPU libraries. Skipping registering GPU devices..."
    near_miss: "I gpu_device.cc:1532] Created device /job:localhost/replica:0/task:0/device:GPU:0"

  - name: bitsandbytes-has-no-library
    says: [Could not find the bitsandbytes CUDA binary, Configured CUDA binary not found]
    strength: symptom
    causes: [bitsandbytes-binary-missing]
    source: bitsandbytes 0.43, cextension.py
    sample: "Could not find the bitsandbytes CUDA binary at PosixPath('/srv/bitsandbytes/libbitsandbytes_cuda121.so')"
    near_miss: "Loading the bitsandbytes CUDA binary"

  - name: bitsandbytes-setup-failed
    says: [CUDA Setup failed despite GPU being available]
    strength: symptom
    causes: [cuda-library-missing]
    summary: This old release of bitsandbytes did not find the CUDA libraries, or has no build for this CUDA or system.
    steps:
      - do: Upgrade bitsandbytes. Releases from 0.43 on use torch's own CUDA libraries, and also run on Windows.
        run: python -m pip install --upgrade --no-deps bitsandbytes
    source: bitsandbytes before 0.43, cextension.py
    sample: "RuntimeError:\n        CUDA Setup failed despite GPU being available."
    near_miss: "CUDA SETUP: Loading binary"

  - name: jax-finds-no-runtime
    says: [cudaGetErrorString symbol not found]
    strength: failure
    confidence: likely
    causes: [cuda-library-missing]
    summary: JAX did not find the runtime of the CUDA version that it was built for.
    steps:
      - do: Install the JAX build for the CUDA that is there, or one that brings its own libraries.
        resolve: [jax]
    source: XLA's stub for a CUDA runtime that did not load
    sample: "XlaRuntimeError: INTERNAL: operation gpuGetLastError() failed: cudaGetErrorString symbol not found."
    near_miss: "operation gpuGetLastError() failed: out of memory"

  - name: bitsandbytes-lacks-a-runtime
    says: [libcudart.so not found in any environmental path]
    absent: [bitsandbytes-found-a-runtime]
    strength: notice
    causes: [cuda-library-missing]
    source: bitsandbytes before 0.43, cuda_setup/main.py
    sample: "CUDA_SETUP: WARNING! libcudart.so not found in any environmental path. Searching in backup paths..."
    near_miss: "libcudart.so not found in any environmental path.\nCUDA SETUP: CUDA runtime path found: /usr/local/cuda/lib64/libcudart.so"

  - name: tensorflow-lacks-a-library
    says: [Could not load dynamic library, Could not dlopen library]
    after: (lib)?(cudart|cublas|cudnn|cufft|curand|cusolver|cusparse)
    absent: [gpu-in-use, running-torch]
    strength: aside
    causes: [cuda-library-missing]
    means: TensorFlow will run on the CPU. That is no fault if it was not meant to use a GPU.
    source: https://github.com/tensorflow/tensorflow/issues/42156
    sample: "W dso_loader.cc:64] Could not load dynamic library 'libcudart.so.11.0'; dlerror: libcudart.so.11.0: cannot open shared object file"
    near_miss: "W dso_loader.cc:64] Could not load dynamic library 'libnvinfer.so.7'; dlerror: libnvinfer.so.7: cannot open shared object file"

  - name: unversioned-libcuda-absent
    says: ["libcuda.so: cannot open shared", libcuda.so cannot found, cannot find -lcuda]
    unless: -lcuda(rt|devrt)
    strength: failure
    causes: [cuda-library-missing]
    means: What is not found is the driver's libcuda.so, without a version number.
    reinstall_helps: false
    steps:
      - do: Add the folder that holds libcuda.so to LD_LIBRARY_PATH (for a linker, LIBRARY_PATH). Under WSL2 it is /usr/lib/wsl/lib.
      - do: If only libcuda.so.1 exists, make libcuda.so a link to it.
    source: https://github.com/pytorch/pytorch/issues/85773
    sample: "Could not load library libcudnn_cnn_infer.so.8. Error: libcuda.so: cannot open shared object file: No such file or directory"
    near_miss: "Loaded from libcuda.so"

  - name: cuda-symbol-absent
    says: ["undefined symbol:", ": symbol"]
    after: _*(nvjitlink|cublas|cusparse|cusolver|cufft|curand|nccl|cupti|nvrtc|nvshmem|free_gemm_select|cuda(graph|get|launch|stream|malloc|mem|device|library|func|kernel|event|init|user))
    strength: failure
    causes: [cuda-library-conflict]
    source: "https://github.com/pytorch/pytorch/issues/131312; https://github.com/pytorch/pytorch/issues/111469"
    sample: "ImportError: libcusparse.so.12: undefined symbol: __nvJitLinkComplete_12_4, version libnvJitLink.so.12"
    near_miss: "ImportError: libcurl.so.4: undefined symbol: EVP_md2"

  - name: cuda-symbol-version-absent
    says: [version libcublas, version libnvJitLink, version libcudart, version libcusparse, version libcusolver, version libcufft]
    after: '[\w.]*? (notfound|notdefined)'
    strength: failure
    causes: [cuda-library-conflict]
    source: https://github.com/pytorch/pytorch/pull/174320
    sample: "OSError: libcublas.so.11: symbol gemm_select, version libcublasLt.so.11 not defined in file libcublasLt.so.11 with link time reference"
    near_miss: "version libcublas.so.12 loaded"

  - name: parts-of-torch-differ
    says: ["undefined symbol: _Z"]
    before: torch lib lib(torch|c10|caffe2|shm)\w*\.so[\d.]*:?
    strength: failure
    confidence: likely
    causes: [cuda-library-conflict]
    means: Here it is one of torch's own libraries, so two installs of torch, or a libtorch on the loader's path, are mixed.
    source: "torch 2.16.0, lib/libtorch_python.so, which links to libtorch_cpu.so and libc10.so"
    sample: "ImportError: /env/site-packages/torch/lib/libtorch_python.so: undefined symbol: _ZN3c106detail14torchCheckFailEPKcS2_jS2_"
    near_miss: "ImportError: /env/site-packages/xformers/_C.so: undefined symbol: _ZN3c106detail14torchCheckFailEPKcS2_jS2_"

  - name: jax-finds-an-old-library
    says: [Outdated cuBLAS installation, Outdated cuSPARSE installation, Outdated cuSOLVER installation, Outdated cuFFT installation, Outdated cuPTI installation, Outdated CUDA installation, but JAX was built against version]
    unless: cuDNN
    strength: failure
    causes: [cuda-library-conflict]
    source: https://github.com/jax-ml/jax/issues/18027
    sample: "Outdated cuSPARSE installation found."
    near_miss: "Version JAX was built against: 12200"

  - name: cublas-rejects-its-input
    says: [CUBLAS_STATUS_INVALID_VALUE, CUBLAS_STATUS_NOT_SUPPORTED]
    strength: fallout
    causes: [cuda-library-conflict, gpu-too-old-for-build, device-side-assert]
    means: cuBLAS says this when it runs with another release's cuBLASLt, and also of a data type that the GPU lacks.
    test: Run it once with LD_LIBRARY_PATH unset. If it still fails, run the same step on the CPU, which names a bad shape or index.
    source: https://github.com/pytorch/pytorch/pull/174320
    sample: "RuntimeError: CUDA error: CUBLAS_STATUS_INVALID_VALUE when calling `cublasSgemm( handle, opa, opb)`"
    near_miss: "cublasCreate: CUBLAS_STATUS_SUCCESS"

  - name: cudnn-version-refused
    says: [cuDNN version incompatibility, "cuDNN version mismatch", CUDNN_STATUS_VERSION_MISMATCH, CUDNN_STATUS_SUBLIBRARY_VERSION_MISMATCH]
    strength: failure
    causes: [cudnn-version-conflict]
    source: "torch 2.16.0, backends/cudnn/__init__.py; https://github.com/pytorch/pytorch/pull/81881"
    sample: "RuntimeError: cuDNN version incompatibility: PyTorch was compiled  against (9, 10, 2) but found runtime version (9, 1, 0)."
    near_miss: "cuDNN version: Probably one of the following:"

  - name: cudnn-older-than-built
    says: [Loaded runtime CuDNN library, Outdated cuDNN installation, "initialize: Found cuDNN version", "Error: Found cuDNN version"]
    strength: failure
    causes: [cudnn-version-conflict]
    reinstall_helps: true
    steps:
      - do: Install a cuDNN of the major version that the framework was compiled with, and at least its minor version.
      - do: If torch shares the environment, it pins an older cuDNN. Give each framework an environment of its own, or see which copy wins.
        run: envcheck
    source: https://github.com/jax-ml/jax/issues/16038
    sample: "Loaded runtime CuDNN library: 8.5.0 but source was compiled with: 8.6.0."
    near_miss: "I cuda_dnn.cc:384] Loaded cuDNN version 8100"

  - name: cudnn-parts-differ
    says: [version libcudnn, "undefined symbol: cudnn", "undefined symbol: _ZN5cudnn", "undefined symbol: _ZNK5cudnn", Could not load symbol cudnn]
    line: (?i)symbol|not defined|not found
    strength: failure
    causes: [cudnn-version-conflict]
    source: https://github.com/litagin02/Style-Bert-VITS2/issues/172
    sample: "libcudnn_cnn_train.so.8: undefined symbol: _ZN5cudnn3cnn34layerNormFwd, version libcudnn_cnn_infer.so.8"
    near_miss: "Selecting version libcudnn8 8.9.7"

  - name: cudnn-part-refused-by-windows
    says: [.dll. Error code 127]
    before: cudnn\w*
    strength: failure
    causes: [cudnn-version-conflict]
    source: "cuDNN's loader message, with Windows' ERROR_PROC_NOT_FOUND"
    sample: "Could not load library cudnn_cnn_infer64_8.dll. Error code 127"
    near_miss: "Could not load library cudnn_cnn_infer64_8.dll. Error code 126"

  - name: cudnn-dll-parts-differ
    says: [WinError 127]
    after: .{0,240} cudnn\w*64_\d+\.dll
    strength: failure
    causes: [cudnn-version-conflict]
    means: Error 127 says that the DLL was found, and that another cuDNN DLL lacks a function that it needs.
    source: "torch 2.16.0, __init__.py"
    sample: "OSError: [WinError 127] The specified procedure could not be found. Error loading \"C:\\env\\torch\\lib\\cudnn_cnn64_9.dll\" or one of its dependencies."
    near_miss: "OSError: [WinError 127] The specified procedure could not be found. Error loading \"C:\\env\\torch\\lib\\shm.dll\""

  - name: cuda-dll-parts-differ
    says: [WinError 127]
    after: .{0,240} (cublas|cusparse|cusolver|cufft|nvrtc|nvjitlink)\w*64_[\d_]+\.dll
    strength: failure
    causes: [cuda-library-conflict]
    source: "torch 2.16.0, __init__.py"
    sample: "OSError: [WinError 127] The specified procedure could not be found. Error loading \"C:\\env\\torch\\lib\\cublas64_11.dll\" or one of its dependencies."
    near_miss: "OSError: [WinError 126] The specified module could not be found. Error loading \"C:\\env\\torch\\lib\\shm.dll\""

  - name: torch-dll-not-loaded
    says: [Error loading, Could not find module]
    after: .{0,250} torch lib \w+\.dll
    strength: symptom
    causes: [windows-dll-missing]
    source: "torch 2.16.0, __init__.py; https://github.com/nagadomi/nunif/issues/701"
    sample: "OSError: [WinError 126] 找不到指定的模块。 Error loading \"D:\\env\\Lib\\site-packages\\torch\\lib\\fbgemm.dll\" or one of its dependencies."
    near_miss: "FileNotFoundError: Could not find module 'C:\\env\\pyzbar\\libzbar-64.dll' (or one of its dependencies)."

  - name: runtime-dll-absent
    says: [Microsoft Visual C++ Redistributable is not installed, "Could not find the DLL(s) 'msvcp140", libomp140.x86_64.dll, vcruntime140_1.dll was not found, msvcp140.dll was not found, "DLL load failed while importing _pywrap_tensorflow", DLL load failed while importing onnxruntime_pybind11_state, DLL load failed while importing libtriton, vcruntime140.dll was not found, 找不到 vcruntime140, 找不到 msvcp140]
    strength: symptom
    causes: [windows-dll-missing]
    source: "torch 2.16.0, __init__.py"
    sample: "Microsoft Visual C++ Redistributable is not installed, this may lead to the DLL load failure."
    near_miss: "Microsoft Visual C++ Redistributable is installed."

  - name: torch-import-lacks-a-dll
    says: [DLL load failed, WinError 126, WinError 1114, WinError 182, WinError 193]
    before: (import|os)error:?\[?
    needs: [importing-torch]
    absent: [in-companion, in-extension]
    strength: symptom
    causes: [windows-dll-missing]
    source: "https://github.com/pytorch/pytorch/issues/4518; https://github.com/pytorch/pytorch/issues/39980"
    sample: "    from torch._C import *\nImportError: DLL load failed: The specified module could not be found."
    near_miss: "    from .cv2 import *\nImportError: DLL load failed: The specified module could not be found."
