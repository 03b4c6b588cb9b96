import copy

import pytest
import torch

transformers = pytest.importorskip("transformers")

from examples import llama  # noqa: E402


@pytest.fixture(scope="module")
def ops():
    return llama.load_ops()


@pytest.fixture
def model(device):
    torch.manual_seed(0)
    config = transformers.LlamaConfig(
        vocab_size=53,
        hidden_size=32,
        intermediate_size=48,
        num_hidden_layers=2,
        num_attention_heads=4,
        num_key_value_heads=2,
        initializer_range=0.2,
    )
    model = transformers.LlamaForCausalLM(config)
    for name, param in model.named_parameters():
        if "norm" in name:
            torch.nn.init.uniform_(param, 0.5, 1.5)
    return model.to(device)


@pytest.fixture
def tokens(model):
    return torch.randint(model.config.vocab_size, (2, 7), device=model.device)


def test_loss_and_gradients_match_the_stock_model(ops, model, tokens):
    labels = tokens.clone()
    labels[0, :3] = llama.IGNORED
    params = dict(model.named_parameters())
    expected = model(tokens, labels=labels).loss
    with llama.patched(ops):
        found = llama.language_model_loss(ops, model, tokens, labels)
    torch.testing.assert_close(found, expected)
    torch.testing.assert_close(
        dict(zip(params, torch.autograd.grad(found, params.values()), strict=True)),
        dict(zip(params, torch.autograd.grad(expected, params.values()), strict=True)),
    )


def test_generation_matches_the_stock_model(ops, model, tokens):
    options = {
        "attention_mask": torch.ones_like(tokens),
        "max_new_tokens": 2,
        "output_logits": True,
        "return_dict_in_generate": True,
    }
    expected = model.generate(tokens, **options)
    with llama.patched(ops):
        found = model.generate(tokens, **options)
    torch.testing.assert_close(found.logits, expected.logits)


def test_optimizer_matches_pytorchs(ops, model):
    twin = copy.deepcopy(model)
    options = {"lr": 0.01, "betas": (0.8, 0.9), "weight_decay": 0.1}
    ours = llama.AdamW(ops, model.parameters(), **options)
    theirs = torch.optim.AdamW(twin.parameters(), **options)
    for step in range(2):
        pairs = list(zip(model.parameters(), twin.parameters(), strict=True))
        for mine, other in pairs[1 - step :]:  # the first parameter joins one step late
            mine.grad = other.grad = torch.randn_like(mine)
        ours.step()
        theirs.step()
    torch.testing.assert_close(model.state_dict(), twin.state_dict())
