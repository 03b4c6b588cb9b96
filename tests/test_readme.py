import re
from pathlib import Path

import torch

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text("utf-8")


def test_its_spec_and_call_give_rms_norm(load_spec, device):
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", README, re.DOTALL))
    x, weight = torch.randn(3, 50, device=device), torch.randn(50, device=device)
    names = {"x": x, "weight": weight, "rms_norm": load_spec(blocks["yaml"]).rms_norm}
    exec(blocks["python"].splitlines()[-1], names)
    torch.testing.assert_close(names["y"], torch.nn.functional.rms_norm(x, [50], weight, 1e-5))


def test_it_lists_every_page():
    linked = set(re.findall(r"\]\(docs/(\w+\.md)\)", README))
    assert linked == {page.name for page in ROOT.glob("docs/*.md")}
