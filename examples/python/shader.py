"""Prepares a shader once, and runs a variant of it for each base with wgpu-py. It needs glslang."""

import subprocess
import tempfile
from pathlib import Path

import wgpu

import spvld

SOURCE = Path(__file__).parents[1] / "bundle/series.comp"
TERMS = 6


def compile_glsl(source: Path) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "out.spv")
        subprocess.check_output(["glslang", "-V", "-Dterm=powers", source, "-o", output])
        return output.read_bytes()


def run(device: wgpu.GPUDevice, module: spvld.Module) -> list[int]:
    stage = {"module": device.create_shader_module(code=module), "entry_point": "main"}
    pipeline = device.create_compute_pipeline(layout="auto", compute=stage)
    [terms] = module.reflection["bindings"]
    buffer = device.create_buffer(size=4 * TERMS, usage="STORAGE|COPY_SRC")
    group = device.create_bind_group(
        layout=pipeline.get_bind_group_layout(terms["set"]),
        entries=[{"binding": terms["binding"], "resource": {"buffer": buffer}}],
    )
    encoder = device.create_command_encoder()
    compute = encoder.begin_compute_pass()
    compute.set_pipeline(pipeline)
    compute.set_bind_group(terms["set"], group)
    compute.dispatch_workgroups(TERMS)
    compute.end()
    device.queue.submit([encoder.finish()])
    return device.queue.read_buffer(buffer).cast("I").tolist()


def main() -> None:
    device = wgpu.gpu.request_adapter_sync().request_device_sync()
    prepared = spvld.prepare(compile_glsl(SOURCE), optimise=True)
    for base in (2, 3):
        print(f"{base}: {run(device, prepared.specialise({'BASE': base}))}")


if __name__ == "__main__":
    main()
