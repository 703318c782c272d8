# The program finds no GPU, or not the one it asked for.
causes:
  - id: cpu-only-build
    class: environment
    summary: The installed build has no CUDA support, so no driver or toolkit can make it use the GPU.
    why: >-
      The default torch wheel for Windows is for the CPU only, and conda picks a CPU build without
      a word when that solves more easily.
    reinstall_helps: true
    plan_given: [driver-known, gpu-identified]
    confirmed_by: [cpu-build]
    ruled_out_by: [cuda-build, cuda-works]
    rests_on: [torch]
    steps:
      - do: Replace torch with a CUDA build. It brings its own CUDA and cuDNN; a toolkit matters only for compiling extensions.
        resolve: []

  - id: gpu-hidden
    class: environment
    summary: The process was given no GPU.
    why: >-
      CUDA_VISIBLE_DEVICES is empty or names a GPU that does not exist, or the container, batch job or
      notebook runtime was started without one.
    reinstall_helps: false
    steps:
      - do: Look for CUDA_VISIBLE_DEVICES in the shell, the launch script and the code. GPUs count from 0, so with one GPU only 0 is valid.
      - do: Ask for a GPU. Docker needs --gpus all, Apptainer --nv, Slurm --gres=gpu:1, and a hosted notebook a GPU runtime.

  - id: invalid-device-index
    class: code
    summary: The program or its launcher asks for a GPU number that the machine does not have.
    why: >-
      GPUs count from 0, and CUDA_VISIBLE_DEVICES renumbers them: with it set to 2, the only GPU is
      cuda:0. A checkpoint also remembers the number of the GPU that saved it.
    reinstall_helps: false
    steps:
      - do: Count the GPUs.
        run: nvidia-smi -L
      - do: Keep cuda:N, device_ids and the launcher's --nproc_per_node within that count, and pass map_location to torch.load.
      - do: If the code sets CUDA_VISIBLE_DEVICES, set it before torch is imported.

  - id: gpu-busy
    class: environment
    summary: The GPU refuses new processes, usually because another one holds it in exclusive mode.
    why: In exclusive compute mode only one process may use a GPU. A card in a failed state answers in the same way.
    reinstall_helps: false
    steps:
      - do: See who holds the GPU, and whether "Compute M." says "E. Process".
        run: nvidia-smi
      - do: Wait for that process, or pick another GPU with CUDA_VISIBLE_DEVICES. If no process holds it, reboot.

signatures:
  - name: torch-without-cuda
    says: &without-cuda
      - Torch not compiled with CUDA enabled
      - PyTorch was compiled without CUDA support
      - PyTorch is not linked with support for cuda devices
      - Cannot initialize CUDA without ATen_cuda library
      - without ATen_cuda library
      - "module 'torch._C' has no attribute '_cuda_"
      - torch.cuda.FloatTensor not available
      - Tried to instantiate dummy base class
    absent: [other-system]
    strength: failure
    causes: [cpu-only-build]
    source: "torch 2.16.0, cuda/__init__.py and _utils.py"
    sample: "AssertionError: Torch not compiled with CUDA enabled"
    near_miss: "    239         raise AssertionError(\"Torch not compiled with CUDA enabled\")"

  - name: cuda-asked-of-a-mac
    says: *without-cuda
    needs: [other-system]
    strength: failure
    causes: [cpu-only-build]
    means: No build for macOS has CUDA.
    reinstall_helps: false
    steps:
      - do: Change the program's device from "cuda" to "mps" or "cpu".
    source: "torch 2.16.0, cuda/__init__.py"
    sample: "  File \"/Users/ann/env/lib/python3.11/site-packages/torch/cuda/__init__.py\", line 239\nAssertionError: Torch not compiled with CUDA enabled"
    near_miss: "AssertionError: Torch not compiled with CUDA enabled"

  - name: operator-without-cuda
    says: [with arguments from the 'CUDA' backend]
    before: could not run aten::(empty|empty_strided|empty\.memory_format)
    strength: failure
    causes: [cpu-only-build]
    source: "torch 2.16.0, lib/libtorch_cpu.so"
    sample: "NotImplementedError: Could not run 'aten::empty_strided' with arguments from the 'CUDA' backend."
    near_miss: "NotImplementedError: Could not run 'quantized::linear' with arguments from the 'CUDA' backend."

  - name: cuda-part-of-torch-absent
    says: ["libtorch_cuda.so: cannot open", "libc10_cuda.so: cannot open", "libtorch_cuda_cu.so: cannot open", "libtorch_cuda_cpp.so: cannot open"]
    unless: Failed to load image Python extension
    strength: failure
    causes: [extension-abi-mismatch, cpu-only-build, companion-version-mismatch]
    prefer: {in-companion: companion-version-mismatch}
    means: A compiled package wants a CUDA library of torch's that the installed torch does not have.
    test: &which-torch Run `envcheck` in that environment. It says whether torch is a CPU build, and which package does not match it.
    source: https://github.com/Dao-AILab/flash-attention/issues/236
    sample: "ImportError: libtorch_cuda_cu.so: cannot open shared object file: No such file or directory"
    near_miss: "libtorch_cuda.so => /env/torch/lib/libtorch_cuda.so"

  - name: framework-without-cuda
    says: [CUDA-enabled jaxlib is not installed, "Specified provider 'CUDAExecutionProvider' is not in available provider names", Cannot use GPU because you have installed CPU version PaddlePaddle, CTranslate2 package was not compiled with CUDA support]
    strength: notice
    causes: [cpu-only-build]
    steps:
      - do: Replace the framework's CPU package with its GPU one, such as jax[cuda12] or onnxruntime-gpu. Uninstall onnxruntime first; the two share files.
    source: https://github.com/jax-ml/jax
    sample: "An NVIDIA GPU may be present on this machine, but a CUDA-enabled jaxlib is not installed. Falling back to cpu."
    near_miss: "Available providers: 'CUDAExecutionProvider, CPUExecutionProvider'"

  - name: conda-plans-cpu-build
    says: [pytorch]
    line: '\bpytorch(-|\s+(\S+::pytorch-)?)\d[\d.]*[-\s|]+(py[\d.]+_cpu_|cpu_)'
    needs: [conda-asked-for-cuda]
    absent: [cuda-works]
    strength: notice
    causes: [cpu-only-build]
    means: CUDA packages stand beside it, but conda chose the CPU build of torch.
    source: https://github.com/pytorch/pytorch/issues/92273
    sample: "    - pytorch-cuda=11.7\n  pytorch            pytorch/win-64::pytorch-2.0.1-py3.10_cpu_0"
    near_miss: "    - pytorch-cuda=11.7\n  pytorch            pytorch/win-64::pytorch-2.0.1-py3.10_cuda11.7_cudnn8_0"

  - name: no-device
    says: [No CUDA GPUs are available, no CUDA-capable device is detected, CUDA_ERROR_NO_DEVICE, cudaErrorNoDevice, No visible GPU devices]
    unless: 'cuda_(driver|platform)\.cc'
    codes: [100]
    strength: symptom
    causes: &no-device [gpu-hidden, driver-missing, driver-library-mismatch]
    means: The driver's library answered, and offered no GPU.
    test: &smi-in-place Run nvidia-smi where the program runs. If it lists the GPU, CUDA_VISIBLE_DEVICES hides it; if not, its error tells a missing driver from a mismatched one.
    source: "CUDA 13.2 runtime, cudaGetErrorString(100); https://github.com/jiaw-z/CoR-GS/issues/23"
    sample: "RuntimeError: No CUDA GPUs are available"
    near_miss: "2 CUDA GPUs are available"

  - name: tensorflow-finds-no-device
    says: [CUDA_ERROR_NO_DEVICE]
    line: 'cuda_(driver|platform)\.cc'
    strength: notice
    causes: *no-device
    test: *smi-in-place
    source: https://github.com/tensorflow/tensorflow/issues/16860
    sample: "E cuda_driver.cc:328] failed call to cuInit: CUDA_ERROR_NO_DEVICE: no CUDA-capable device is detected"
    near_miss: "I cuda_driver.cc:328] cuInit: CUDA_SUCCESS"

  - name: mask-hides-every-gpu
    says: [this hides all GPUs from CUDA]
    strength: notice
    causes: [gpu-hidden]
    source: "XLA, stream_executor/cuda/cuda_diagnostics.cc"
    sample: "I cuda_diagnostics.cc:163] CUDA_VISIBLE_DEVICES is set to -1 - this hides all GPUs from CUDA"
    near_miss: "I cuda_diagnostics.cc:160] env: CUDA_VISIBLE_DEVICES=\"0\""

  - name: container-started-without-gpu
    says: [The NVIDIA Driver was not detected]
    absent: [docker-build]
    strength: notice
    causes: [gpu-hidden, driver-missing]
    test: Run nvidia-smi on the host. If it works, the container was started without --gpus; if not, there is no driver.
    source: https://gitlab.com/nvidia/container-images/cuda
    sample: "WARNING: The NVIDIA Driver was not detected.  GPU functionality will not be available."
    near_miss: "The NVIDIA Driver was detected."

  - name: docker-option-after-the-image
    says: ["exec: --: invalid option"]
    line: nvidia_entrypoint
    strength: failure
    causes: [gpu-hidden]
    summary: An option of `docker run` stands after the image's name, so it went to the container as its command.
    steps:
      - do: Put --gpus all and the other options before the image's name, as in `docker run --gpus all IMAGE COMMAND`.
    source: the entry point of NVIDIA's images, which runs its arguments
    sample: "/opt/nvidia/nvidia_entrypoint.sh: line 67: exec: --: invalid option"
    near_miss: "start.sh: line 3: exec: --: invalid option"

  - name: onnxruntime-on-the-cpu
    says: ["Applied providers: ['CPUExecutionProvider']"]
    strength: aside
    causes: [cpu-only-build]
    summary: ONNX Runtime runs on the CPU, because its CPU package is installed or the program did not ask for the GPU.
    means: That is no fault if no GPU was meant to be used.
    steps:
      - do: Remove both of its packages. They share their files.
        run: python -m pip uninstall -y onnxruntime onnxruntime-gpu
      - do: Install onnxruntime-gpu alone.
        resolve: [onnxruntime-gpu]
      - do: Put CUDAExecutionProvider first in the program's list of providers.
    source: insightface's model_zoo.py
    sample: "Applied providers: ['CPUExecutionProvider'], with options: {'CPUExecutionProvider': {}}"
    near_miss: "Applied providers: ['CUDAExecutionProvider', 'CPUExecutionProvider']"

  - name: container-runtime-absent
    says: [could not select device driver, "invalid runtime name: nvidia", Unknown runtime specified nvidia, unresolvable CDI devices nvidia.com, "failed to discover GPU vendor from CDI"]
    strength: failure
    causes: [gpu-hidden]
    means: Docker cannot pass a GPU to a container without the NVIDIA Container Toolkit.
    reinstall_helps: true
    steps:
      - do: Install the NVIDIA Container Toolkit on the host, and register it with Docker. Nothing in the image needs to change.
        run: sudo nvidia-ctk runtime configure --runtime=docker
      - do: Restart Docker.
        run: sudo systemctl restart docker
    source: https://github.com/NVIDIA/nvidia-docker/issues/1034
    sample: "docker: Error response from daemon: could not select device driver \"\" with capabilities: [[gpu]]."
    near_miss: "Storage Driver: overlay2"

  - name: gpu-access-withdrawn
    says: ["Failed to initialize NVML: Unknown Error", "NVML: Insufficient Permissions"]
    strength: failure
    causes: [gpu-hidden, driver-state-stale]
    means: The driver is there, but this process may not open the GPU. A running container loses it when systemd reloads.
    steps:
      - do: If this is a container that had the GPU before, restart it.
      - do: To keep it from happening again, set "native.cgroupdriver=cgroupfs" in the exec-opts of Docker's daemon.json, or pass the GPU through CDI (--device nvidia.com/gpu=all), or add --device for each /dev/nvidia* file.
      - do: Outside a container, check that your user may open /dev/nvidia*.
        absent: [container]
    test: Run nvidia-smi on the host as an administrator. If it works, restart the container or fix the device permissions; if not, reboot.
    source: "libnvidia-ml of driver 535, nvmlErrorString"
    sample: "Failed to initialize NVML: Unknown Error"
    near_miss: "NVML initialized"

  - name: extension-build-sees-no-gpu
    says: ["arch_list[-1] += '+PTX'"]
    after: .{0,200} indexerror
    strength: symptom
    causes: &sees-no-gpu [gpu-hidden, cpu-only-build, driver-missing, driver-too-old]
    prefer: &default-build {devices-masked: gpu-hidden, windows: cpu-only-build, driver-known: cpu-only-build, no-driver-reported: driver-missing}
    means: The IndexError only means that torch saw no GPU to compile for. To build without one, as in a Dockerfile, set TORCH_CUDA_ARCH_LIST.
    test: &version-cuda Run `python -c "import torch; print(torch.version.cuda)"`. None means a CPU build; if it prints a version, `envcheck` tells the others apart.
    source: https://github.com/mchong6/JoJoGAN/issues/2
    sample: "    arch_list[-1] += '+PTX'\nIndexError: list index out of range"
    near_miss: "    names[-1] += suffix\nIndexError: list index out of range"

  - name: program-needs-a-gpu
    says:
      - Attempting to deserialize object on a CUDA device but
      - Torch is not able to use GPU
      - ProcessGroupNCCL is only supported with GPUs
      - No supported gpu backend found
      - "But your machine only has: []"
      - CUDA unavailable, invalid device
      - torch.cuda.is_available() should be True but is False
      - "Cannot access accelerator device when none is available"
      - 0 active drivers ([])
      - "Unknown backend: 'gpu' requested"
      - cannot find any torch accelerator
      - set to True when cuda is unavailable
      - No GPU found. A GPU is needed
      - requires a CUDA-capable GPU
      - "Error: Failed to infer device type"
      - but torch.cuda.device_count() is 0
      - "MisconfigurationException: GPUs requested but none are available"
    strength: symptom
    causes: *sees-no-gpu
    prefer: *default-build
    means: The program needs a GPU, and the framework sees none.
    test: *version-cuda
    source: "torch 2.16.0, serialization.py and lib/libtorch_cuda.so"
    sample: "RuntimeError: Attempting to deserialize object on a CUDA device but torch.cuda.is_available() is False."
    near_miss: "Attempting to deserialize object on a CUDA device... done"

  - name: program-refuses-to-run-without-a-gpu
    says: [CUDA is not available, CUDA not available, CUDA unavailable, CUDA is unavailable, CUDA is required, requires CUDA to, requires a GPU, GPU is required, GPU is not available, GPU not available, GPU not found, GPU device not found, No GPU found, No GPUs found, No GPU available, No GPUs available, No GPU is available, No GPU was detected, No GPU detected, No CUDA device, Need at least one CUDA device, only runs on GPU]
    before: '[a-z](error|exception):.{0,80}'
    line: '\w(Error|Exception): '
    strength: symptom
    causes: *sees-no-gpu
    prefer: *default-build
    means: The program needs a GPU, and the framework sees none.
    test: *version-cuda
    source: "the checks of torch.cuda.is_available() that programs make at their start"
    sample: "RuntimeError: CUDA is not available. This model needs a GPU."
    near_miss: "INFO: CUDA is not available, so the CPU is used."

  - name: availability-asserted
    says: [assert torch.cuda.is_available(), assert(torch.cuda.is_available())]
    after: .{0,120} assertionerror
    strength: symptom
    causes: *sees-no-gpu
    prefer: *default-build
    means: The program needs a GPU, and the framework sees none.
    test: *version-cuda
    source: "the checks of torch.cuda.is_available() that programs make at their start"
    sample: "    assert torch.cuda.is_available()\nAssertionError"
    near_miss: "    assert torch.cuda.is_available()\n    model.cuda()"

  - name: device-refused-with-no-gpu
    says: [Invalid CUDA 'device=, Invalid CUDA '--device]
    needs: [cuda-unavailable]
    strength: symptom
    causes: *sees-no-gpu
    prefer: *default-build
    test: *version-cuda
    source: https://github.com/ogkalu2/comic-translate/issues/17
    sample: "ValueError: Invalid CUDA 'device=0' requested.\ntorch.cuda.is_available(): False"
    near_miss: "ValueError: Invalid CUDA 'device=1' requested.\ntorch.cuda.is_available(): True"

  - name: torch-misses-a-listed-gpu
    says: &unavailable [cuda.is_available(), CUDA available, GPU available, CUDA_available]
    after: &is-false "[):=,]* (false|no([^tn]|$))"
    unless: &negated '(?i)\b(if|not|assert)\b'
    needs: [gpu-listed]
    absent: [cuda-works]
    strength: notice
    lasts: true
    causes: [cpu-only-build, driver-too-old, gpu-hidden, driver-state-stale]
    prefer: {devices-masked: gpu-hidden}
    means: The machine has an NVIDIA GPU, and torch does not see it.
    test: *version-cuda
    source: https://github.com/pytorch/pytorch/issues/102936
    sample: "GPU 0: NVIDIA GeForce RTX 3060\nIs CUDA available: False"
    near_miss: "GPU models and configuration: No CUDA\nIs CUDA available: False"

  - name: cpu-build-asked-for-a-gpu
    says: [cuda.is_available(), No CUDA runtime is found, nVidia CUDA toolkit detected]
    unless: *negated
    needs: [cpu-build]
    absent: [other-system]
    strength: notice
    lasts: true
    causes: [cpu-only-build]
    source: https://github.com/pytorch/pytorch/issues/102936
    sample: ">>> torch.__version__\n'2.4.0+cpu'\n>>> torch.cuda.is_available()\nFalse"
    near_miss: ">>> torch.__version__\n'2.4.0+cu121'\n>>> torch.cuda.is_available()\nTrue"

  - name: fell-back-to-cpu
    says: [No CUDA runtime is found, "but CUDA is not available. Disabling", No GPU/TPU found, Can't initialize NVML, "_cpu_\" not implemented for 'Half'", "slow_conv2d_cpu\" not implemented for 'Half'", but no accelerator is found]
    absent: [gpu-in-use, cuda-works]
    strength: aside
    causes: *sees-no-gpu
    prefer: *default-build
    means: The framework sees no GPU. That is no fault if none was meant to be used.
    test: *version-cuda
    source: "torch 2.16.0, utils/cpp_extension.py and amp/autocast_mode.py"
    sample: "No CUDA runtime is found, using CUDA_HOME='/usr/local/cuda'"
    near_miss: "CUDA runtime is found in /usr/local/cuda"

  # Many torch programs import TensorFlow only for TensorBoard.
  - name: tensorflow-fell-back-to-cpu
    says: [Could not find cuda drivers on your machine]
    absent: [gpu-in-use, cuda-works, running-torch]
    strength: aside
    causes: *sees-no-gpu
    prefer: *default-build
    means: TensorFlow sees no GPU. That is no fault if it was not meant to use one.
    test: *version-cuda
    source: TensorFlow, cudart_stub.cc
    sample: "I cudart_stub.cc:28] Could not find cuda drivers on your machine, GPU will not be used."
    near_miss: "Could not find cuda drivers on your machine\nFile \"/venv/lib/python3.10/site-packages/torch/nn/functional.py\""

  - name: cuda-unavailable
    says: *unavailable
    after: *is-false
    unless: *negated
    absent: [other-system, cuda-works]
    strength: aside
    causes: *sees-no-gpu
    prefer: *default-build
    means: torch sees no GPU. That is no fault if the machine has none.
    test: *version-cuda
    source: "torch 2.16.0, utils/collect_env.py"
    sample: ">>> torch.cuda.is_available()\nFalse"
    near_miss: ">>> torch.cuda.is_available()\nTrue"

  - name: cpu-build-in-use
    says: ["+cpu", _cpu_, cpu_py, cpu_mkl]
    needs: [cpu-build]
    absent: [other-system]
    strength: aside
    causes: [cpu-only-build]
    means: That is no fault if no GPU was meant to be used.
    source: https://github.com/open-mmlab/PIA/issues/30
    sample: "Ultralytics YOLOv8.0.17 Python-3.10.9 torch-2.0.1+cpu CPU"
    near_miss: "torchvision 0.15.2+cpu"

  - name: invalid-ordinal
    says: [invalid device ordinal, "Error: Invalid device id", "cudaErrorInvalidDevice:", "CUDA_ERROR_INVALID_DEVICE", Attempting to deserialize object on CUDA device, "But your machine only has: [0", GPU device may be out of range, "is not recognized, available devices are integers", "is larger than the number of available GPUs", exceeds the total number of available GPUs, "Error: Invalid device argument", listed an invalid GPU id, listed an invalid Device id, is out of range. Please use a device index less than, Invalid CUDA device id]
    codes: [101]
    not_before: 'error101:'
    unless: device_count\(\) is 0
    strength: failure
    causes: [invalid-device-index]
    source: "CUDA 13.2 runtime, cudaGetErrorString(101); https://github.com/wdrink/PyDeepFakeDet/issues/1"
    sample: "RuntimeError: CUDA error: invalid device ordinal"
    near_miss: "Using device ordinal 0"

  - name: two-counts-of-the-gpus
    says: [device < num_gpus INTERNAL ASSERT FAILED]
    strength: failure
    confidence: likely
    causes: [invalid-device-index]
    summary: torch counted more GPUs than CUDA then gave it. That happens with MIG, and when CUDA_VISIBLE_DEVICES changes after torch is imported.
    steps:
      - do: See whether the GPUs are split into MIG slices.
        run: nvidia-smi -L
      - do: A process can use only one MIG slice. Name one in CUDA_VISIBLE_DEVICES, by its MIG-... id.
      - do: Without MIG, set CUDA_VISIBLE_DEVICES before torch is imported, or in the shell.
    source: "torch 2.5.1, cuda/__init__.py, which counts with NVML and then asks CUDA"
    sample: "RuntimeError: device >= 0 && device < num_gpus INTERNAL ASSERT FAILED. device=1, num_gpus=1"
    near_miss: "RuntimeError: CUDA error: invalid device ordinal"

  - name: counting-devices-fails
    says: ["Error 101: invalid device ordinal"]
    strength: failure
    causes: [invalid-device-index, gpu-hardware-fault, driver-state-stale]
    means: CUDA failed while it counted the GPUs, before the program had chosen one.
    test: Unset CUDA_VISIBLE_DEVICES. If that cures it, the variable named a GPU twice; if not, one card does not start, so reboot and read `sudo dmesg`.
    source: "torch 2.16.0, lib/libc10_cuda.so"
    sample: "Unexpected error from cudaGetDeviceCount(). Did you run some cuda functions before calling NumCudaDevices() that might have already set an error? Error 101: invalid device ordinal"
    near_miss: "RuntimeError: CUDA error: invalid device ordinal"

  - name: container-asks-for-unknown-gpu
    says: [unknown device]
    before: 'nvidia-container-cli:deviceerror:.{0,50}'
    strength: failure
    causes: [invalid-device-index]
    source: "nvidia-container-cli, as public troubleshooting pages quote it"
    sample: "nvidia-container-cli: device error: 1: unknown device: unknown."
    near_miss: "mount: unknown device"

  - name: device-refused-with-gpus
    says: [Invalid CUDA 'device=, Invalid CUDA '--device]
    absent: [cuda-unavailable]
    strength: symptom
    causes: [invalid-device-index, cpu-only-build, gpu-hidden]
    test: Print torch.cuda.device_count(). Above 0, the number asked for is too high; at 0, run `envcheck`.
    source: https://github.com/ogkalu2/comic-translate/issues/17
    sample: "ValueError: Invalid CUDA 'device=1' requested.\ntorch.cuda.is_available(): True"
    near_miss: "ValueError: Invalid CUDA 'device=0' requested.\ntorch.cuda.is_available(): False"

  - name: ranks-share-a-gpu
    says: [Duplicate GPU detected]
    strength: failure
    causes: [invalid-device-index]
    means: Two ranks chose the same GPU. There are more processes than GPUs, or torch.cuda.set_device(local_rank) is not called first.
    source: https://github.com/Peterande/D-FINE/issues/289
    sample: "Duplicate GPU detected : rank 0 and rank 1 both on CUDA device 2000"
    near_miss: "1 GPU detected"

  - name: device-busy
    says: [CUDA-capable devices are busy or unavailable, CUDA-capable device(s) is/are busy or unavailable, cudaErrorDevicesUnavailable, CUDA_ERROR_DEVICE_UNAVAILABLE]
    strength: symptom
    causes: [gpu-busy, driver-state-stale, gpu-out-of-memory]
    test: Run nvidia-smi. Another process with "E. Process" means exclusive mode, and full memory means just that; an idle GPU needs a reboot.
    source: https://github.com/jade-hpc-gpu/jade-hpc-gpu.github.io/issues/73
    sample: "RuntimeError: CUDA error: CUDA-capable device(s) is/are busy or unavailable"
    near_miss: "OSError: [Errno 16] Device or resource busy"
