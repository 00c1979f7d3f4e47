"""Times sentence-transformers for encoders.py. The results replace the job in the file named."""

import json
import sys
import time
from pathlib import Path

import sentence_transformers as st
import torch

BATCH_SIZES = {"cpu": 8, "gpu": 128}
"""On a CPU its default of 32 is slower, since more of a batch is padding."""


def on_a_cpu(kind, job):
    import nncf
    import onnxruntime
    import openvino

    folder, options = Path(job["folder"]), onnxruntime.SessionOptions()
    options.intra_op_num_threads = job["cores"]
    settings = {
        "onnx": {"session_options": options, "provider": "CPUExecutionProvider"},
        "openvino": {"ov_config": {"INFERENCE_NUM_THREADS": job["cores"]}},
    }
    if not folder.exists():
        exported = kind(job["model"], backend="onnx")
        exported.save_pretrained(str(folder))
        for cpu in ("avx2", "avx512_vnni"):
            st.export_dynamic_quantized_onnx_model(exported, cpu, str(folder), file_suffix=cpu)
        exported = kind(job["model"], backend="openvino")
        exported.save_pretrained(str(folder))
        # As its own helper quantizes, but calibrated on these texts, with no data set to download.
        graph = openvino.Core().read_model(folder / "openvino/openvino_model.xml")
        names = {port.any_name for port in graph.inputs}
        encoded = (exported.tokenizer(*texts, return_tensors="np") for texts in job["texts"][:16])
        samples = nncf.Dataset([{name: tokens[name] for name in names} for tokens in encoded])
        rounded = nncf.quantize(
            graph, samples, model_type=nncf.ModelType.TRANSFORMER, subset_size=16
        )
        openvino.save_model(rounded, folder / "openvino/openvino_model_int8.xml")
    yield "PyTorch float32", kind(job["model"], model_kwargs={"dtype": torch.float32})
    for name, file in {
        "ONNX float32": "onnx/model.onnx",
        "ONNX int8, for AVX2": "onnx/model_avx2.onnx",
        "ONNX int8, for VNNI": "onnx/model_avx512_vnni.onnx",
        "OpenVINO float32": "openvino/openvino_model.xml",
        "OpenVINO int8": "openvino/openvino_model_int8.xml",
    }.items():
        backend = file.partition("/")[0]
        more = settings[backend] | {"file_name": file}
        yield name, kind(str(folder), backend=backend, model_kwargs=more)


def on_a_gpu(kind, job):
    more = {"dtype": torch.bfloat16}
    yield "PyTorch bfloat16", kind(job["model"], device=job["device"], model_kwargs=more)


def timed(model, job):
    size = BATCH_SIZES["cpu" if job["device"] == "cpu" else "gpu"]

    def run(texts):
        if job["task"] == "embed":
            return model.encode([text for (text,) in texts], batch_size=size)
        return model.predict(texts, batch_size=size, activation_fn=torch.nn.Identity())

    run(job["texts"][:1])
    seconds = []
    for _ in range(job["rounds"]):
        start = time.perf_counter()
        outputs = run(job["texts"])
        seconds.append(time.perf_counter() - start)
    return min(seconds), outputs.tolist()


if __name__ == "__main__":
    path = Path(sys.argv[1])
    job = json.loads(path.read_text())
    kind = st.SentenceTransformer if job["task"] == "embed" else st.CrossEncoder
    backends = on_a_cpu if job["device"] == "cpu" else on_a_gpu
    path.write_text(json.dumps({name: timed(model, job) for name, model in backends(kind, job)}))
