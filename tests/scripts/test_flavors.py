import shutil
from pathlib import Path

import pytest
import spacy
import srsly
from spacy.vocab import Vocab

from scripts.flavors import data, results
from scripts.flavors.main import main
from scripts.flavors.runs import Run, Runner
from spacy_metaphor.corpora.gold import load_docs, make_gold
from spacy_metaphor.errors import InputError, MetaphorError
from spacy_metaphor.senses.storage import HOME_VARIABLE

CONFIG = Path(__file__).parents[2] / "configs" / "contrast_shared.cfg"
NOUNS = "batalla lucha guerra raíz banco orilla plan precio camino ministro".split()  # noqa: SIM905
HEADER = "ID FORM AECC:ANNOTATOR AECC:METAPHOR AECC:BM AECC:TGT_DOMAIN AECC:MWE\n"


def write_corpus(folder, marked):
    """Each noun four times. annot1 marks the uses in `marked`, and annot2 the first of them."""
    folder.mkdir()
    for annotator, uses in (("annot1", marked), ("annot2", marked[:1])):
        lines = [HEADER]
        for noun in NOUNS:
            for use, context in enumerate(["enfermedad", "soldados", "dinero", "tierra"]):
                tag, sense = ("B", "x-90000013-n") if use in uses else ("O", "_")
                lines.append(f"1\t{noun}\t{annotator}\t{tag}\t{sense}\t_\tO\n")
                lines.append(f"2\t{context}\t{annotator}\tO\t_\t_\tO\n\n")
        (folder / f"post_1_{annotator}.conllup").write_text("".join(lines), "utf8")
    return folder


@pytest.fixture(scope="module")
def options(tmp_path_factory, tiny_encoder, tiny_wordnets_home):
    folder = tmp_path_factory.mktemp("flavors")
    nlp = spacy.blank("es")
    ruler = nlp.add_pipe("attribute_ruler")
    ruler.add([[{}]], {"LEMMA": "otro", "POS": "X"})
    for noun in NOUNS:
        ruler.add([[{"ORTH": noun}]], {"LEMMA": noun, "POS": "NOUN"})
    nlp.to_disk(folder / "lemmas")
    rows = [f"{noun}\tNOUN\tx-90000003-n" for noun in NOUNS]
    (folder / "vocabulary.tsv").write_text("\n".join(["lemma\tpos\tBM", *rows]), "utf8")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(HOME_VARIABLE, str(tiny_wordnets_home))
        options = {
            "corpus": write_corpus(folder / "corpus", [0, 2]),
            "output": folder / "out",
            "vocabulary": folder / "vocabulary.tsv",
            "pipeline": str(folder / "lemmas"),
            "config": CONFIG,
            "encoder": str(tiny_encoder),
            "layers": 1,
            "best_only": True,
            "seeds": 1,
            "epochs": 2,
        }
        main(**options)
        yield options


def test_every_split_and_condition_is_reported(options):
    folder = options["output"] / "results"
    report = srsly.read_json(folder / "results.json")
    assert [(s["split"], s["condition"], s["instances"]) for s in report["settings"]] == [
        (split, name, 8) for split in ("random", "lemma") for name in ("control", "manual", "first")
    ]
    assert "40 instances, 50% metaphors" in report["label"] and "seeds 1" in report["label"]
    assert len(list(folder.glob("figure*.png"))) == len(list(folder.glob("*.md"))) == 4
    control, manual, first = (
        srsly.read_json(next(options["output"].glob(f"predictions/lemma-{name}-*")))["test"]
        for name in ("control", "manual", "first")
    )
    assert [row["sentence"] for row in manual] == [row["sentence"] for row in first]
    assert [row["score"] for row in control] != [row["score"] for row in first]


def test_resuming_repeats_only_the_missing_run_and_gets_the_same(options, tmp_path, capsys):
    output = shutil.copytree(options["output"], tmp_path / "out")
    lost = next(output.glob("predictions/lemma-first-*"))
    before = [row["score"] for row in srsly.read_json(lost)["test"]]
    lost.unlink()
    main(**options | {"output": output, "estimate": True})
    assert "1 runs to do: about" in capsys.readouterr().out and not lost.exists()
    main(**options | {"output": output})
    assert [row["score"] for row in srsly.read_json(lost)["test"]] == pytest.approx(
        before, abs=1e-6
    )


def test_a_run_trains_the_encoder_and_then_starts_afresh(options):
    config = spacy.util.load_config(CONFIG, {"vars.encoder": options["encoder"]})
    runner = Runner(config, options["output"], epochs=1)

    def weights_after(rate):
        runner.run(Run("random", "first", 1.0, rate, seed=0))
        return runner.weights[-3].detach().clone()

    trained, still = weights_after(0.01), weights_after(0.0)
    assert still.equal(runner.pretrained[0][-3]) and not trained.equal(still)


def test_other_settings_do_not_mix_in(options):
    with pytest.raises(InputError, match="differs in contextual sense, epochs"):
        main(**options | {"contextual": "first", "epochs": 3})


@pytest.mark.parametrize("condition", ["manual", "first", "lexicon"])
def test_no_sense_reveals_the_label(options, tmp_path, condition):
    def instances(output):
        docs = load_docs(data.split_path(output, "random", condition, "test").parent, Vocab())
        return {doc.text: doc[0] for doc in docs}

    opposite = write_corpus(tmp_path / "opposite", [1, 3])
    for corpus, name in (options["corpus"], "ours"), (opposite, "flipped"):
        docs = data.read_instances(corpus, options["vocabulary"], None, options["pipeline"])
        data.save_splits(docs, tmp_path / name, condition, options["vocabulary"], "lesk")
    ours, flipped = instances(tmp_path / "ours"), instances(tmp_path / "flipped")
    assert len(ours) == 40
    for text, word in ours.items():
        assert word._.is_metaphor != flipped[text]._.is_metaphor
        assert word._.basic_sense == flipped[text]._.basic_sense is not None
        assert word._.contextual_sense == flipped[text]._.contextual_sense is not None
    basic = {word._.basic_sense["id"] for word in ours.values() if word.text == "batalla"}
    ids = {"manual": "90000003-n", "first": "90000002-n", "lexicon": "table:batalla"}
    assert basic == {ids[condition]}


def test_a_stand_in_has_the_papers_share_and_prefers_lemmas_that_are_ever_marked():
    words, vocab = ["ola", "mesa", "ola"], Vocab()
    docs = [
        make_gold(vocab, words, [n % 2 == 0, False, False], {}, lemmas=words, pos=["NOUN"] * 3)
        for n in range(40)
    ]
    chosen = [t for doc in data.draw_stand_in(docs, 50) for t in doc if t._.is_metaphor is not None]
    assert len(chosen) == 50 and sum(t._.is_metaphor for t in chosen) == 9
    assert {token.text for token in chosen} == {"ola"}
    topped_up = [
        t.text for doc in data.draw_stand_in(docs, 100) for t in doc if t._.is_metaphor is False
    ]
    assert (topped_up.count("ola"), topped_up.count("mesa")) == (60, 22)
    with pytest.raises(MetaphorError, match="needs 943 metaphors; found 20"):
        data.draw_stand_in(docs, 5239)


def record(rate, dev_f, scores):
    votes = [(True, True), (True, False), (False, False), (False, False)]
    test = [
        {"context": i, "pos": "VERB", "label": a, "votes": {"a": a, "b": b}, "score": score}
        for i, ((a, b), score) in enumerate(zip(votes, scores, strict=True))
    ]
    setting = {"split": "random", "condition": "first", "class_weight": 5, "learn_rate": rate}
    return setting | {"dev_f": dev_f, "threshold": 0.5, "test": test}


def test_seeds_are_averaged_and_development_data_picks_the_best():
    chosen, perfect = results.summarise(
        [record(1, 0.6, [1, 0, 0, 0]), record(1, 0.4, [1, 0, 1, 0]), record(2, 0.45, [1, 1, 0, 0])]
    )
    assert (chosen["best"], perfect["best"], perfect["f"]) == (True, False, 1)
    assert chosen["f"] == pytest.approx((2 / 3 + 1 / 2) / 2)
    assert chosen["f_interval"][0] < chosen["f"] < chosen["f_interval"][1]
    assert [rates["errors"] for rates in chosen["by_agreement"].values()] == [0, 1, 0.25]
