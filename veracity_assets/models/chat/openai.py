"""Chat completions, as OpenAI, vLLM, llama.cpp, Ollama and Gemini's endpoint serve them."""

from typing import Any

from veracity_assets.models.chat.messages import Completion, Form, count
from veracity_assets.models.chat.model import ChatModel
from veracity_assets.models.remote.failures import Transient

UNFINISHED = {
    "length": "the reply was cut off. Raise the judge's `max_tokens`.",
    "content_filter": "the service's content filter withheld the reply.",
}


def path(model: ChatModel) -> str:
    return "" if model.endpoint.endswith("/chat/completions") else "/chat/completions"


def headers(key: str | None) -> dict[str, str]:
    return {"Authorization": f"Bearer {key}"} if key else {}


def request(model: ChatModel, form: Form, message: str, refused: set[str]) -> dict[str, Any]:
    schema = {"name": form.name, "schema": form.schema, "strict": True}
    # Reasoning models refuse `max_tokens`; Ollama ignores the newer name, and Gemini any unknown.
    limit = "max_completion_tokens" if "max_tokens" in refused else "max_tokens"
    return {
        "model": model.name,
        "messages": [
            {"role": "system", "content": form.system},
            {"role": "user", "content": message},
        ],
        "response_format": {"type": "json_schema", "json_schema": schema},
        limit: model.max_tokens,
    }


def completion(answer: Any) -> Completion:
    try:
        choice = answer["choices"][0]
        text, refusal = map(choice["message"].get, ("content", "refusal"))
        finish = str(choice.get("finish_reason"))
    except (LookupError, TypeError, AttributeError):
        raise Transient("its answer holds no completion.") from None
    problem = None
    if refusal:
        problem = "the model refused."
    elif finish != "stop":
        problem = UNFINISHED.get(finish, f"the reply ended with '{finish:.30}'.")
    usage = answer.get("usage")
    read, written = count(usage, "prompt_tokens"), count(usage, "completion_tokens")
    if read is not None and written is not None:
        # Gemini bills its reasoning, but counts it only in the total.
        written = max(written, (count(usage, "total_tokens") or 0) - read)
    return Completion(text if isinstance(text, str) else "", problem, read, written)
