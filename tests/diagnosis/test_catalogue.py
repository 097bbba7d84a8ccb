from graphlib import TopologicalSorter

from tests.hosts.controller import REPOSITORY
from wslgpu.diagnosis import page
from wslgpu.diagnosis.findings import catalogue
from wslgpu.diagnosis.logs.phrases import wordings


def test_the_troubleshooting_page_is_current():
    """Renew it with `python -m wslgpu.diagnosis.page > docs/troubleshooting.md`."""
    written = (REPOSITORY / "docs/troubleshooting.md").read_text(encoding="utf-8")
    assert written.strip() == page.render()


def test_causes_explain_known_causes_and_never_each_other():
    graph = {cause: known.explains for cause, known in catalogue().items()}
    assert set(TopologicalSorter(graph).static_order()) == graph.keys()


def test_every_phrase_is_well_formed_and_has_a_word_to_look_for():
    signs = [sign for known in catalogue().values() for sign in known.signs + known.hints]
    every = [each for sign in signs for phrase in sign.split(" && ") for each in wordings(phrase)]
    assert [each.text for each in every if "|" in each.text or not each.words] == []
    assert not any(each.pattern.search(b"") for each in every)
