"""How Numba compiles the kernels, and when it may reuse the machine code on disk.

Left to itself, Numba optimises a function and makes machine code of it once for itself and once more inside
each caller above it. Here that happens in the entries alone, which halves the wait after installing.
"""

import gc
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from inspect import signature
from pathlib import Path
from typing import Any

from llvmlite import binding
from numba import njit
from numba.core import compiler, types
from numba.core.codegen import JITCodeLibrary
from numba.core.registry import cpu_target
from numba.core.typing import templates
from numba.core.untyped_passes import InlineClosureLikes, ReconstructSSA
from numba.extending import lower_builtin

# Numba watches an entry's own file alone, and these are compiled into it too.
_INCLUDED = ("compiling", "lanes", "layout", "polynomials", "filtering", "gap_filter", "likelihood", "ridges")
_STAMP = sha256(b"".join(Path(__file__).with_name(f"{name}.py").read_bytes() for name in _INCLUDED)).digest()


class _InnerLibrary(JITCodeLibrary):
    """Code that is only ever linked into an entry, and not into its other callers on the way."""

    def _optimize_functions(self, ll_module: Any) -> None:
        ll_module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._finalized = True


class _EntryLibrary(JITCodeLibrary):
    """The loops are vectorised by hand or short, so unrolling and vectorising them only costs time."""

    _optimize_functions = _InnerLibrary._optimize_functions

    def _optimize_final_module(self) -> None:
        options = binding.create_pipeline_tuning_options(speed_level=2)
        options.loop_unrolling = options.loop_vectorization = options.slp_vectorization = False
        options.loop_interleaving = False
        builder = binding.create_pass_builder(self._codegen._tm, options)
        builder.getModulePassManager().run(self._final_module, builder)


class _InnerCompiler(compiler.Compiler):
    """The kernels have no closures, and no variable that changes its type."""

    def define_pipelines(self) -> Any:
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [
            step for step in pipeline.passes if step[0] not in (InlineClosureLikes, ReconstructSSA)
        ]
        return [pipeline]


class _EntryCompiler(compiler.Compiler):
    def define_pipelines(self) -> Any:
        self.state.library = _EntryLibrary(self.state.targetctx.codegen(), self.state.func_id.func_qualname)
        self.state.library.enable_object_caching()
        return super().define_pipelines()

    def compile_extra(self, func: Any) -> Any:
        """The collector would walk the growing program again and again, for a fifth of the time."""
        was_enabled = gc.isenabled()
        gc.disable()
        try:
            return super().compile_extra(func)
        finally:
            if was_enabled:
                gc.enable()


def entry(function: Callable[..., Any]) -> Any:
    """For a kernel that Python calls. No kernel allocates, which spares it the reference counting."""
    options: Any = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}
    kernel: Any = njit(function, pipeline_class=_EntryCompiler, **options)
    with suppress(RuntimeError):  # No folder is writable, so each process compiles for itself.
        kernel.enable_caching()
        index = kernel._cache._cache_file
        index._source_stamp = (index._source_stamp, _STAMP)
    return kernel


def inner[F: Callable[..., Any]](function: F) -> F:
    """For a function that only kernels call."""

    @cache
    def compiled(arguments: tuple[Any, ...]) -> Any:
        flags: Any = compiler.Flags()
        flags.no_rewrites = flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
        flags.nrt, flags.error_model = False, "numpy"
        typing, target = cpu_target.typing_context, cpu_target.target_context
        library = _InnerLibrary(target.codegen(), function.__qualname__)
        return compiler.compile_extra(
            typing, target, function, arguments, None, flags, {}, library, _InnerCompiler
        )

    class Typing(templates.AbstractTemplate):
        key = function

        def generic(self, arguments: Any, keywords: Any) -> Any:
            return compiled(tuple(map(types.unliteral, arguments))).signature

    templates.infer_global(function, types.Function(Typing))

    @lower_builtin(function, *[types.Any] * len(signature(function).parameters))
    def call(context: Any, builder: Any, call_signature: Any, arguments: Any) -> Any:
        result = compiled(call_signature.args)
        context.add_linking_libs([result.library, *result.library._linking_libraries])
        return context.call_internal(builder, result.fndesc, result.signature, arguments)

    return function
