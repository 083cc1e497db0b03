import re

import pytest

from tests.support import EXAMPLES, ROOT
from verbalizer import Verbalizer

WORDING = re.compile(r'^    (\[.+\])  (".*")  \((.+)\)$', re.MULTILINE)


def test_every_stage_and_every_built_in_wording_is_shown():
    verbalizer = Verbalizer(data=EXAMPLES / "people.ttl")
    ada = verbalizer.describe("dbr:Ada_Lovelace", explain=True)
    assert ada.text == verbalizer.describe("dbr:Ada_Lovelace").text
    assert all(f"\n  {sentence.text}\n" in ada.explanation for sentence in ada.sentences)
    for stage in ("planning", "aggregation", "templates", "references", "words"):
        assert re.search(rf"\n    {stage} +-?\d+\.\d\d  \S", ada.explanation)
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "models/source/lexicon").glob("*.toml"))
    wordings = WORDING.findall(ada.explanation)
    assert {"[birthPlace]", "[parent]", "[knownFor]"} <= {heading for heading, _, _ in wordings}
    for heading, wording, origin in wordings:
        assert (origin, f"\n{heading}\n" in source, wording in source) == ("built in", True, True)


@pytest.mark.parametrize(
    ("data", "origin"),
    [
        ("dbr:X a dbo:Person ; dbo:birthPlace dbr:Zed .", "built in"),
        ("dbr:X a dbo:Company ; dbo:director dbr:Zed .", "built in"),
        ("dbr:X a dbo:Person ; ex:frobbedBy dbr:Zed .", "from the label"),
        ('dbr:X a dbo:Person ; ex:p1 dbr:Zed . ex:p1 rdfs:label "chief frobber" .', "from the label"),
        ("dbr:X a dbo:Person ; ex:größterFan dbr:Zed .", "from the label"),
    ],
)
def test_a_heading_can_be_pasted_into_a_lexicon(data, origin, describe, tmp_path):
    wordings = WORDING.findall(describe(data, explain=True).explanation)
    ((heading, _, found),) = [each for each in wordings if "{o:a}" not in each[1]]
    assert found == origin
    (lexicon := tmp_path / "mine.toml").write_text(f'{heading}\nsay = ["{{s}} salutes {{o}}"]', encoding="utf-8")
    changed = Verbalizer(data=tmp_path / "data.ttl", lexicon=lexicon).describe("dbr:X", explain=True)
    assert "salutes Zed" in changed.text
    assert '"{s} salutes {o}"  (your lexicon)' in changed.explanation
