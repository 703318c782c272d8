# The build has no code for the GPU.
causes:
  - id: gpu-too-new-for-build
    class: environment
    summary: The build, or a library bundled with it, is older than this GPU's architecture.
    why: >-
      Machine code runs only within one generation of GPUs. NVRTC and cuFFT also fail on a GPU that
      their CUDA release does not know, even where torch's own kernels run.
    reinstall_helps: true
    plan_given: [gpu-identified]
    ruled_out_by: [old-gpu, gpu-below-build, build-fits-gpu]
    rests_on: [gpu, torch]
    has_fallout: true
    steps:
      - do: Install a build for a newer CUDA.
        resolve: []
      - do: If the failing call is in an extension, update it too, or rebuild it with this GPU's capability in TORCH_CUDA_ARCH_LIST.

  - id: gpu-too-old-for-build
    class: environment
    summary: The build no longer has code for this GPU's architecture.
    why: Builds drop old architectures over time. An older release, or one for an older CUDA, may still have this one.
    reinstall_helps: true
    plan_given: [gpu-identified]
    ruled_out_by: [recent-gpu, gpu-above-build]
    rests_on: [gpu, torch]
    has_fallout: true
    steps:
      - do: Install the last build that supports this GPU.
        resolve: []
      - do: If the failing call is in an extension, such as flash-attn or xformers, turn that feature off or use an older release of it.

signatures:
  - name: no-kernel-image
    says: [no kernel image is available, cudaErrorNoKernelImageForDevice, CUDA_ERROR_NO_BINARY_FOR_GPU, has no device code compatible with CUDA arch, is not supported by this TensorRT release, which is not compatible with Paddle installation with arch]
    codes: [209]
    strength: failure
    causes: &either [gpu-too-new-for-build, gpu-too-old-for-build]
    test: &compare Compare torch.cuda.get_device_capability() with torch.cuda.get_arch_list(). Above the list, the GPU is too new; below it, too old; within it, an extension lacks the code.
    source: "CUDA 13.2 runtime, cudaGetErrorString(209)"
    sample: "RuntimeError: CUDA error: no kernel image is available for execution on the device"
    near_miss: "Found linux kernel image: /boot/vmlinuz-6.8.0"

  - name: capability-not-in-build
    says: [is not compatible with the current PyTorch installation, does not include kernels for this GPU, which is of compute capability (CC)]
    strength: failure
    causes: *either
    test: *compare
    source: "torch 2.16.0, cuda/__init__.py"
    sample: "NVIDIA GeForce RTX 5090 with CUDA capability sm_120 is not compatible with the current PyTorch installation."
    near_miss: "This checkpoint is not compatible with the current model."

  # torch also warns when only the minor number is above its list, though the code runs there.
  - name: capability-outside-range
    says: [Minimum and Maximum cuda capability supported]
    absent: [gpu-within-build]
    strength: failure
    causes: *either
    test: *compare
    source: https://github.com/pytorch/pytorch/issues/172629
    sample: "Found GPU0 NVIDIA GeForce RTX 5090 which is of cuda capability 12.0.\nMinimum and Maximum cuda capability supported by this version of PyTorch is\n(5.0) - (9.0)"
    near_miss: "Found GPU0 NVIDIA GB10 which is of cuda capability 12.1.\nMinimum and Maximum cuda capability supported by this version of PyTorch is\n(8.0) - (12.0)"

  - name: gpu-called-too-old
    says: [no longer supports this GPU because it is too old, is not compatible with devices with SM <, CUDNN_STATUS_ARCH_MISMATCH, CUDNN_STATUS_NOT_SUPPORTED_ARCH_MISMATCH, CUBLAS_STATUS_ARCH_MISMATCH]
    strength: failure
    causes: [gpu-too-old-for-build]
    source: "torch 2.5.1, cuda/__init__.py; torch 2.16.0, backends/cudnn/__init__.py"
    sample: "    PyTorch no longer supports this GPU because it is too old."
    near_miss: "pip no longer supports this Python because it is too old."

  - name: tensorflow-ignores-an-old-gpu
    says: [The minimum required Cuda capability is]
    absent: [gpu-in-use]
    strength: failure
    causes: [gpu-too-old-for-build]
    source: TensorFlow, gpu_device.cc
    sample: "Ignoring visible gpu device with Cuda compute capability 3.0. The minimum required Cuda capability is 3.5."
    near_miss: "The minimum required Cuda capability is 3.5.\nCreated device /job:localhost/replica:0/task:0/device:GPU:0 with 9000 MB memory"

  - name: pre-kepler-gpu
    says: [GeForce]
    line: 'GeForce (G|GT[SX]? )?([1-5]\d[05]|[89]\d00)M?\b'
    absent: [gpu-identified, cuda-works]
    strength: failure
    causes: [gpu-too-old-for-build]
    means: The card is from before 2012. No build of torch supports it, and neither does any newer driver.
    reinstall_helps: false
    steps:
      - do: Use another GPU, or run on the CPU.
    source: https://github.com/pytorch/pytorch/issues/31876
    sample: "GPU 0: GeForce 210"
    near_miss: "GPU 0: GeForce RTX 2080"

  - name: feature-needs-newer-gpu
    says: [only supports Ampere GPUs or newer, too old to be supported by the triton GPU compiler, only supported on GPUs with compute capability of at least, "requires .target sm_", is not supported for the current GPU. Minimum capability, Current CUDA Device does not support bfloat16, Expected is_sm80 to be true, Expected is_sm90 || is_sm8x, Expected is_sm8x || is_sm75]
    unless: (?i)not greater than
    strength: failure
    causes: [gpu-too-old-for-build]
    summary: One feature needs a newer GPU. The rest of torch may well work.
    reinstall_helps: false
    steps:
      - do: Turn that feature off. Use sdpa attention in place of FlashAttention, float16 or float32 in place of bfloat16, or run without torch.compile.
    source: "torch 2.16.0, _inductor/exc.py"
    sample: "RuntimeError: FlashAttention only supports Ampere GPUs or newer."
    near_miss: "FlashAttention is enabled on Ampere GPUs or newer."

  - name: gpu-needs-newer-cuda
    says: [which requires CUDA_VERSION, is not a recognized processor for this target, TensorFlow was not built with CUDA kernel binaries compatible with compute capability, which is not yet supported in this version of the container, ") (too new)", "Cannot select: intrinsic %llvm.nvvm.shfl"]
    strength: notice
    lasts: true
    causes: [gpu-too-new-for-build]
    source: "torch 2.5.1, cuda/__init__.py; https://github.com/woct0rdho/triton-windows/issues/93"
    sample: "'sm_120' is not a recognized processor for this target (ignoring processor)"
    near_miss: "'sm_120' is a recognized processor"

  - name: runtime-compiler-does-not-know-gpu
    says: [invalid value for --gpu-architecture, "Unknown CUDA arch ("]
    strength: failure
    causes: [gpu-too-new-for-build]
    source: https://github.com/facebookresearch/detectron2/issues/2910
    sample: "RuntimeError: nvrtc: error: invalid value for --gpu-architecture (-arch)"
    near_miss: "nvcc --gpu-architecture=sm_86 kernel.cu"

  - name: kernel-for-other-generations
    says: [", but was built for sm"]
    before: is for sm[\w-]+
    strength: failure
    causes: [gpu-too-new-for-build]
    source: "the memory-efficient attention kernels of xformers, which torch also has"
    sample: "FATAL: kernel `fmha_cutlassF_f16_aligned_64x128_rf_sm80` is for sm80-sm100, but was built for sm37"
    near_miss: "It works at any size, but was built for small batches"

  - name: turing-with-cuda-9
    says: ["error=11 : invalid argument", "cuda runtime error (11) : invalid argument"]
    line: THCGeneral
    strength: fallout
    causes: [gpu-too-new-for-build]
    means: Builds for CUDA 9 and older fail like this on RTX 20 cards and newer.
    source: https://github.com/fastai/fastai/issues/1566
    sample: "THCudaCheck FAIL file=/pytorch/aten/src/THC/THCGeneral.cpp line=405 error=11 : invalid argument"
    near_miss: "cuda runtime error (11) : invalid argument at THCTensorCopy.c:70"

  - name: kernel-not-found
    says: [named symbol not found]
    strength: fallout
    causes: [gpu-too-old-for-build, gpu-too-new-for-build, toolkit-version-mismatch]
    means: The package has no version of a kernel for this GPU.
    test: *compare
    source: "CUDA 13.2 runtime, cudaGetErrorString(500); https://github.com/jax-ml/jax/issues/13570"
    sample: "Error named symbol not found at line 57 in file /src/csrc/ops.cu"
    near_miss: "dlopen: symbol not found in flat namespace"

  - name: xla-assembler-too-old
    says: [ptxas does not support CC, ptxas too old. Falling back, "WARNING *** You are using ptxas"]
    strength: notice
    causes: [toolkit-version-mismatch]
    means: XLA found a ptxas that is too old for the GPU.
    steps:
      - do: Put the ptxas of a newer toolkit first on PATH, or install the framework with its CUDA extra, such as jax[cuda12], which brings one.
    source: "https://github.com/jax-ml/jax/issues/13570; https://github.com/openxla/xla/issues/5932"
    sample: "W asm_compiler.cc:231] Falling back to the CUDA driver for PTX compilation; ptxas does not support CC 8.9"
    near_miss: "W asm_compiler.cc:234] Used ptxas at ptxas"

  - name: assembler-does-not-know-gpu
    says: [is not defined for option 'gpu-name']
    strength: failure
    causes: [gpu-too-new-for-build, toolkit-version-mismatch]
    prefer: {compiling: toolkit-version-mismatch}
    test: See which ptxas ran. One inside site-packages came with the build; any other is the toolkit's. TRITON_PTXAS_PATH points Triton to a newer one.
    source: https://github.com/triton-lang/triton/issues/8539
    sample: "ptxas fatal   : Value 'sm_121a' is not defined for option 'gpu-name'"
    near_miss: "ptxas info    : Compiling entry function 'k' for 'sm_86'"

  - name: invalid-device-function
    says: [invalid device function, cudaErrorInvalidDeviceFunction]
    unless: (?i)\bhip
    strength: symptom
    causes: [gpu-too-new-for-build, gpu-too-old-for-build, toolkit-version-mismatch]
    test: *compare
    source: "CUDA 13.2 runtime, cudaGetErrorString(98)"
    sample: "RuntimeError: CUDA error: invalid device function"
    near_miss: "RuntimeError: HIP error: invalid device function"

  - name: cufft-internal-error
    says: [CUFFT_INTERNAL_ERROR]
    strength: fallout
    causes: [gpu-too-new-for-build, gpu-out-of-memory, device-side-assert]
    means: cuFFT before CUDA 11.8 fails like this on RTX 40 cards and newer.
    test: Run torch.fft.rfft(torch.randn(1000).cuda()) alone. If that fails, the build is too old for the GPU.
    source: https://github.com/pytorch/pytorch/issues/89556
    sample: "RuntimeError: cuFFT error: CUFFT_INTERNAL_ERROR"
    near_miss: "cufftPlan1d: CUFFT_SUCCESS"
