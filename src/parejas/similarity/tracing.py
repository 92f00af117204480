"""Turns a sentence-transformers model into an OpenVINO graph, pooling and all."""

from dataclasses import dataclass
from pathlib import Path

import openvino as ov
import torch
from huggingface_hub import try_to_load_from_cache
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer.modules import StaticEmbedding
from tokenizers import Tokenizer

from parejas.arrays import Floats
from parejas.errors import InputError

MAX_WINDOW = 512  # Attention is quadratic, and longer texts are taken in windows anyway.


class Network(torch.nn.Module):
    """Token ids, their mask and their embeddings in; token states and sentence vectors out.

    The table of embeddings is most of a multilingual model. Inside the graph, every worker would
    load all of it in fp32. Outside, only the rows that a language uses are ever read.
    """

    def __init__(self, model: SentenceTransformer, prompt: str) -> None:
        super().__init__()
        self.first, *rest = model
        self.rest = torch.nn.ModuleList(rest)
        self.keep = model.truncate_dim
        # Pooling needs this in order to leave the prompt out, where the model asks for that.
        self.prompt_length = model.preprocess(["a"], prompt=prompt or None).get("prompt_length")

    def embeddings(self) -> torch.Tensor:
        if isinstance(self.first, StaticEmbedding):
            return torch.as_tensor(self.first.embedding.weight)
        layer = self.first.auto_model.get_input_embeddings()
        return torch.as_tensor(layer(torch.arange(len(layer.weight))))  # Some layers also scale.

    def forward(
        self, ids: torch.Tensor, mask: torch.Tensor, embedded: torch.Tensor
    ) -> tuple[torch.Tensor, torch.Tensor]:
        if isinstance(self.first, StaticEmbedding):
            mean = (embedded * mask.unsqueeze(-1)).sum(1) / mask.sum(1, keepdim=True)
            features = {"token_embeddings": embedded, "sentence_embedding": mean}
        else:
            layer = self.first.auto_model.get_input_embeddings()
            with layer.register_forward_hook(lambda *_: embedded.clone()):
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
    embeddings: Floats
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
        network = Network(model, prompt).eval()
        embeddings = network.embeddings()
        graph = ov.convert_model(
            network,
            example_input=(mask * 5, mask, embeddings[mask * 5]),
            input=[[-1, -1], [-1, -1], [-1, -1, embeddings.shape[1]]],
        )
    cached = None if Path(name).is_dir() else try_to_load_from_cache(name, "modules.json")
    return Traced(
        model=model,
        graph=graph,
        embeddings=embeddings.detach().half().numpy(),
        tokenizer=tokenizer,
        revision=Path(cached).parent.name if isinstance(cached, str) else None,
        prompt=prompt,
        max_tokens=min(model.max_seq_length or MAX_WINDOW, MAX_WINDOW),
        pad_id=getattr(model.tokenizer, "pad_token_id", None) or 0,
    )
