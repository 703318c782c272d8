# Lines that name no cause, but tip the balance between others through `needs`, `absent`,
# `prefer` and `ruled_out_by`.
# The `codes` of a signature are looked for after each of these.
code_prefixes: ["CUDA error ", "CUDA error: ", "CUDA error(", "CUDA failure ", "CUDA driver error ", "CudaAPIError: [", "cuInit err: ", "cuInit returned ", "cuInit: UNKNOWN ERROR (", "cudaGetDeviceCount returned ", "cudaSetDevice err: ", "cudart init failure: ", "driver library init failure: "]

signatures:
  - name: cuda-works
    says: [cuda.is_available(), CUDA available, GPU available, CUDA_available]
    after: "[):=,]* (true|yes)"
    strength: circumstance
    source: "torch 2.16.0, utils/collect_env.py"
    sample: "Is CUDA available: True"
    near_miss: "Is CUDA available: False"

  - name: gpu-in-use
    says: ["Created device /job:localhost/replica:0/task:0/device:GPU", "Created TensorFlow device (/job:localhost/replica:0/task:0/device:GPU", "PhysicalDevice(name='/physical_device:GPU", "CudaDevice(id=", "device='cuda:", "LOCAL_RANK: 0 - CUDA_VISIBLE_DEVICES: [0"]
    strength: circumstance
    source: https://github.com/tensorflow/tensorflow/issues/62075
    sample: "[PhysicalDevice(name='/physical_device:GPU:0', device_type='GPU')]"
    near_miss: "[PhysicalDevice(name='/physical_device:CPU:0', device_type='CPU')]"

  # This only makes a long log's excerpt keep the lines around it.
  - name: report-of-a-machine
    says: [NVIDIA-SMI, Collecting environment information, "1,\"envcheck\":"]
    strength: circumstance
    source: "nvidia-smi; torch 2.16.0, utils/collect_env.py"
    sample: "Collecting environment information..."
    near_miss: "Collecting torch"

  - name: no-driver-reported
    says: ["Nvidia driver version: Could not collect", "Nvidia driver version: No CUDA"]
    strength: circumstance
    source: https://github.com/pytorch/vision/issues/7036
    sample: "Nvidia driver version: Could not collect"
    near_miss: "Nvidia driver version: 442.92"

  - name: stubs-on-path
    says: [LD_LIBRARY_PATH]
    after: '[=:][\w.:$-]* stubs'
    strength: circumstance
    source: https://github.com/xmake-io/xmake/issues/4686
    sample: "LD_LIBRARY_PATH=/usr/local/cuda/lib64/stubs:/usr/lib"
    near_miss: "LIBRARY_PATH=/usr/local/cuda/lib64/stubs"

  - name: uses-torchvision
    says: [torchvision]
    strength: circumstance
    source: "torchvision 0.29"
    sample: "import torchvision"
    near_miss: "import torch"

  - name: uses-torchaudio
    says: [torchaudio]
    strength: circumstance
    source: https://github.com/pytorch/audio/issues/62
    sample: "import torchaudio"
    near_miss: "import torch"

  - name: hosted-notebook
    says: [google.colab, /content/drive/, "File \"/content/", /kaggle/working]
    strength: circumstance
    source: https://github.com/ultralytics/yolov5/issues/7532
    sample: "  File \"/content/proj/utils/general.py\", line 491, in check_dataset"
    near_miss: "  File \"/srv/content/app.py\", line 4"

  - name: container
    says: [docker run, docker exec, docker compose, docker-compose, Dockerfile, podman run, singularity exec, apptainer exec]
    strength: circumstance
    source: https://github.com/NVIDIA/nvidia-docker/issues/543
    sample: "$ docker run --rm pytorch/pytorch python train.py"
    near_miss: "$ python train.py"

  - name: devices-masked
    says: [CUDA_VISIBLE_DEVICES]
    line: CUDA_VISIBLE_DEVICES['"\]]*\s*[=:]\s*(""|''|['"]?-1)|CUDA_VISIBLE_DEVICES=(\s|$)
    strength: circumstance
    source: https://github.com/jiaw-z/CoR-GS/issues/23
    sample: "$ CUDA_VISIBLE_DEVICES=-1 python train.py"
    near_miss: "LOCAL_RANK: 0 - CUDA_VISIBLE_DEVICES: [0]"

  - name: child-process
    says: [in DataLoader worker process, multiprocessing/process.py, multiprocessing/pool.py, ForkPoolWorker, in _worker_loop]
    strength: circumstance
    source: https://github.com/pytorch/pytorch/issues/33407
    sample: "RuntimeError: Caught RuntimeError in DataLoader worker process 2."
    near_miss: "Using 4 dataloader workers"

  - name: worker-has-own-error
    says: [has finished its bootstrapping phase, Can't pickle, Can't get attribute, "killed by signal: Segmentation fault", KeyboardInterrupt]
    strength: circumstance
    source: "Python's multiprocessing and pickle modules"
    sample: "An attempt has been made to start a new process before the\ncurrent process has finished its bootstrapping phase."
    near_miss: "RuntimeError: DataLoader worker (pid(s) 8384) exited unexpectedly"

  - name: in-companion
    says: [torchaudio/_extension, torchvision/extension.py, from torchvision import _C, torchvision/_meta_registrations, torchaudio/extension/, torchaudio/__init__.py]
    strength: circumstance
    source: https://github.com/numz/sd-wav2lip-uhq/issues/103
    sample: "  File \"/env/site-packages/torchaudio/_extension/utils.py\", line 119, in _check_cuda_version"
    near_miss: "  File \"/env/site-packages/torchaudio/transforms/_transforms.py\", line 110, in forward"

  # Markdown takes the underscores of __init__.py for emphasis.
  - name: importing-torch
    says: [-packages/torch/__init__.py, -packages/torch/init.py, from torch._C import]
    strength: circumstance
    source: "torch 2.16.0, __init__.py"
    sample: "  File \"C:\\env\\site-packages\\torch\\__init__.py\", line 81, in <module>"
    near_miss: "  File \"C:\\env\\site-packages\\cv2\\__init__.py\", line 5, in <module>"

  - name: in-extension
    says: [torch_scatter/__init__, torch_sparse/__init__, torch_cluster/__init__, torch_spline_conv/__init__, pyg_lib/__init__, torchtext/_extension]
    strength: circumstance
    source: https://github.com/pyg-team/pytorch_geometric/issues/1213
    sample: "  File \"/env/site-packages/torch_sparse/__init__.py\", line 36, in <module>"
    near_miss: "  File \"/env/site-packages/torch/sparse/__init__.py\", line 36, in <module>"

  - name: companion-file
    says: [torchvision/_C.pyd, torchvision/image.pyd, libtorchaudio.pyd]
    strength: circumstance
    source: "torchvision 0.29, extension.py"
    sample: "C:\\env\\site-packages\\torchvision\\_C.pyd"
    near_miss: "C:\\env\\site-packages\\xformers\\_C.pyd"

  - name: compiling
    says: ["ninja: build stopped", bin/nvcc, running build_ext, CMake Error, terminated program cc1]
    strength: circumstance
    source: https://github.com/lucasjinreal/DCNv2_latest/issues/46
    sample: "ninja: build stopped: subcommand failed."
    near_miss: "Successfully installed ninja-1.11.1"

  - name: conda-asked-for-cuda
    says: [cudatoolkit, pytorch-cuda, cuda-version, cuda-cudart]
    strength: circumstance
    source: https://github.com/pytorch/pytorch/issues/92273
    sample: "    - cudatoolkit=10.2"
    near_miss: "    - cpuonly"

  - name: index-unreachable
    says: [after connection broken by, There was a problem confirming the ssl certificate]
    strength: circumstance
    source: "pip, run with no network"
    sample: "WARNING: Retrying (Retry(total=0)) after connection broken by 'NewConnectionError'"
    near_miss: "Looking in indexes: https://download.pytorch.org/whl/cu126"

  - name: other-framework
    says: [site-packages/tensorflow, dist-packages/tensorflow, stream_executor, jaxlib.xla, ONNXRuntimeError, ggml-cuda, ggml_cuda, cupy_backends, site-packages/paddle, numba.cuda, site-packages/jax/, dist-packages/jax/, deviceQuery, llama.cpp, ollama, darknet, site-packages/mxnet, cuda-samples]
    strength: circumstance
    source: https://github.com/marella/ctransformers/issues/87
    sample: "CUDA error 222 at ggml-cuda.cu:5141"
    near_miss: "CUDA error at c10/cuda/CUDAException.cpp:44"

  - name: job-finished
    says: [Training completed, "'train_runtime':", "`Trainer.fit` stopped", epochs completed in, done training in, "Total training time:", Application startup complete]
    strength: circumstance
    source: the closing lines of transformers, Lightning, Ultralytics, fairseq and detectron2, and uvicorn's start, as commonly reported
    sample: "100 epochs completed in 1.204 hours."
    near_miss: "Starting training for 100 epochs..."

  - name: job-at-work
    says: [loss, in backward]
    line: '(?i)\b(epoch|step|iter\w*|batch)\b\W{0,3}\d.*loss\w*\W{1,4}\d+\.\d|loss\w*\W{1,4}\d+\.\d.*\b(epoch|step|lr|it/s|s/it)\b|(it/s|s/it|/step).*loss\w*\W{1,4}\d+\.\d|\.py.* in backward'
    strength: circumstance
    source: the progress lines of training loops, and the frames of a backward pass
    sample: "Epoch 3 step 10 loss 0.4312"
    near_miss: "Starting epoch 1 with the loss CrossEntropy"

  - name: batch-size-search
    says: ["AutoBatch: Using batch-size"]
    strength: circumstance
    source: Ultralytics, utils/autobatch.py
    sample: "AutoBatch: Using batch-size 23 for CUDA:0 7.30G/12.00G (61%)"
    near_miss: "AutoBatch: Computing optimal batch size for imgsz=640"

  - name: running-torch
    says: [-packages/torch/nn/, -packages/torch/autograd/, -packages/torch/utils/data/, -packages/torch/distributed/]
    strength: circumstance
    source: paths in torch's tracebacks
    sample: 'File "/venv/lib/python3.10/site-packages/torch/nn/modules/module.py", line 1520'
    near_miss: 'File "/venv/lib/python3.10/site-packages/keras/src/layers/layer.py", line 826'

  - name: bitsandbytes-found-a-runtime
    says: [CUDA runtime path found]
    strength: circumstance
    source: bitsandbytes before 0.43, cuda_setup/main.py
    sample: "CUDA SETUP: CUDA runtime path found: /usr/local/cuda/lib64/libcudart.so.11.0"
    near_miss: "CUDA SETUP: WARNING! libcuda.so not found!"

  - name: portable-python
    says: [python_embeded, ComfyUI_windows_portable]
    strength: circumstance
    source: the folder's name in ComfyUI's portable build for Windows
    sample: '** Python executable: D:\ComfyUI_windows_portable\python_embeded\python.exe'
    near_miss: '** Python executable: D:\ComfyUI\venv\Scripts\python.exe'

  - name: triton-compiling
    says: [triton/runtime/build.py, triton/common/build.py, triton/backends/nvidia, "'-lcuda'"]
    strength: circumstance
    source: paths and options in Triton's tracebacks
    sample: 'File "/venv/lib/python3.10/site-packages/triton/runtime/build.py", line 48, in _build'
    near_miss: "triton==3.1.0"

  - name: cluster
    says: ["srun: error", "slurmstepd: error", "slurm_script", "SLURM_JOB_ID", "SLURM_JOBID", "/var/spool/slurm", "/var/spool/pbs", "#SBATCH --", "Sender: LSF System", "PBS: job killed", "have been reloaded with a version change", "srun: job "]
    strength: circumstance
    source: the messages of Slurm, PBS, LSF and Lmod
    sample: "srun: error: node17: task 0: Exited with exit code 1"
    near_miss: "Running on node17"

  - name: docker-build
    says: ["did not complete successfully: exit code", "returned a non-zero code", "executor failed running", "load build definition from", "Sending build context to Docker", "failed to solve:"]
    strength: circumstance
    source: the messages of BuildKit and Docker's older builder
    sample: "#1 [internal] load build definition from Dockerfile"
    near_miss: "$ docker run --rm image"

  - name: container-hook-failed
    says: ["nvidia-container-cli:"]
    strength: circumstance
    source: the NVIDIA Container Toolkit's hook
    sample: "nvidia-container-cli: initialization error"
    near_miss: "nvidia-smi: not found"

  - name: uses-uv
    says: ["uv pip install", "uv sync", "No solution found when resolving", "The build backend returned an error", "/uv/python/cpython", "/uv/builds-v0", "environment at:"]
    strength: circumstance
    source: uv's output
    sample: "Using Python 3.11.7 environment at: .venv"
    near_miss: "pip install uvicorn"

  - name: uses-conda
    says: ["Solving environment:", "Collecting package metadata", "Executing transaction:"]
    strength: circumstance
    source: conda's output
    sample: "Solving environment: done"
    near_miss: "Collecting torch"

  - name: certificate-error
    says: ["CERTIFICATE_VERIFY_FAILED"]
    strength: circumstance
    source: Python's ssl module
    sample: "SSLError([SSL: CERTIFICATE_VERIFY_FAILED])"
    near_miss: "SSLError(SSLEOFError)"

  - name: long-path-hint
    says: ["Windows Long Path support"]
    strength: circumstance
    source: pip's hint on Windows
    sample: "HINT: this system does not have Windows Long Path support enabled."
    near_miss: "Windows 11"

  - name: sklearn-refused
    says: ["'sklearn' PyPI package is deprecated"]
    strength: circumstance
    source: the setup.py of sklearn on PyPI
    sample: "The 'sklearn' PyPI package is deprecated, use 'scikit-learn'"
    near_miss: "import sklearn"

  - name: in-opencv
    says: ["-packages/cv2/", "import cv2"]
    strength: circumstance
    source: paths in OpenCV's tracebacks
    sample: "    import cv2"
    near_miss: "import numpy"

  - name: in-vllm
    says: ["-packages/vllm/", "vLLM API server", "(EngineCore", "vllm/engine/", "vllm/v1/engine", "vllm/worker/"]
    strength: circumstance
    source: paths and banners in vLLM's logs
    sample: "  File \"/env/site-packages/vllm/v1/worker/gpu_worker.py\", line 3"
    near_miss: "Collecting vllm"

  - name: in-ctranslate2
    says: [-packages/ctranslate2, -packages/faster_whisper/, "faster_whisper:", -packages/whisperx/]
    strength: circumstance
    source: the packages' folders, and faster-whisper's logger
    sample: "INFO:faster_whisper:Processing audio with duration 00:11.000"
    near_miss: "Loading whisper"

  - name: in-sglang
    says: ["sglang/srt/"]
    strength: circumstance
    source: paths in SGLang's tracebacks
    sample: "  File \"/env/site-packages/sglang/srt/server.py\", line 3"
    near_miss: "Collecting sglang"

  - name: in-comfyui
    says: ["ComfyUI/execution.py", "ComfyUI/comfy/", "ComfyUI startup time", "Set vram state to", "!!! Exception during processing", "ComfyUI Error Report"]
    strength: circumstance
    source: paths and banners in ComfyUI's logs
    sample: "Set vram state to: NORMAL_VRAM"
    near_miss: "Total VRAM 8192 MB"

  - name: in-webui
    says: ["Launching Web UI with arguments", "modules/processing.py", "modules/call_queue.py"]
    strength: circumstance
    source: paths and banners in Stable Diffusion web UI's logs
    sample: "Launching Web UI with arguments: --xformers"
    near_miss: "Launching the job"

  - name: in-llama-cpp
    says: ["llama_model_load", "ggml_backend_cuda", "ggml_cuda_init", "ggml-cuda.cu"]
    strength: circumstance
    source: llama.cpp's output
    sample: "ggml_cuda_init: found 1 CUDA devices"
    near_miss: "Loading llama"

  - name: loading-a-model
    says: ["in from_pretrained", "in _load_state_dict_into_meta_model"]
    strength: circumstance
    source: frames in transformers' tracebacks
    sample: "  File \"/env/transformers/modeling_utils.py\", line 3, in from_pretrained"
    near_miss: "model = Model.from_pretrained(path)"

  - name: generating-text
    says: ["transformers/generation/utils.py"]
    strength: circumstance
    source: frames in transformers' tracebacks
    sample: "  File \"/env/transformers/generation/utils.py\", line 3, in generate"
    near_miss: "transformers/trainer.py"

  - name: training
    says: ["in training_step", "in _inner_training_loop", "in backward"]
    strength: circumstance
    source: frames in training loops
    sample: "  File \"/env/transformers/trainer.py\", line 3, in training_step"
    near_miss: "in generate"

  - name: amd-gpu-named
    says: ["HIP error:", "HIP out of memory", "No HIP GPUs are available", "AMD Radeon RX", "AMD Radeon PRO", "AMD Instinct", "rocBLAS error", "HSA_OVERRIDE_GFX_VERSION"]
    strength: circumstance
    source: HIP's messages and AMD's product names
    sample: "Device: cuda:0 AMD Radeon RX 6700 XT : native"
    near_miss: "Model name: AMD Ryzen 7 5800H with Radeon Graphics"

  - name: intel-gpu-named
    says: ["Intel(R) Arc(TM) A", "Intel(R) Arc(TM) B", "XPU out of memory", "Intel(R) Data Center GPU"]
    strength: circumstance
    source: torch's XPU messages and Intel's product names
    sample: "Device: xpu:0 Intel(R) Arc(TM) A770 Graphics"
    near_miss: "Model name: Intel(R) Xeon(R)"

  - name: apple-gpu-named
    says: ["MPS backend out of memory"]
    strength: circumstance
    source: torch's MPS allocator
    sample: "RuntimeError: MPS backend out of memory"
    near_miss: "MPS available: False"
