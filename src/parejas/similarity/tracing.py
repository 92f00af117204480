"""Turns a sentence-transformers model into an OpenVINO graph, pooling and all."""

from dataclasses import dataclass
from pathlib import Path

import openvino as ov
import torch
from huggingface_hub import try_to_load_from_cache
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer.modules import StaticEmbedding
from tokenizers import Tokenizer

from parejas.errors import InputError

MAX_WINDOW = 512  # Attention is quadratic, and longer texts are taken in windows anyway.


class Network(torch.nn.Module):
    """Token ids and their mask in; token states and sentence vectors out."""

    def __init__(self, model: SentenceTransformer, prompt: str) -> None:
        super().__init__()
        self.first, *rest = model
        self.rest = torch.nn.ModuleList(rest)
        self.keep = model.truncate_dim
        # Pooling needs this in order to leave the prompt out, where the model asks for that.
        self.prompt_length = model.preprocess(["a"], prompt=prompt or None).get("prompt_length")

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        if isinstance(self.first, StaticEmbedding):
            states = self.first.embedding.weight[ids]
            mean = (states * mask.unsqueeze(-1)).sum(1) / mask.sum(1, keepdim=True)
            features = {"token_embeddings": states, "sentence_embedding": mean}
        else:
            features = self.first({"input_ids": ids, "attention_mask": mask})
        if self.prompt_length:
            features["prompt_length"] = self.prompt_length
        for module in self.rest:
            features = module(features)
        return features["token_embeddings"], features["sentence_embedding"][:, : self.keep]


@dataclass(frozen=True)
class Traced:
    model: SentenceTransformer
    graph: ov.Model
    tokenizer: Tokenizer
    revision: str | None
    prompt: str
    max_tokens: int
    pad_id: int


def trace(name: str) -> Traced:
    try:
        model = SentenceTransformer(name, device="cpu").float().eval()
    except Exception as error:  # The hub client and each loader have error types of their own.
        cause = " ".join(str(error).split())
        raise InputError(
            f"Cannot load the model {name}. Give a sentence-transformers model's hub name or "
            f"folder, and check the network. The cause: {cause}"
        ) from error

    if isinstance(model[0], StaticEmbedding):
        tokenizer = Tokenizer.from_str(model.tokenizer.to_str())
        tokenizer.post_processor = None  # Static models are fed no special tokens.
    elif hasattr(model.tokenizer, "backend_tokenizer"):
        tokenizer = model.tokenizer.backend_tokenizer
    else:
        raise InputError(
            f"The model {name} has no Hugging Face fast tokenizer, which token alignment needs."
        )

    prompt = model.prompts.get(model.default_prompt_name) or ""
    # The example has padding, or tracing would record a shortcut that ignores the mask.
    mask = torch.ones((2, 48), dtype=torch.int64)
    mask[1, 40:] = 0
    with torch.no_grad():
        graph = ov.convert_model(
            Network(model, prompt).eval(), example_input=(mask * 5, mask), input=[[-1, -1]] * 2
        )
    cached = None if Path(name).is_dir() else try_to_load_from_cache(name, "modules.json")
    return Traced(
        model=model,
        graph=graph,
        tokenizer=tokenizer,
        revision=Path(cached).parent.name if isinstance(cached, str) else None,
        prompt=prompt,
        max_tokens=min(model.max_seq_length or MAX_WINDOW, MAX_WINDOW),
        pad_id=getattr(model.tokenizer, "pad_token_id", None) or 0,
    )
