"""Empty modules for the packages that vLLM imports, but never uses for a plain model."""

import importlib.machinery
import sys
import types

ABSENT = {"compressed_tensors", "mistral_common", "prometheus_fastapi_instrumentator", "cv2"}


def blank(_owner, name):
    """A class that takes any arguments, and has every attribute and method."""
    if name.startswith("__"):
        raise AttributeError(name)
    members = {"__init__": lambda *_, **__: None, "__getattr__": lambda self, _: lambda *_, **__: self}
    return Anything(name, (), members)


class Anything(type):
    __getattr__ = blank


class Module(types.ModuleType):
    __getattr__ = blank


class Finder:
    def find_spec(self, name, *_):
        # Other packages look for the same modules, and must go on finding them absent.
        asker = sys._getframe(1)
        while asker.f_globals["__name__"].startswith(("importlib", "_frozen")):
            asker = asker.f_back
        if name.split(".")[0] in ABSENT and asker.f_globals["__name__"].startswith("vllm"):
            return importlib.machinery.ModuleSpec(name, self, is_package=True)
        return None

    def create_module(self, spec):
        return Module(spec.name)

    def exec_module(self, module):
        pass


sys.meta_path.append(Finder())
