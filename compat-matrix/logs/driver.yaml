# The driver: absent, too old, or out of step with itself. docs/explain.md describes the fields.
causes:
  - id: driver-too-old
    class: environment
    summary: The NVIDIA driver is older than the CUDA version that this build needs.
    why: >-
      A build of CUDA 11 or later needs a driver of the same CUDA major version or a newer one. An
      older build needs the very driver that came with its CUDA, or a newer one.
    reinstall_helps: true
    plan_given: [driver-known]
    ruled_out_by: [cuda-works, cpu-build, driver-fits-build, pre-kepler-gpu]
    rests_on: [torch, driver]
    has_fallout: true
    steps:
      - do: Install a build for the CUDA version that the driver supports, or update the driver.
        resolve: []

  - id: ptx-too-new-for-driver
    class: environment
    summary: The program carries PTX from a CUDA toolkit newer than the driver, which cannot compile it.
    why: >-
      A driver runs machine code from any toolkit of its CUDA major version, so torch itself starts.
      That allowance does not cover PTX, which the driver must compile for the GPU on first use.
    reinstall_helps: true
    rests_on: [driver]
    has_fallout: true
    steps:
      - do: Update the driver until the CUDA version in the banner of nvidia-smi is at least that of the failing package.
      - do: If the driver must stay, install a build of that package for the driver's CUDA version, or compile it with that toolkit.

  - id: driver-missing
    class: environment
    summary: No NVIDIA driver is installed or loaded.
    why: >-
      No Python package contains the driver. On Linux it often vanishes after a kernel update that did
      not rebuild the module, or because Secure Boot refuses an unsigned one.
    reinstall_helps: true
    ruled_out_by: [driver-known, cuda-works]
    steps:
      - do: Check that the machine has an NVIDIA card. On a cluster, ask for a GPU node; login nodes often have none.
      - do: Install the NVIDIA driver and reboot. Reinstalling torch or the CUDA toolkit will not supply it.
      - do: If the driver is installed, see why its module does not load.
        run: sudo modprobe nvidia
        os: linux

  - id: driver-library-mismatch
    class: environment
    summary: The loaded kernel module and the driver's libraries are different versions.
    why: >-
      A driver update replaces the libraries at once, but the old kernel module stays loaded until a
      reboot. In a container, a libcuda from the image or its cuda-compat folder does the same.
    reinstall_helps: false
    ruled_out_by: [windows]
    has_fallout: true
    steps:
      - do: Reboot. That is enough after a driver update.
      - do: In a container, take /usr/local/cuda/compat out of LD_LIBRARY_PATH, or use an image for the host driver's CUDA version.
      - do: If it survives a reboot, two drivers are installed, often one from a runfile. Remove the one that does not match the module.
        run: cat /proc/driver/nvidia/version

  - id: driver-state-stale
    class: environment
    summary: The driver is installed, but its nvidia_uvm module is stuck, as often happens after suspend.
    why: CUDA cannot start without that module, although nvidia-smi, which does not use it, still works.
    reinstall_helps: false
    ruled_out_by: [windows]
    steps:
      - do: Stop every program that uses CUDA, and unload the module.
        run: sudo rmmod nvidia_uvm
      - do: Load it again. If either command fails, reboot.
        run: sudo modprobe nvidia_uvm
      - do: In a container, do this on the host, and check that /dev/nvidia-uvm is passed in.

  - id: stub-driver-library
    class: environment
    summary: The CUDA toolkit's link-time stub is loaded in place of the driver's library.
    why: The libraries in a toolkit's stubs folder exist for linking on machines with no GPU. Every call to them fails.
    reinstall_helps: false
    ruled_out_by: [windows]
    steps:
      - do: Take every folder named stubs out of LD_LIBRARY_PATH and /etc/ld.so.conf.d, and remove any libcuda.so.1 that links into one.
      - do: In a container, also start it with --gpus all, which brings in the real library.

  - id: fabric-manager-missing
    class: environment
    summary: The machine has NVSwitch, and no fabric manager that matches its driver is running.
    why: On HGX and DGX boards CUDA does not start until that service has set up the links between the GPUs.
    reinstall_helps: true
    ruled_out_by: [windows]
    steps:
      - do: See whether the service runs, and why not.
        run: systemctl status nvidia-fabricmanager
      - do: Install the fabric manager package of exactly the driver's version, then start it. torch needs no change.
        run: sudo systemctl enable --now nvidia-fabricmanager

  - id: container-toolkit-too-old
    class: environment
    summary: Docker's NVIDIA Container Toolkit is too old for this Windows driver.
    why: From driver 555 on, CUDA under WSL2 needs one more library, which older toolkits do not pass into the container.
    reinstall_helps: true
    steps:
      - do: Update Docker Desktop to 4.31 or later. With Docker inside WSL2, update the NVIDIA Container Toolkit to 1.14.4 or later. torch and the image can stay.

signatures:
  - name: driver-called-too-old
    says: [NVIDIA driver on your system is too old]
    strength: failure
    causes: [driver-too-old]
    source: "torch 2.16.0, lib/libc10_cuda.so"
    sample: "RuntimeError: The NVIDIA driver on your system is too old (found version 11040)."
    near_miss: "The NVIDIA driver on your system is up to date."

  - name: insufficient-driver
    says: [driver version is insufficient for CUDA, cudaErrorInsufficientDriver, CUDA_ERROR_INSUFFICIENT_DRIVER]
    codes: [35]
    strength: failure
    causes: [driver-too-old, driver-missing, gpu-hidden, stub-driver-library]
    prefer: {stubs-on-path: stub-driver-library}
    means: CUDA says this of an old driver, and also when it finds no driver library at all.
    test: Run nvidia-smi where the program runs. If it prints its table, the driver is too old, or a stubs folder is on LD_LIBRARY_PATH; if it works only on the host, the container has no GPU; if nowhere, there is no driver.
    source: "CUDA 13.2 runtime, cudaGetErrorString(35)"
    sample: "cudaGetDevice() failed. Status: CUDA driver version is insufficient for CUDA runtime version"
    near_miss: "CUDA Driver Version / Runtime Version          12.4 / 12.1"

  - name: call-needs-newer-driver
    says: [API call is not supported in the installed CUDA driver, cudaErrorCallRequiresNewerDriver]
    strength: failure
    causes: [driver-too-old]
    source: "CUDA 13.2 runtime, cudaGetErrorString(36)"
    sample: "RuntimeError: CUDA error: API call is not supported in the installed CUDA driver"
    near_miss: "RuntimeError: API call is not supported in this mode"

  - name: driver-symbol-absent
    says: ["undefined symbol: cu", "undefined symbol: nvml", "Can't find nvml"]
    after: (tensormap|getproc|launchkernel|module|device|ctx|mem[a-z]|func|library|graph|stream|kernel|green|multicast|occupancy|system|event)
    strength: failure
    causes: [driver-too-old, stub-driver-library]
    means: The driver's library lacks a function that newer drivers have.
    test: Run `ldconfig -p` and look for libcuda.so.1. If it lies in a stubs folder, the stub is at fault; otherwise the driver is too old.
    source: "NVIDIA driver API names, as imported by torch 2.16.0, lib/libc10_cuda.so"
    sample: "ImportError: /env/vllm/_C.abi3.so: undefined symbol: cuTensorMapEncodeTiled"
    near_miss: "ImportError: /env/foo.so: undefined symbol: curl_easy_init"

  - name: container-needs-newer-driver
    says: ["unsatisfied condition: cuda", "unsatisfied condition: driver", "unsatisfied condition: brand", "ERROR: This container was built for NVIDIA Driver Release"]
    strength: failure
    causes: [driver-too-old]
    means: The container's image is for a newer CUDA than the host's driver supports.
    steps:
      - do: Use an image for the CUDA version in the banner of the host's nvidia-smi, or update the host's driver.
    source: https://github.com/NVIDIA/nvidia-docker/issues/1442
    sample: "nvidia-container-cli: requirement error: unsatisfied condition: cuda>=12.8, please update your driver to a newer version"
    near_miss: "error: unsatisfied condition: memory>=16"

  - name: counting-devices-lacks-a-symbol
    says: ["Error 500: named symbol not found", "cuInit: CUDA_ERROR_NOT_FOUND", cudaGetDeviceCount returned 500, "failed to initialize CUDA: named symbol not found"]
    strength: failure
    confidence: likely
    causes: [container-toolkit-too-old]
    source: https://github.com/NVIDIA/nvidia-container-toolkit/issues/520
    sample: "Unexpected error from cudaGetDeviceCount(). Error 500: named symbol not found"
    near_miss: "Error named symbol not found at line 57 in file /src/csrc/ops.cu"

  - name: conda-sees-no-fitting-driver
    says: [nothing provides __cuda, requires __cuda, "__cuda, which is missing on the system"]
    strength: symptom
    causes: [driver-too-old, driver-missing]
    means: conda reads the driver as the virtual package __cuda, and found none that fits.
    test: Run `conda info`. If it lists __cuda, the driver is too old. If not, there is no driver here; on a login node or in an image build, set CONDA_OVERRIDE_CUDA.
    source: "micromamba, solving for pytorch=*=cuda* with no driver"
    sample: "  - nothing provides __cuda needed by pytorch-2.1.0-cuda120py310h327d3bc_301"
    near_miss: "  - feature:/linux-64::__cuda==12.2=0"

  - name: triton-image-invalid
    says: ["Triton Error [CUDA]: device kernel image is invalid"]
    strength: symptom
    causes: [driver-too-old]
    means: Triton brings its own assembler, which can be of a newer CUDA major version than torch and the driver.
    steps:
      - do: Update the driver, or point TRITON_PTXAS_PATH to the ptxas of a toolkit that the driver supports.
    source: "CUDA 13.2 runtime, cudaGetErrorString(200); Triton 3.9, backends/nvidia/driver.c"
    sample: "RuntimeError: Triton Error [CUDA]: device kernel image is invalid"
    near_miss: "RuntimeError: Triton Error [CUDA]: invalid argument"

  - name: kernel-image-invalid
    says: [device kernel image is invalid, CUDA_ERROR_INVALID_IMAGE, CUDA_ERROR_INVALID_SOURCE, cudaErrorInvalidKernelImage]
    strength: symptom
    causes: [driver-too-old, gpu-too-new-for-build, toolkit-version-mismatch]
    test: If the banner of nvidia-smi shows a lower CUDA major version than the compiler that made the kernel, the driver is too old.
    source: "CUDA 13.2 runtime, cudaGetErrorString(200)"
    sample: "RuntimeError: CUDA error: device kernel image is invalid"
    near_miss: "OSError: the image is invalid"

  - name: ptx-toolchain
    says: [PTX was compiled with an unsupported toolchain, cudaErrorUnsupportedPtxVersion, CUDA_ERROR_UNSUPPORTED_PTX_VERSION]
    codes: [222]
    strength: failure
    causes: [ptx-too-new-for-driver]
    source: "CUDA 13.2 runtime, cudaGetErrorString(222)"
    sample: "CUDA error: the provided PTX was compiled with an unsupported toolchain."
    near_miss: "The PTX was compiled with a supported toolchain."

  - name: ptx-version-refused-by-driver
    says: [Unsupported .version]
    before: application ptx input .{0,40}
    strength: failure
    causes: [ptx-too-new-for-driver]
    source: https://github.com/triton-lang/triton/issues/5385
    sample: "ptxas application ptx input, line 9; fatal   : Unsupported .version 8.4; current version is '8.2'"
    near_miss: "ptxas add_kernel.ptx, line 5; fatal   : Unsupported .version 8.4; current version is '7.8'"

  - name: ptx-compilation-failed
    says: [a PTX JIT compilation failed, CUDA_ERROR_INVALID_PTX, cudaErrorInvalidPtx]
    strength: symptom
    causes: [ptx-too-new-for-driver, gpu-too-old-for-build, gpu-too-new-for-build]
    test: If the banner of nvidia-smi shows a lower CUDA version than the package was built with, the driver is at fault; otherwise the code was not built for this GPU.
    source: "CUDA 13.2 runtime, cudaGetErrorString(218)"
    sample: "RuntimeError: CUDA driver error: a PTX JIT compilation failed"
    near_miss: "PTX JIT compilation took 3.1 s"

  - name: no-driver-found
    says: [Found no NVIDIA driver on your system]
    strength: failure
    causes: [driver-missing, gpu-hidden]
    prefer: {hosted-notebook: gpu-hidden, container: gpu-hidden}
    test: &smi-on-host Run nvidia-smi on the host, outside any container or job. If it works there, the process was given no GPU; if not, there is no driver.
    source: "torch 2.16.0, lib/libc10_cuda.so"
    sample: "RuntimeError: Found no NVIDIA driver on your system. Please check that you have an NVIDIA GPU"
    near_miss: "Found NVIDIA driver 550.54 on your system"

  - name: driver-not-loaded
    says:
      - couldn't communicate with the NVIDIA driver
      - could not communicate with the NVIDIA driver
      - Driver Not Loaded
      - NVMLError_DriverNotLoaded
      - NVML_ERROR_DRIVER_NOT_LOADED
      - NVIDIA driver is not loaded
    line: (?i)nvml|nvidia|gpu
    strength: failure
    causes: [driver-missing]
    source: "nvidia-smi and libnvidia-ml of driver 535, run with no module loaded"
    sample: "NVIDIA-SMI has failed because it couldn't communicate with the NVIDIA driver."
    near_miss: "QSqlDatabase: QMYSQL driver not loaded"

  - name: module-does-not-load
    says: [Module nvidia not found, "could not insert 'nvidia'", "could not insert 'nvidia_", NVIDIA probe routine was not called, Unable to load the kernel module 'nvidia.ko', Failed to load the NVIDIA kernel module, NVIDIA kernel module missing, could not find module by name 'nvidia', NVIDIA probe routine failed for, requires use of the NVIDIA open kernel modules, "NVRM: installed in this system is not supported by the", "initialization error: driver error: failed to process request", "initialization error: driver error: timed out"]
    strength: failure
    causes: [driver-missing]
    source: "https://github.com/NVIDIA/nvidia-docker/issues/291; https://github.com/NVIDIA/nvidia-docker/issues/1203; https://github.com/NVIDIA/nvtrust/issues/55"
    sample: "modprobe: ERROR: could not insert 'nvidia': Key was rejected by service"
    near_miss: "modprobe: FATAL: Module vboxdrv not found in directory /lib/modules/6.8.0"

  - name: nouveau-holds-the-card
    says: ["Kernel driver in use: nouveau", The Nouveau kernel driver is currently in use]
    strength: notice
    causes: [driver-missing]
    means: The card is driven by nouveau, which has no CUDA.
    source: "lspci -k; NVIDIA's runfile installer"
    sample: "\tKernel driver in use: nouveau"
    near_miss: "\tKernel modules: nouveau, nvidia"

  - name: driver-library-absent
    says: ["libcuda.so.1: cannot open shared", "libnvidia-ml.so.1: cannot open shared", "libnvidia-ml.so: cannot open shared", NVML Shared Library Not Found, NVMLError_LibraryNotFound, couldn't find libnvidia-ml.so, CUDA driver library cannot be found, nvcuda.dll not found, "Could not find module 'nvcuda.dll", Could not find 'nvcuda.dll', nvcuda.dll was not found, "libcuda.so.1: file too short", "libnvidia-ml.so.1: file too short", "libcuda.so.1: 无法打开共享", Failed to load nvcuda.dll, Can't load nvcuda.dll, Cannot load libcuda.so.1, Cannot load nvcuda.dll]
    not_before: "dlerror:"
    strength: failure
    causes: [driver-missing, gpu-hidden, cuda-library-missing]
    prefer: {driver-known: cuda-library-missing, wsl: cuda-library-missing, hosted-notebook: gpu-hidden}
    means: This library comes with the driver, not with any Python package or toolkit.
    test: Run nvidia-smi on the host. If it fails, there is no driver; if it works only outside the container, the container has no GPU; if it works everywhere, the library is off the loader's path.
    source: "glibc's loader; libnvidia-ml of driver 535, nvmlErrorString"
    sample: "ImportError: libcuda.so.1: cannot open shared object file: No such file or directory"
    near_miss: "Successfully opened dynamic library libcuda.so.1"

  - name: tensorflow-finds-no-driver
    says: [kernel driver does not appear to be running on this host, Could not load dynamic library 'libcuda.so.1', Could not load dynamic library 'nvcuda.dll', "cuInit: UNKNOWN ERROR (303)"]
    strength: notice
    causes: [driver-missing, gpu-hidden]
    prefer: {hosted-notebook: gpu-hidden}
    test: *smi-on-host
    source: https://github.com/tensorflow/tensorflow/issues/44761
    sample: "I cuda_diagnostics.cc:156] kernel driver does not appear to be running on this host (node): /proc/driver/nvidia/version does not exist"
    near_miss: "I cuda_diagnostics.cc:189] kernel reported version is: 460.73.1"

  - name: nvidia-smi-absent
    says: ["nvidia-smi: command not found", "nvidia-smi: not found", "command not found: nvidia-smi", Command 'nvidia-smi' not found, "'nvidia-smi' is not recognized", "No such file or directory: 'nvidia-smi'", "'nvidia-smi' 不是内部或外部命令", "nvidia-smi: executable file not found", 无法将“nvidia-smi”项识别为, nvidia-smi：未找到命令, "nvidia-smi: 未找到命令", "'nvidia-smi' n'est pas reconnu", "nvidia-smi\" ist entweder falsch", "nvidia-smi\" не является"]
    strength: notice
    causes: [driver-missing, gpu-hidden]
    prefer: {hosted-notebook: gpu-hidden, container: gpu-hidden}
    test: *smi-on-host
    source: "bash, dash and Python, run with no nvidia-smi on PATH"
    sample: "/bin/bash: line 1: nvidia-smi: command not found"
    near_miss: "/bin/bash: line 1: nvtop: command not found"

  - name: module-and-library-differ
    says: [Driver/library version mismatch, NVMLError_LibRmVersionMismatch, NVML_ERROR_LIB_RM_VERSION_MISMATCH, NVML/RM version mismatch, "NVRM: API mismatch", does not match DSO version, unsupported display driver / cuda driver combination, CUDA_ERROR_SYSTEM_DRIVER_MISMATCH, cudaErrorSystemDriverMismatch]
    codes: [803]
    strength: failure
    causes: [driver-library-mismatch]
    source: "CUDA 13.2 runtime, cudaGetErrorString(803); https://github.com/NVIDIA/nvidia-docker/issues/1256"
    sample: "Failed to initialize NVML: Driver/library version mismatch"
    near_miss: "kernel version seems to match DSO: 550.54.15"

  - name: forward-compatibility-refused
    says: [forward compatibility was attempted on non supported HW, CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE, cudaErrorCompatNotSupportedOnDevice]
    codes: [804]
    strength: failure
    causes: [driver-library-mismatch, driver-too-old]
    means: The hardware is not at fault. The libcuda that was loaded is newer than the kernel module.
    test: Run nvidia-smi on the host. If it reports a mismatch, reboot; if it works, the container's CUDA is newer than the driver.
    source: https://github.com/pytorch/pytorch/issues/40671
    sample: "Error 804: forward compatibility was attempted on non supported HW"
    near_miss: "NOTE: CUDA Forward Compatibility mode ENABLED."

  - name: unknown-error-at-start
    says:
      - CUDA unknown error
      - "cuInit: CUDA_ERROR_UNKNOWN"
      - "cuInit(0) failed: CUDA_ERROR_UNKNOWN"
      - cuInit results in CUDA_ERROR_UNKNOWN
      - "cuInit failed: unknown error"
      - "cuInit err: 999"
      - cudaGetDeviceCount returned 999
      - cudaGetDeviceCount returned 30
      - "failed to initialize CUDA: unknown error"
      - "cuda driver library init failure: 999"
      - "cuda driver library failed to initialize 999"
      - "cudaSetDevice err: 999"
      - "cudart init failure: 999"
      - "CUDA cuInit: Unknown error"
      - "cuInit: UNKNOWN ERROR (999)"
      - "cuInit: Unknown CUDA error"
      - "Error 999: unknown error"
    strength: symptom
    causes: [driver-state-stale, driver-missing, gpu-hardware-fault]
    means: CUDA failed while starting, before the program had done anything on the GPU.
    test: Reboot. If that cures it, the driver's state was stale; if nvidia-smi fails afterwards, the driver or the card is at fault.
    source: "torch 2.16.0, lib/libc10_cuda.so; https://github.com/gbionics/jaxsim/issues/50; https://github.com/ollama/ollama/issues/6647"
    sample: "UserWarning: CUDA initialization: CUDA unknown error - this may be due to an incorrectly set up environment"
    near_miss: "requests.exceptions.ConnectionError: unknown error"

  - name: unknown-error
    says: &unknown-error ["CUDA error: unknown error", "CUDA driver error: unknown error", CUDA_ERROR_UNKNOWN, cudaErrorUnknown, cuda runtime error (999), "cuda runtime error (30)", "error=999 : unknown error", "error=30 : unknown error", "CUDA failed with error unknown error"]
    codes: [999]
    absent: [job-at-work]
    strength: fallout
    causes: [driver-state-stale, gpu-hardware-fault, gpu-out-of-memory]
    test: Look for Xid lines in `sudo dmesg` (on Windows, nvlddmkm in the Event Viewer). They point to the card; with none, reboot and try a smaller batch.
    source: "CUDA 13.2 runtime, cudaGetErrorString(999)"
    sample: "RuntimeError: cuda runtime error (999) : unknown error at THCGeneral.cpp:47"
    near_miss: "ffmpeg error: unknown error"

  - name: unknown-error-at-work
    says: *unknown-error
    codes: [999]
    needs: [job-at-work]
    strength: fallout
    confidence: possible
    causes: [gpu-hardware-fault, gpu-out-of-memory, driver-state-stale]
    summary: The GPU or its driver failed in the middle of the job.
    means: CUDA had started and the job was at work. The error itself does not say why it stopped.
    test: Look for Xid lines in `sudo dmesg` (on Windows, nvlddmkm in the Event Viewer). They point to the card; with none, try a smaller batch, and keep the computer from sleeping.
    source: "CUDA 13.2 runtime, cudaGetErrorString(999)"
    sample: "Epoch 3 step 10 loss 0.4312\nRuntimeError: CUDA error: unknown error"
    near_miss: "RuntimeError: CUDA error: unknown error"

  - name: driver-did-not-start
    says: [CUDA driver initialization failed]
    strength: symptom
    causes: [driver-state-stale, gpu-hidden, fork-after-cuda-init, driver-library-mismatch]
    prefer: {child-process: fork-after-cuda-init}
    test: Run `envcheck verify` in the same place. If it passes, the program forked after starting CUDA; if it fails, it names the cause.
    source: "torch 2.16.0, lib/libc10_cuda.so"
    sample: "RuntimeError: CUDA driver initialization failed, you might not have a CUDA gpu."
    near_miss: "CUDA driver initialization finished"

  - name: stub-called
    says: [CUDA driver is a stub library, cudaErrorStubLibrary, CUDA_ERROR_STUB_LIBRARY, You should always run with libnvidia-ml.so that is installed with your, Linked to libnvidia-ml library at wrong path]
    codes: [34]
    strength: failure
    causes: [stub-driver-library]
    source: "CUDA 13.2 runtime, cudaGetErrorString(34); the toolkit's NVML stub"
    sample: "Error 34: CUDA driver is a stub library (Triggered internally at CUDAFunctions.cpp:109.)"
    near_miss: "g++ main.o -L/usr/local/cuda/lib64/stubs -lcuda"

  - name: stub-mapped
    says: [stubs/libcuda.so]
    line: (libcuda\.so\.1 => |^\s*)/\S+/stubs/libcuda\.so[.\d]*(:|\s*$|\s+\(0x)
    strength: notice
    causes: [stub-driver-library]
    source: https://github.com/numba/numba/issues/9732
    sample: "    libcuda.so.1 => /usr/local/cuda/lib64/stubs/libcuda.so.1 (0x00007f3c)"
    near_miss: "-- Found CUDA driver library: /usr/local/cuda/lib64/stubs/libcuda.so"

  - name: system-not-ready
    says: [system not yet initialized, cudaErrorSystemNotReady, CUDA_ERROR_SYSTEM_NOT_READY, Failed to start NVIDIA fabric manager, fabric manager NVIDIA GPU driver interface version, nvidia-fabricmanager.service not found, nvidia-fabricmanager.service could not be found, "nvidia-fabricmanager.service: Failed", Job for nvidia-fabricmanager.service failed]
    codes: [802]
    strength: failure
    causes: [fabric-manager-missing]
    source: https://github.com/microsoft/lisa/issues/2823
    sample: "Error 802: system not yet initialized"
    near_miss: "systemd[1]: Started NVIDIA fabric manager service."
