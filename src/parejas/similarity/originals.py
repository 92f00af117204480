"""A sentence-transformers model, pooling and all, or a judge, as a PyTorch module of one form."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import get_hf_file_metadata, hf_hub_url, try_to_load_from_cache
from huggingface_hub.utils import httpx  # type: ignore[attr-defined]  # Its own copy.
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer.modules import StaticEmbedding
from tokenizers import Tokenizer
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from parejas.arrays import Floats
from parejas.errors import InputError

MAX_WINDOW = 512  # Attention is quadratic, and longer texts are taken in windows anyway.
HUB_WAIT = 20  # seconds
VERDICTS = ("entailment", "neutral", "contradiction")


def _embeddings_of(transformer: Any) -> torch.Tensor:
    layer = transformer.get_input_embeddings()
    return torch.as_tensor(layer(torch.arange(len(layer.weight))))  # Some layers also scale.


def _fed(transformer: Any, embedded: torch.Tensor) -> Any:
    """A context in which the transformer takes `embedded` for its own look-up."""
    return transformer.get_input_embeddings().register_forward_hook(lambda *_: embedded.clone())


def _using(ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
    """The same mask. Few models need the ids, and a graph would lose an input that is unused."""
    return mask * (ids >= 0)


class EncoderNetwork(torch.nn.Module):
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
        return _embeddings_of(self.first.auto_model)

    def forward(
        self, ids: torch.Tensor, mask: torch.Tensor, embedded: torch.Tensor
    ) -> tuple[torch.Tensor, torch.Tensor]:
        mask = _using(ids, mask)
        if isinstance(self.first, StaticEmbedding):
            mean = (embedded * mask.unsqueeze(-1)).sum(1) / mask.sum(1, keepdim=True)
            features = {"token_embeddings": embedded, "sentence_embedding": mean}
        else:
            with _fed(self.first.auto_model, embedded):
                features = self.first({"input_ids": ids, "attention_mask": mask})
        if self.prompt_length:
            features["prompt_length"] = self.prompt_length
        for module in self.rest:
            features = module(features)
        return features["token_embeddings"], features["sentence_embedding"][:, : self.keep]


class JudgeNetwork(torch.nn.Module):
    """The same inputs; the logits of `VERDICTS` take the place of the sentence vector."""

    def __init__(self, model: Any, order: list[int]) -> None:
        super().__init__()
        self.model, self.order = model, order

    def embeddings(self) -> torch.Tensor:
        return _embeddings_of(self.model)

    def forward(
        self, ids: torch.Tensor, mask: torch.Tensor, embedded: torch.Tensor
    ) -> tuple[torch.Tensor, torch.Tensor]:
        with _fed(self.model, embedded):
            logits = self.model(input_ids=ids, attention_mask=_using(ids, mask)).logits
        return embedded[:, :, :1], logits[:, self.order]


@dataclass(frozen=True)
class Original:
    answers: Callable[[list[Any]], Floats]  # to sentences, or a judge's pairs, in fp32
    network: EncoderNetwork | JudgeNetwork
    tokenizer: Tokenizer
    revision: str | None
    prompt: str
    max_tokens: int
    pad_id: int


def load_original(name: str, judge: bool, revision: str | None = None) -> Original:
    """A `revision` is one that was fetched before."""
    at_hand = bool(revision) or Path(name).is_dir() or not _hub_answers(name)
    options = {"revision": revision, "local_files_only": at_hand}
    return (_judge if judge else _encoder)(name, options)


def _hub_answers(name: str) -> bool:
    """Without a network, the loaders would try each file again and again, for over a minute."""
    try:
        get_hf_file_metadata(hf_hub_url(name, "config.json"), timeout=HUB_WAIT)
    except Exception as error:  # Any other is the loaders' to deal with.
        return not isinstance(error, httpx.ConnectError | httpx.ConnectTimeout)
    return True


def _encoder(name: str, options: dict[str, Any]) -> Original:
    model = _load(name, lambda: SentenceTransformer(name, device="cpu", **options).float().eval())
    if isinstance(model[0], StaticEmbedding):
        tokenizer = Tokenizer.from_str(model.tokenizer.to_str())
        tokenizer.post_processor = None  # Static models are fed no special tokens.
    else:
        tokenizer = _fast_tokenizer(name, model.tokenizer)
    prompt = model.prompts.get(model.default_prompt_name) or ""
    return Original(
        model.encode,
        EncoderNetwork(model, prompt),
        tokenizer=tokenizer,
        revision=_revision(name, "modules.json"),
        prompt=prompt,
        max_tokens=min(model.max_seq_length or MAX_WINDOW, MAX_WINDOW),
        pad_id=getattr(model.tokenizer, "pad_token_id", None) or 0,
    )


def _judge(name: str, options: dict[str, Any]) -> Original:
    model = _load(name, lambda: AutoModelForSequenceClassification.from_pretrained(name, **options))
    model.float().eval()
    tokenizer = _load(name, lambda: AutoTokenizer.from_pretrained(name, **options))
    labels = {label.lower(): int(number) for number, label in model.config.id2label.items()}
    if labels.keys() != set(VERDICTS):
        raise InputError(f"A judge's labels must be {', '.join(VERDICTS)}, and {name} has others.")
    order = [labels[verdict] for verdict in VERDICTS]

    @torch.no_grad()
    def answers(pairs: list[tuple[str, str]]) -> Floats:
        inputs = tokenizer(*map(list, zip(*pairs, strict=True)), padding=True, return_tensors="pt")
        logits: Floats = model(**inputs).logits[:, order].numpy()
        return logits

    return Original(
        answers,
        JudgeNetwork(model, order),
        tokenizer=_fast_tokenizer(name, tokenizer),
        revision=_revision(name, "config.json"),
        prompt="",
        max_tokens=min(tokenizer.model_max_length, MAX_WINDOW),
        pad_id=tokenizer.pad_token_id or 0,
    )


def _load[Loaded](name: str, loader: Callable[[], Loaded]) -> Loaded:
    try:
        return loader()
    except Exception as error:  # The hub client and each loader have error types of their own.
        cause = " ".join(str(error).split())
        raise InputError(
            f"Cannot load the model {name}. Give a model's hub name or folder, and check the "
            f"network. The cause: {cause}"
        ) from error


def _fast_tokenizer(name: str, tokenizer: Any) -> Tokenizer:
    if not hasattr(tokenizer, "backend_tokenizer"):
        raise InputError(
            f"The model {name} has no Hugging Face fast tokenizer, which parejas needs."
        )
    fast: Tokenizer = tokenizer.backend_tokenizer
    return fast


def _revision(name: str, file: str) -> str | None:
    cached = None if Path(name).is_dir() else try_to_load_from_cache(name, file)
    return Path(cached).parent.name if isinstance(cached, str) else None
