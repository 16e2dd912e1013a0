"""Links a kernel with a function of another module, and runs it with pyopencl.

It needs clang 22 or later, which CLANG can name, and an OpenCL driver that takes SPIR-V.
"""

import os
import subprocess

import numpy
import pyopencl

import spvld

KERNEL = """
uint scale(uint x);
kernel void run(global uint *data, uint offset) {
    data[get_global_id(0)] = scale(data[get_global_id(0)]) + offset;
}
"""
LIBRARY = "uint scale(uint x) { return 3 * x; }"


def compile_opencl(source: str) -> bytes:
    flags = ["--target=spirv64", "-fno-discard-value-names", "-c", "-x", "cl", "-", "-o", "-"]
    return subprocess.check_output([os.getenv("CLANG", "clang"), *flags], input=source.encode())


def main() -> None:
    module = spvld.link([compile_opencl(KERNEL), compile_opencl(LIBRARY)], optimise=True)
    [entry] = module.reflection["entry_points"]
    arguments = ", ".join(f"{one['kind']} {one['name']}" for one in entry["arguments"])
    print(f"{entry['name']}({arguments})")

    context = pyopencl.create_some_context(interactive=False)
    queue = pyopencl.CommandQueue(context)
    kernel = pyopencl.Kernel(pyopencl.Program(context, module).build(), entry["name"])
    data = numpy.arange(4, dtype=numpy.uint32)
    buffer = pyopencl.Buffer(context, pyopencl.mem_flags.COPY_HOST_PTR, hostbuf=data)
    kernel(queue, data.shape, None, buffer, numpy.uint32(100))
    pyopencl.enqueue_copy(queue, data, buffer)
    print(data.tolist())


if __name__ == "__main__":
    main()
