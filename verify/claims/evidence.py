"""A checked certificate as the evidence of a result."""

from dataclasses import dataclass
from importlib import import_module

from ..kernel.checker import Checked
from ..render.style import Style


@dataclass(frozen=True)
class CertificateEvidence:
    text: str
    checked: Checked

    def json(self) -> str:
        return self.text

    def render(self, target: str, style: Style) -> str:
        """Each target is a module with a function `render(checked, style)`."""
        module = import_module("..coq" if target == "coq" else f"..render.{target}", __package__)
        rendered: str = module.render(self.checked, style)
        return rendered
