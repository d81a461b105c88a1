"""A temporal knowledge graph for markdown notes. What `erstwhile.public` lists is the whole public Python API.

It is imported at its first use, since a hook has to end sooner than that import would.
"""

from erstwhile.core.version import __version__ as __version__

TYPE_CHECKING = False  # importing `typing` for it would cost a hook a fifth of its time
if TYPE_CHECKING:
    from erstwhile.public import *  # noqa: F403
else:

    def __getattr__(name):
        # Every public name is a class. Python also asks here for a module, before it imports that.
        if name == "__all__" or name[:1].isupper():
            from erstwhile import public

            if hasattr(public, name):
                return getattr(public, name)
        raise AttributeError(f"module 'erstwhile' has no attribute {name!r}")

    def __dir__():
        return sorted({*(name for name in globals() if name.startswith("__")), *__getattr__("__all__")})
