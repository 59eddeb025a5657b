"""What sentence-transformers does before and after a model, as the model's folder says."""

import json
from pathlib import Path
from typing import Any, NamedTuple

MAX_TOKENS = 128  # of a text that a teacher reads; chosen for time and memory
_MODULES, _PROMPTS = "modules.json", "config_sentence_transformers.json"
_TRANSFORMER, _POOLING = "sentence_bert_config.json", "1_Pooling"
FILES = (_MODULES, _PROMPTS, _TRANSFORMER, "*Pooling/config.json")


class Steps(NamedTuple):
    pooling: str
    prompt: str  # the default one, which goes before each text
    lower_case: bool
    max_tokens: int
    other_modules: list[str]  # in words: what else it does, such as a dense layer

    @classmethod
    def read(cls, folder: Path) -> "Steps":
        def config(*path: str) -> Any:
            file = folder.joinpath(*path)
            return json.loads(file.read_bytes()) if file.exists() else {}

        modules = {module["type"].rpartition(".")[2]: module["path"] for module in config(_MODULES)}
        pooling = config(modules.get("Pooling", _POOLING), "config.json")
        prompts, transformer = config(_PROMPTS), config(_TRANSFORMER)
        default = prompts.get("default_prompt_name")
        prompt = prompts["prompts"][default] if default else ""
        plain = ("Transformer", "Pooling", "Normalize")
        other_modules = [f"a {kind} module" for kind in modules if kind not in plain]
        if prompt and not pooling.get("include_prompt", True):
            other_modules.append("pooling that leaves out the prompt")
        max_tokens = min(transformer.get("max_seq_length") or MAX_TOKENS, MAX_TOKENS)
        lower_case = bool(transformer.get("do_lower_case"))
        return cls(_mode(pooling), prompt, lower_case, max_tokens, other_modules)

    def prepare(self, text: str) -> str:
        return (self.prompt + text).lower() if self.lower_case else self.prompt + text


def _mode(config: dict[str, Any]) -> str:
    """sentence-transformers writes the mode's name; its older versions, a flag for each mode."""
    flags = [key for key, on in config.items() if on and key.startswith("pooling_mode_")]
    named = config.get("pooling_mode") or [flag.removeprefix("pooling_mode_") for flag in flags]
    modes = [named] if isinstance(named, str) else named or ["mean"]
    return "+".join(name.removesuffix("_tokens").removesuffix("_token") for name in modes)
