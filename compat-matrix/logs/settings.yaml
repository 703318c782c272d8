# Advice for where a log comes from. Of those that hold, the first with steps words a finding, and
# all of them drop and add.
causes:
  - id: wsl-gpu-unavailable
    class: environment
    summary: WSL2 does not get the GPU from Windows.
    why: WSL2 has no driver of its own. It uses the Windows driver, which needs Windows 10 21H2 (build 19044) or later, and a current WSL kernel.
    reinstall_helps: true
    steps:
      - do: Update Windows to version 21H2 (build 19044) or later, and install NVIDIA's current driver for Windows. Never install a Linux driver inside WSL2.
      - do: Update WSL. Run this in Windows.
        run: wsl --update
      - do: Restart WSL, then open it again.
        run: wsl --shutdown

  - id: other-makers-gpu
    class: environment
    summary: This GPU is not NVIDIA's, so NVIDIA's driver and CUDA builds cannot help.
    why: torch has separate builds for the GPUs of AMD (ROCm) and Intel (XPU), and uses Apple's through MPS. envcheck plans only for NVIDIA's.
    reinstall_helps: null
    steps:
      - do: Use the build of torch for this GPU's maker, and leave out the packages that exist only for CUDA.

signatures:
  - name: hip-has-no-code
    says: ["HIP error: invalid device function", hipErrorInvalidDeviceFunction, hipErrorNoBinaryForGpu, "HIP error: no kernel image", "rocBLAS error: Cannot read", "HIP error: invalid kernel file"]
    strength: failure
    confidence: likely
    causes: [other-makers-gpu]
    summary: This ROCm build of torch has no code for this AMD GPU.
    steps:
      - do: Compare the GPU's target, which `rocminfo` prints as gfx and a number, with torch.cuda.get_arch_list(). Install a ROCm build that lists it; AMD's own index has more targets than PyTorch's.
      - do: For an RX 6000 card that no build lists, HSA_OVERRIDE_GFX_VERSION=10.3.0 often works.
    source: HIP's error names
    sample: "torch.AcceleratorError: HIP error: invalid device function"
    near_miss: "RuntimeError: CUDA error: invalid device function"

  - name: wsl-has-no-adapter
    says: [GPU access blocked by the operating system, WSL environment detected but no adapters were found]
    strength: failure
    causes: [wsl-gpu-unavailable]
    source: "libnvidia-ml of driver 535, nvmlErrorString; nvidia-container-cli"
    sample: "Failed to initialize NVML: GPU access blocked by the operating system"
    near_miss: "Failed to initialize NVML: Unknown Error"

settings:
  # Other makers' GPUs.
  - needs: [amd-gpu]
    causes: &nvidias [cpu-only-build, driver-missing, driver-too-old, driver-state-stale, driver-library-mismatch, gpu-hidden, gpu-too-new-for-build, gpu-too-old-for-build, toolkit-missing, toolkit-version-mismatch, cuda-library-missing, ptx-too-new-for-driver]
    becomes: other-makers-gpu
    summary: This is an AMD GPU, and the program or one of its packages cannot use it. NVIDIA's driver and CUDA builds cannot help.
    steps:
      - do: Install a ROCm build of torch that lists this GPU. torch.version.hip is None in any other build.
      - do: Check that your user may open /dev/kfd (the groups render and video). A container needs --device /dev/kfd --device /dev/dri.
        os: linux
      - do: Leave out the packages that exist only for CUDA, or use their ROCm versions.
  - needs: [apple-gpu]
    absent: [cuda-asked-of-a-mac]
    causes: *nvidias
    becomes: other-makers-gpu
    summary: This is a Mac, which has no CUDA. NVIDIA's driver, toolkit and CUDA builds do not exist for it.
    steps:
      - do: Change the program's device from "cuda" to "mps" or "cpu", and leave out the packages that exist only for CUDA.
  - needs: [intel-gpu]
    causes: *nvidias
    becomes: other-makers-gpu
    summary: This is an Intel GPU, which has no CUDA. NVIDIA's driver and CUDA builds cannot help.
    steps:
      - do: Use an XPU build of torch, change the program's device from "cuda" to "xpu", and leave out the packages that exist only for CUDA.
  - needs: [other-makers-gpu]
    drops: nvidia-smi|compute-sanitizer|NVIDIA driver|envcheck (resolve|verify)|CUDA version|CUDA toolkit
  - needs: [other-makers-gpu]
    causes: [other-makers-gpu, cpu-only-build]
    adds:
      - do: "{route}"
  - needs: [other-makers-gpu]
    causes: [companion-version-mismatch, torch-missing]
    steps:
      - do: Install torch and its companions together, from the index for your GPU's maker.

  # A Jetson's driver and CUDA are parts of JetPack.
  - needs: [jetson]
    causes: [cpu-only-build, driver-too-old, gpu-too-new-for-build, gpu-too-old-for-build, ptx-too-new-for-driver, companion-version-mismatch, cuda-library-missing, cudnn-version-conflict, torch-missing]
    steps:
      - do: This is a Jetson. Its driver and CUDA come with JetPack, and cannot be updated alone. See which release it runs.
        run: cat /etc/nv_tegra_release
      - do: On the board, install torch and torchvision built for that JetPack. Up to JetPack 6, the wheels of PyPI and PyTorch's index do not use its GPU.
        resolve: []
      - do: For {jetpack}, the wheels are at {jetpack_wheels}
  - needs: [jetson]
    causes: [driver-missing, driver-library-mismatch, driver-state-stale, gpu-hidden]
    steps:
      - do: This is a Jetson, whose driver comes with JetPack. Do not install a desktop driver. Check that your user is in the group video, and start containers with --runtime nvidia.
      - do: If that does not help, reboot, and then install JetPack's packages (nvidia-jetpack) again.

  # WSL2 uses the driver of Windows.
  - needs: [wsl]
    causes: [driver-missing, driver-state-stale]
    becomes: wsl-gpu-unavailable
  - needs: [windows, container-hook-failed]
    causes: [driver-missing]
    becomes: wsl-gpu-unavailable
  - needs: [wsl]
    causes: [driver-library-mismatch]
    summary: A Linux driver's libraries are installed inside WSL2, or the Windows driver changed while WSL2 ran.
    steps:
      - do: Remove any NVIDIA driver packages inside WSL2. It needs only the Windows driver.
      - do: Restart WSL. Run this in Windows.
        run: wsl --shutdown
  - needs: [wsl]
    drops: modprobe|rmmod|dmesg|/proc/driver|Install the NVIDIA driver
  - needs: [wsl]
    causes: [driver-too-old, ptx-too-new-for-driver]
    adds:
      - do: If you update the driver, update the one in Windows. Never install a Linux driver inside WSL2.

  # The log gives the driver's version, so there is a driver.
  - needs: [driver-known]
    causes: [driver-missing]
    summary: The NVIDIA driver is installed, but it is not loaded or does not answer.
    steps:
      - do: Reboot. After a kernel update, the driver's module must also be built again, and Secure Boot must accept it.
      - do: If it still does not load, see why.
        run: sudo modprobe nvidia
        os: linux

  # On a cluster or a hosted notebook, the machine is not the reporter's to repair.
  - needs: [cluster]
    causes: [driver-missing, gpu-hidden]
    absent: [container]
    steps:
      - do: Ask for a GPU in the job, as with --gres=gpu:1 and a GPU partition. Login nodes often have none. Do not set CUDA_VISIBLE_DEVICES yourself.
      - do: If the job has a GPU, the node is at fault. Run the job on another one (in Slurm, with --exclude={node|NODE}), and report this node to the cluster's administrators.
  - needs: [cluster]
    causes: [driver-state-stale, driver-library-mismatch, fabric-manager-missing, gpu-hardware-fault]
    steps:
      - do: Only an administrator can repair this node. Run the job on another one (in Slurm, with --exclude={node|NODE}), and report this node and the quoted lines.
      - do: If it fails on every node, check that no module or container image puts another libcuda in LD_LIBRARY_PATH.
  - needs: [cluster]
    drops: (?i)\bsudo\b|reboot|^Update the driver
    instead:
      - do: On a cluster, the driver is the administrators' to change. Send them the quoted lines.
  - needs: [cluster]
    causes: [toolkit-missing, toolkit-version-mismatch, host-compiler-missing, host-compiler-unsupported, system-library-missing, build-dependency-missing]
    adds:
      - do: On a cluster, look for toolkits, compilers and libraries with `module avail`, or install them with conda. That needs no administrator.
  - needs: [hosted-notebook]
    causes: [driver-missing, gpu-hidden, driver-state-stale]
    steps:
      - do: Choose a runtime with a GPU in the notebook's settings, and start a new session.

  # Memory, in the settings of the program at hand.
  - needs: [in-vllm]
    absent: [no-room-for-the-cache]
    causes: &memory [gpu-out-of-memory]
    steps:
      - &other-process
        do: See whether another process holds memory on that GPU.
        run: nvidia-smi
      - do: Lower vLLM's --max-model-len and --max-num-seqs, and try --enforce-eager. If it fails after the weights have loaded, also lower --gpu-memory-utilization, to 0.8 for example.
      - do: If the weights alone fill the GPU, use a quantised model, or more GPUs with --tensor-parallel-size.
  - needs: [in-sglang]
    causes: *memory
    steps:
      - *other-process
      - do: Lower SGLang's --mem-fraction-static, --chunked-prefill-size and --max-running-requests. If it is the KV cache that has no room, raise --mem-fraction-static instead.
      - do: If the weights alone fill the GPU, use a quantised model, or more GPUs with --tp.
  - needs: [in-comfyui]
    causes: *memory
    steps:
      - do: Lower the resolution, the number of frames or the latent's batch size. If it fails while it decodes, use the node "VAE Decode (Tiled)".
      - do: Start ComfyUI with --lowvram or --reserve-vram 2, or use a smaller model, such as an fp8 or GGUF one.
      - *other-process
  - needs: [in-webui]
    causes: *memory
    steps:
      - do: Lower the resolution, the batch size and the factor of Hires. fix.
      - do: Add --medvram or --lowvram to COMMANDLINE_ARGS.
      - *other-process
  - needs: [in-llama-cpp]
    causes: *memory
    steps:
      - do: Put fewer layers on the GPU (-ngl, n_gpu_layers, or Ollama's num_gpu), shorten the context, or use a smaller quantisation of the model.
      - *other-process
  - needs: [loading-a-model]
    causes: *memory
    steps:
      - do: The model's weights do not fit, so a smaller batch will not help. Load it in bfloat16 or float16, quantised, or with device_map="auto", or use a smaller model.
      - *other-process
  - needs: [generating-text]
    absent: [training]
    causes: *memory
    steps:
      - do: Shorten the prompts, lower max_new_tokens, num_beams and the number of prompts at once, or load the model quantised.
      - *other-process
  - needs: [in-vllm]
    causes: [host-memory-exhausted]
    absent: [compiling]
    steps:
      - do: Give the process more RAM, and lower vLLM's --swap-space and --cpu-offload-gb. In Docker, add --ipc=host.
  - needs: [in-comfyui]
    causes: [host-memory-exhausted]
    absent: [compiling]
    steps:
      - do: Close other programs, start ComfyUI with --cache-none, or use a smaller model.
      - do: Let Windows manage the size of the paging file, on a drive with free space.
        os: windows

  # Its messages about CUDA's libraries do not name it.
  - needs: [in-ctranslate2]
    causes: [cuda-library-missing, cudnn-version-conflict]
    steps:
      - do: Each release of CTranslate2 needs one major version of CUDA and of cuDNN. Install one with the libraries that fit it.
        resolve: [ctranslate2]
      - do: See which copies of the libraries exist, and which of them would load.
        run: envcheck
